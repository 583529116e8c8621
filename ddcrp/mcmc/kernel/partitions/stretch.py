"""Move the customers that one table has in a stretch of time to another table, or to a new one.

Only tables with nobody else in the stretch can take them, so the same choices lead back. The choice
weighs each table's likelihood ratio by a guess at its prior weight, and the exact prior then corrects it.
"""

import math

import numpy as np

from ddcrp._runtime.jit import inlined, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Flags, Floats
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE, Candidates, choose, fill_odds, offer, uniform
from ddcrp.mcmc.kernel.partitions.proposal import Proposal, accept, gather, log_prior_ratio
from ddcrp.mcmc.kernel.tables import SLACK, Tables, add_to_piece, clear_piece, log_ratio, score_parts
from ddcrp.mcmc.kernel.weights import TINY, Fading

# The guess at a table's weight counts this many customers on either side of the stretch.
_LOOK = 128


@struct
class Stretch(Struct):
    candidates: Candidates
    # For each table: whether it has somebody in the stretch, and the guess at its weight. Zero between uses.
    barred: Flags
    guessed: Floats

    def __init__(self, n: int) -> None:
        self.candidates = Candidates(n + SLACK)
        self.barred = np.zeros(n + SLACK, dtype=bool)
        self.guessed = np.zeros(n + SLACK)


@stage
def move_stretch(
    chain: Chain, proposal: Proposal, stretch: Stretch, guess: Fading, i: int, low: int, high: int
) -> int:
    """Try to move those from ``low`` to ``high`` inclusive who sit with ``i``. Return how many moved."""
    tables = chain.tables
    candidates = stretch.candidates
    source = tables.labels[i]
    clear_piece(tables)
    for j in range(low, high + 1):
        if tables.labels[j] == source:
            add_to_piece(tables, j)
        else:
            stretch.barred[tables.labels[j]] = True
    score_parts(tables, source, tables.firsts[source] >= low and tables.lasts[source] <= high)
    _guess_weights(stretch, tables, guess, low, high)

    # Candidate 0 is a table of their own. The present state must be a candidate, or there is no way back.
    offer(candidates, 0, NONE, 1.0, chain.weights.log_alpha)
    count = 1
    present = 0 if tables.piece.whole else NONE
    for table in range(tables.end):
        # Under a running decay, the gaps of a table that spans the stretch are paid for already.
        mass = stretch.guessed[table] + (tables.firsts[table] < low and tables.lasts[table] > high)
        if tables.in_use[table] and not stretch.barred[table] and mass > 0:
            if table == source:
                present = count
            offer(candidates, count, table, mass, log_ratio(tables, table))
            count += 1
        stretch.barred[table] = False
        stretch.guessed[table] = 0.0
    tables.work += high - low + min(chain.n, 2 * _LOOK) + tables.end
    chosen = choose(candidates, chain.random, 0, count, fill_odds(candidates, 0, count)[0])
    if present == NONE or chosen == present:
        return 0

    gather(proposal, tables, source, candidates.tables[chosen])
    for k in range(proposal.count):
        proposal.proposed[k] = proposal.present[k] == 1 or low <= proposal.customers[k] <= high
    log_guess = math.log(candidates.masses[chosen] / candidates.masses[present])
    log_guess += chain.weights.log_alpha * ((chosen == 0) - (present == 0))
    accepted = math.log(uniform(chain.random)) < log_prior_ratio(proposal, chain) - log_guess
    return accept(proposal, tables) if accepted else 0


@inlined
def _guess_weights(stretch: Stretch, tables: Tables, guess: Fading, low: int, high: int) -> None:
    labels = tables.labels
    guessed = stretch.guessed
    steps = guess.steps
    weight = 1.0
    for j in range(low - 1, max(low - 1 - _LOOK, -1), -1):
        weight = max(weight * steps[j + 1], TINY)
        guessed[labels[j]] += weight
    weight = 1.0
    for j in range(high + 1, min(high + 1 + _LOOK, len(labels))):
        weight = max(weight * steps[j], TINY)
        guessed[labels[j]] += weight
