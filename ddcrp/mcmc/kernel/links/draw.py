"""The Gibbs draw under stored weights. The piece A of customer ``i`` has been cut off, and

    P(i links to itself)      ∝ α
    P(i links to j in A)      ∝ w_ij
    P(i links to j at table B) ∝ w_ij · m(A ∪ B) / (m(A) m(B))

The weights are summed by table, so that each table is scored once. A table is drawn, and then a customer
there. Candidate 0 is the self-link, and the customers in A carry the spare table's label.

The odds of the first two lines, in which A stays a table, are multiplied by ``exp(log_alone)``. That is 1
in the plain model. `regions.step` gives it another value.
"""

import math

import numpy as np

from ddcrp._runtime.jit import helper, inlined, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE, Candidates, choose, fill_odds, offer, uniform
from ddcrp.mcmc.kernel.links.far import MARGIN, Ceiling, falls_far, most_log_ratio, raise_ceiling
from ddcrp.mcmc.kernel.links.rows import RowSums, link_to_table, sum_far, sum_near
from ddcrp.mcmc.kernel.tables import SLACK, Tables, log_ratio, move_piece, spare
from ddcrp.mcmc.kernel.weights import TINY, Weights, log_of

# A shorter row is quicker to score whole than to bound.
_LONG_ROW = 256
#: The plain model's ``log_alone``.
PLAIN = 0.0


@struct
class Draw(Struct):
    candidates: Candidates
    sums: RowSums
    ceiling: Ceiling

    def __init__(self, chain: Chain) -> None:
        weights = chain.weights
        most_tables = chain.n + SLACK
        # A table can be a candidate twice: near, and far.
        self.candidates = Candidates(2 * most_tables)
        self.sums = RowSums(most_tables, 2 * most_tables)
        long_rows = np.diff(weights.starts).max() > _LONG_ROW and not np.all(weights.values == 1)
        self.ceiling = Ceiling(kept=bool(weights.running or long_rows) and not chain.tables.rows.sparse)


@stage
def draw_link(chain: Chain, draw: Draw, weights: Weights, i: int, log_alone: float) -> int:
    """Draw and set the link of ``i``. Return the table that it leads to, or NONE for a self-link."""
    candidates = draw.candidates
    first = weights.starts[i]
    end = weights.ends[i]
    far, log_far = _far_edges(chain.tables, draw.ceiling, weights, first, end)
    n_near = _offer_near(chain.tables, draw, weights, first, far, log_alone)
    total, top = fill_odds(candidates, 0, n_near)
    if far < end:
        u = uniform(chain.random)
        if falls_far(u, total, top, log_far):
            n_all = _offer_far(chain.tables, draw, weights, far, end, n_near, log_alone)
            far_total, far_top = fill_odds(candidates, n_near, n_all)
            if falls_far(u, total / far_total, top, far_top):
                k = choose(candidates, chain.random, n_near, n_all, far_total)
                table = candidates.tables[k]
                link_to_table(chain, weights, i, far, end, table, candidates.masses[k], draw.sums.offsets[k])
                return table
    k = choose(candidates, chain.random, 0, n_near, total)
    if k == 0:
        chain.links.targets[i] = i
    else:
        link_to_table(chain, weights, i, first, far, candidates.tables[k], candidates.masses[k], 0.0)
    return candidates.tables[k]


@inlined
def _far_edges(tables: Tables, ceiling: Ceiling, weights: Weights, first: int, end: int) -> tuple[int, float]:
    """Where the far part of a row starts, and a bound on the logarithm of its total odds."""
    values = weights.values
    floor = TINY
    bound = math.inf
    if ceiling.kept and end - first > _LONG_ROW:
        bound = most_log_ratio(ceiling, tables)
        # Any guess at the near odds is valid. A good one keeps both parts cheap.
        guess = weights.log_alpha
        if not tables.piece.whole:
            guess = max(guess, log_of(values[first]) + log_ratio(tables, tables.piece.source))
        floor = max(TINY, math.exp(guess - bound - MARGIN) / (end - first))
    if first == end or values[end - 1] >= floor:
        return end, -math.inf
    far = first
    for step in (64, 8, 1):
        while far + step < end and values[far + step - 1] >= floor:
            far += step
    return far, bound + log_of(values[far]) + math.log(end - far)


@inlined
def _log_factor(tables: Tables, table: int, log_alone: float) -> float:
    return log_alone if table == spare(tables) else log_ratio(tables, table)


@inlined
def _offer_near(tables: Tables, draw: Draw, weights: Weights, first: int, end: int, log_alone: float) -> int:
    candidates = draw.candidates
    offer(candidates, 0, NONE, 1.0, weights.log_alpha + log_alone)
    count = sum_near(draw.sums, candidates, tables, weights, first, end)
    for k in range(1, count):
        candidates.log_factors[k] = _log_factor(tables, candidates.tables[k], log_alone)
    return count


@stage
def _offer_far(
    tables: Tables, draw: Draw, weights: Weights, first: int, end: int, start: int, log_alone: float
) -> int:
    candidates = draw.candidates
    count = sum_far(draw.sums, candidates, tables, weights, first, end, start)
    for k in range(start, count):
        candidates.log_factors[k] = draw.sums.offsets[k] + _log_factor(
            tables, candidates.tables[k], log_alone
        )
    return count


@helper
def log_total_odds(tables: Tables, draw: Draw, weights: Weights, i: int, log_alone: float) -> float:
    """The logarithm of the draw's normaliser."""
    offer(draw.candidates, 0, NONE, 1.0, weights.log_alpha + log_alone)
    count = _offer_far(tables, draw, weights, weights.starts[i], weights.ends[i], 1, log_alone)
    total, top = fill_odds(draw.candidates, 0, count)
    return top + math.log(total)


@inlined
def seat_piece(tables: Tables, ceiling: Ceiling, drawn: int) -> int:
    """Move the piece's statistics to the table that was drawn. Return the table at which it now sits."""
    source = tables.piece.source
    home = drawn
    if drawn == NONE or drawn == spare(tables):
        home = source if tables.piece.whole else spare(tables)
    if home != source:
        move_piece(tables, home)
        raise_ceiling(ceiling, tables, home)
        raise_ceiling(ceiling, tables, source)
    return home
