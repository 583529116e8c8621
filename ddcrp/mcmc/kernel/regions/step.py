"""The Gibbs step with regions.

Cut the link of ``i``, and take its piece A out of its region. Let T be the number of other tables, ``n_k``
the number in region k, and ``R_k = m(A ∪ k) / (m(A) m(k))``. If A stays a table, it will choose a dish:

    alone = (Σ_k n_k R_k + γ) / (T + γ)

    P(i links to itself)        ∝ α · alone
    P(i links to j in A)        ∝ w_ij · alone
    P(i links to j in region k) ∝ w_ij · R_k

With ``alone = 1`` that is the plain step, so the same code draws the link.
"""

import math

from ddcrp._runtime.jit import inlined, stage
from ddcrp.mcmc.kernel.chain import Chain, rebuild_is_due
from ddcrp.mcmc.kernel.chance import NONE, choose, fill_odds, offer
from ddcrp.mcmc.kernel.learning.bridge import enter_bridge, leave_bridge, log_odds_of_crossing, turn_on_bridge
from ddcrp.mcmc.kernel.learning.trial import Learning
from ddcrp.mcmc.kernel.links.cycles import CycleSweep, rebuild, settle, take_piece
from ddcrp.mcmc.kernel.links.draw import draw_link, seat_piece
from ddcrp.mcmc.kernel.links.far import reset_ceiling
from ddcrp.mcmc.kernel.regions.dishes import Dishes, list_tables
from ddcrp.mcmc.kernel.tables import log_ratio, score_parts, spare
from ddcrp.mcmc.kernel.weights import Weights


@stage
def sweep_regions(chain: Chain, sweep: CycleSweep, dishes: Dishes) -> None:
    if rebuild_is_due(chain):
        rebuild(chain, sweep)
        list_tables(chain, dishes)
    reset_ceiling(sweep.draw.ceiling, chain.tables)
    for i in range(chain.n):
        log_alone = _cut(chain, sweep, dishes, i, chain.weights.ends[i])
        _relink(chain, sweep, dishes, chain.weights, i, log_alone)
    chain.sweeps += 1


@stage
def cross_bridge_with_regions(chain: Chain, sweep: CycleSweep, dishes: Dishes, learning: Learning) -> None:
    """The move of `learning.bridge`, with this step."""
    direction = enter_bridge(chain, learning)
    if direction == 0:
        return
    log_odds = 0.0
    for turn in range(chain.n):
        i, row_end = turn_on_bridge(chain, learning, turn, direction)
        log_alone = _cut(chain, sweep, dishes, i, row_end)
        log_odds += log_odds_of_crossing(chain, sweep, learning, i, log_alone)
        _relink(chain, sweep, dishes, learning.trial, i, log_alone)
    leave_bridge(chain, sweep, learning, log_odds)
    list_tables(chain, dishes)


@stage
def _cut(chain: Chain, sweep: CycleSweep, dishes: Dishes, i: int, row_end: int) -> float:
    """Take the piece out, and offer it every dish. Return ``log alone``."""
    regions = chain.tables
    source = regions.labels[i]
    take_piece(chain, sweep, i, row_end)
    if regions.labels[chain.links.targets[i]] != source:
        # The link was on a cycle, so the piece is a whole table.
        dishes.counts[source] -= 1
        dishes.n_tables -= 1
    score_parts(regions, source, dishes.counts[source] == 0)
    offer(dishes.candidates, 0, NONE, 1.0, dishes.log_gamma)
    count = 1
    for region in range(regions.end):
        if dishes.counts[region] > 0:
            offer(dishes.candidates, count, region, dishes.counts[region], log_ratio(regions, region))
            count += 1
    total, top = fill_odds(dishes.candidates, 0, count)
    return top + math.log(total / (dishes.n_tables + math.exp(dishes.log_gamma)))


@stage
def _relink(
    chain: Chain, sweep: CycleSweep, dishes: Dishes, weights: Weights, i: int, log_alone: float
) -> None:
    regions = chain.tables
    region = draw_link(chain, sweep.draw, weights, i, log_alone)
    stays_a_table = region == NONE or region == spare(regions)
    if stays_a_table:
        region = _draw_dish(chain, dishes)
    home = seat_piece(regions, sweep.draw.ceiling, region)
    dishes.counts[home] += stays_a_table
    dishes.n_tables += stays_a_table
    settle(chain, sweep, i, home)


@inlined
def _draw_dish(chain: Chain, dishes: Dishes) -> int:
    """One of the regions that `_cut` offered, or NONE for a new one."""
    count = 1 + chain.tables.count - chain.tables.piece.whole
    total = 0.0
    for k in range(count):
        total += dishes.candidates.odds[k]
    return dishes.candidates.tables[choose(dishes.candidates, chain.random, 0, count, total)]
