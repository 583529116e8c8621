"""Exact moves between the partitions of a sequential prior, for where whole groups must move at once.

A move is a kind and three customers, chosen without regard to the state. Most fail. Each is its own
reverse, so one that worked is likely to work again: warm-up collects those, and they are tried most.
"""

import math

from ddcrp._runtime.jit import inlined
from ddcrp._runtime.pointers import at
from ddcrp.arrays import Ints
from ddcrp.mcmc.kernel.closed import log_table_weight, set_fades
from ddcrp.mcmc.kernel.split_merge import split_or_merge
from ddcrp.mcmc.kernel.state import State, below, uniform
from ddcrp.mcmc.kernel.stretch import move_stretch
from ddcrp.mcmc.kernel.tables import list_members

REPERTOIRE = 4096
MOVE_FIELDS = 4
_SPLIT_MERGE, _DEAL_AGAIN, _STRETCH = range(3)
# The shares of new moves that deal again, that have anchors at all, and that move one customer alone.
_DEALS, _ANCHORED, _SINGLES = 0.02, 0.15, 0.1
# The share of known moves, once there are plenty, in warm-up and after it.
_PRACTICE, _PERFORMANCE, _PLENTY = 0.3, 0.9, 30
# A move of this many customers is always remembered, and a smaller one by chance.
_LARGE = 10


@inlined
def _any_length(s: State) -> int:
    """From 1 to n − 1, evenly on a log scale."""
    return int(math.exp(uniform(s) * s.log_n))


@inlined
def _invent(s: State, move: Ints) -> None:
    i, u = below(s, s.n), uniform(s)
    if u < _ANCHORED:
        other = (i + _any_length(s) * (2 * below(s, 2) - 1)) % s.n
        move[0], move[1], move[2] = _DEAL_AGAIN if u < _DEALS else _SPLIT_MERGE, i, other
    else:
        length = 1 if u > 1 - _SINGLES else _any_length(s)
        low = i - below(s, length)
        move[0], move[1], move[2], move[3] = _STRETCH, i, max(low, 0), min(low + length, s.n) - 1


def regroup(s: State) -> float:
    tries = int(s.tries + uniform(s))
    if tries == 0:
        return 0.0
    list_members(s)
    set_fades(s)
    for table in range(s.rows_used):
        if s.in_use[table]:
            s.table_weights[table] = s.log_alpha + log_table_weight(s, s.heads[table], s.successors)
    lazy, s.lazy, work = s.lazy, False, s.work
    for _ in range(tries):
        known = min(s.n_known, REPERTOIRE - 1)
        fresh = uniform(s) * (known + _PLENTY) >= known * (_PRACTICE if s.adapting else _PERFORMANCE)
        slot = s.n_known if fresh else s.n_known - 1 - below(s, known)
        move = at(s.repertoire, MOVE_FIELDS * (slot % REPERTOIRE))
        if fresh:
            _invent(s, move)
        s.moved = 0
        if move[0] == _STRETCH:
            move_stretch(s, move[1], move[2], move[3])
        else:
            split_or_merge(s, move[1], move[2], move[0] == _DEAL_AGAIN)
        s.n_known += s.adapting and fresh and uniform(s) < (s.moved / _LARGE) ** 0.7
    s.lazy = lazy
    s.move_work += s.work - work
    return 0.0
