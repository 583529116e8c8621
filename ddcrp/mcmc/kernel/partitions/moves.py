"""Choosing and trying moves between partitions, for where whole groups must move at once.

A move is a kind and up to three customers, chosen without regard to the state. Most moves fail. Each is
its own reverse, so one that has worked is likely to work again. Warm-up collects those, and they are
tried most.
"""

import math

import numpy as np

from ddcrp._runtime.jit import inlined, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import LongRows, Longs
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import below, uniform
from ddcrp.mcmc.kernel.partitions.proposal import Proposal
from ddcrp.mcmc.kernel.partitions.split_merge import DEAL_AGAIN, SPLIT_OR_MERGE, split_or_merge
from ddcrp.mcmc.kernel.partitions.stretch import Stretch, move_stretch
from ddcrp.mcmc.kernel.partitions.table_weight import log_table_weight
from ddcrp.mcmc.kernel.tables import list_members
from ddcrp.mcmc.kernel.weights import Fading

#: How many moves are remembered. One more slot holds the new move that is being tried.
MOST_KNOWN = 4095
# The third kind of move, after the two with anchors.
_STRETCH = 2
# The shares of new moves that deal again, that have anchors at all, and that move one customer alone.
_SHARE_DEAL_AGAIN = 0.02
_SHARE_ANCHORED = 0.15
_SHARE_SINGLE = 0.1
# The share of tries that repeat a known move, in warm-up and after it.
_SHARE_KNOWN_IN_WARMUP = 0.3
_SHARE_KNOWN_AFTER = 0.9
# That share is halved when only this many moves are known.
_FEW_KNOWN = 30
# A move that shifts this many customers is always remembered, and a smaller one by chance.
_ALWAYS_REMEMBERED = 10


@struct
class Moves(Struct):
    # The mean number of moves to try after each sweep, and the work that they have taken.
    tries: float
    work: int
    # The moves that have worked, in a ring with a row for each, and how many have been added to it.
    known: LongRows
    n_known: int
    # Proposals guess the weights as if they fell exponentially.
    guess: Fading
    proposal: Proposal
    stretch: Stretch

    def __init__(self, n: int, guess: Fading) -> None:
        self.known = np.zeros((MOST_KNOWN + 1, 4), dtype=np.int64)
        self.guess = guess
        self.proposal = Proposal(n)
        self.stretch = Stretch(n)


@stage
def regroup(chain: Chain, moves: Moves) -> int:
    """Try some moves. Return how many were accepted. If any were, the links are out of date."""
    if moves.tries == 0:
        return 0
    tables = chain.tables
    random = chain.random
    work_before = tables.work
    list_members(tables)
    for table in range(tables.end):
        if tables.in_use[table]:
            log_weight = log_table_weight(tables, chain.weights, tables.firsts[table], tables.successors)
            moves.proposal.table_weights[table] = log_weight
    share_known = _SHARE_KNOWN_IN_WARMUP if chain.warming_up else _SHARE_KNOWN_AFTER
    accepted = 0
    for _ in range(int(moves.tries + uniform(random))):
        known = min(moves.n_known, MOST_KNOWN)
        is_new = uniform(random) * (known + _FEW_KNOWN) >= known * share_known
        slot = moves.n_known if is_new else moves.n_known - 1 - below(random, known)
        move = moves.known[slot % len(moves.known)]
        if is_new:
            _invent(chain, move)
        if move[0] == _STRETCH:
            moved = move_stretch(chain, moves.proposal, moves.stretch, moves.guess, move[1], move[2], move[3])
        else:
            moved = split_or_merge(chain, moves.proposal, moves.guess, move[1], move[2], move[0])
        accepted += moved > 0
        if chain.warming_up and is_new and uniform(random) < (moved / _ALWAYS_REMEMBERED) ** 0.7:
            moves.n_known += 1
    moves.work += tables.work - work_before
    return accepted


@inlined
def _invent(chain: Chain, move: Longs) -> None:
    """Write down a new move: its kind, a customer, and then another anchor or the ends of a stretch."""
    random = chain.random
    i = below(random, chain.n)
    # From 1 to N − 1, evenly on a log scale.
    length = int(math.exp(uniform(random) * math.log(chain.n)))
    u = uniform(random)
    move[1] = i
    if u < _SHARE_ANCHORED:
        move[0] = DEAL_AGAIN if u < _SHARE_DEAL_AGAIN else SPLIT_OR_MERGE
        move[2] = (i + length * (2 * below(random, 2) - 1)) % chain.n
    else:
        if u > 1 - _SHARE_SINGLE:
            length = 1
        low = i - below(random, length)
        move[0] = _STRETCH
        move[2] = max(low, 0)
        move[3] = min(low + length, chain.n) - 1
