"""The Gibbs draw under running weights. It chooses a table, and leaves the link to `within_tables`.

A table's *pull* is the weight of its customers so far, as seen from the time of the latest of them. So
the weight of ``i`` on a table is its pull, faded over the gap since then.
"""

import math

import numpy as np

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Floats, Longs
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE, choose, fill_odds, offer, uniform
from ddcrp.mcmc.kernel.links.draw import Draw
from ddcrp.mcmc.kernel.links.far import MARGIN, falls_far, most_log_ratio
from ddcrp.mcmc.kernel.tables import SLACK, log_ratio
from ddcrp.mcmc.kernel.weights import Fading, fade, log_fade


@struct
class Recent(Struct):
    """The tables that a sweep has seated anyone at, with the most recently joined last."""

    tables: Longs
    count: int
    # Each table's latest customer, and its pull.
    latest: Longs
    pulls: Floats
    log_n: float

    def __init__(self, n: int) -> None:
        self.tables = np.full(n, NONE)
        self.latest = np.full(n + SLACK, NONE)
        self.pulls = np.zeros(n + SLACK)
        self.log_n = math.log(n)


@helper
def draw_table(chain: Chain, draw: Draw, recent: Recent, i: int) -> int:
    """Draw the table that the piece of ``i`` joins, or NONE for a self-link."""
    candidates = draw.candidates
    offer(candidates, 0, NONE, 1.0, chain.weights.log_alpha)
    n_near, log_far = _offer_near(chain, draw, recent, i)
    total, top = fill_odds(candidates, 0, n_near)
    n_all = recent.count + 1
    if n_near < n_all:
        u = uniform(chain.random)
        if falls_far(u, total, top, log_far):
            for k in range(n_near, n_all):
                _offer_recent(chain, draw, recent, i, k)
            far_total, far_top = fill_odds(candidates, n_near, n_all)
            if falls_far(u, total / far_total, top, far_top):
                return candidates.tables[choose(candidates, chain.random, n_near, n_all, far_total)]
    return candidates.tables[choose(candidates, chain.random, 0, n_near, total)]


@inlined
def _offer_recent(chain: Chain, draw: Draw, recent: Recent, i: int, k: int) -> None:
    """Make candidate k the k-th most recent table."""
    table = recent.tables[recent.count - k]
    log_factor = log_fade(chain.weights.fading, i, recent.latest[table]) + log_ratio(chain.tables, table)
    offer(draw.candidates, k, table, recent.pulls[table], log_factor)


@inlined
def _offer_near(chain: Chain, draw: Draw, recent: Recent, i: int) -> tuple[int, float]:
    """Offer tables until the rest are far. Return the candidate count, and a bound on the rest's log odds."""
    best = chain.weights.log_alpha
    # The bound on the likelihood ratio costs a score, so it is found only once the weights are low.
    bound = 0.0
    for k in range(1, recent.count + 1):
        # No more than N customers are as old as this table's latest.
        latest = recent.latest[recent.tables[recent.count - k]]
        log_weight = log_fade(chain.weights.fading, i, latest) + recent.log_n
        if k < recent.count and log_weight + bound < best - MARGIN:
            if bound == 0:
                bound = most_log_ratio(draw.ceiling, chain.tables)
            if log_weight + bound < best - MARGIN:
                return k, log_weight + bound
        _offer_recent(chain, draw, recent, i, k)
        best = max(best, draw.candidates.log_factors[k])
    return recent.count + 1, -math.inf


@inlined
def note_arrival(recent: Recent, fading: Fading, i: int, table: int, opens: bool) -> None:
    """Make ``i`` the latest customer at a table, and that table the most recent."""
    if opens:
        recent.pulls[table] = 1.0
        recent.count += 1
    else:
        recent.pulls[table] = 1 + recent.pulls[table] * fade(fading, i, recent.latest[table])
        place = recent.count - 1
        while recent.tables[place] != table:
            place -= 1
        for k in range(place, recent.count - 1):
            recent.tables[k] = recent.tables[k + 1]
    recent.tables[recent.count - 1] = table
    recent.latest[table] = i
