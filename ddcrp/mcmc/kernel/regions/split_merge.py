"""Split a region in two, or merge two, with the links and so the tables held as they are.

Two tables are the *anchors*. In a split the region's other tables are placed one at a time, in random
order, as the CRP would seat them given their data. This is Dahl's sequential allocation.
"""

import math

import numpy as np

from ddcrp._runtime.jit import helper, inlined, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Longs
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE, below, uniform
from ddcrp.mcmc.kernel.regions.dishes import Dishes, list_tables
from ddcrp.mcmc.kernel.tables import (
    Tables,
    add_to_piece,
    clear_piece,
    close,
    score_piece,
    score_with_piece,
    shift_piece,
    spare,
)

_BOTH = 2


@struct
class RegionMoves(Struct):
    # How many moves to try after each sweep.
    tries: int
    # The tables of the one or two regions, with the anchors first, and the side of each: 0 or 1.
    members: Longs
    sides: Longs
    count: int

    def __init__(self, n: int, tries: int) -> None:
        self.tries = tries
        self.members = np.full(n, NONE)
        self.sides = np.zeros(n, dtype=np.int64)


@stage
def split_or_merge_regions(chain: Chain, dishes: Dishes, moves: RegionMoves) -> None:
    if moves.tries == 0 or dishes.n_tables < 2:
        return
    list_tables(chain, dishes)
    for _ in range(moves.tries):
        # A customer is picked rather than a table, so that large tables are anchors more often.
        anchor0 = dishes.table_of[below(chain.random, chain.n)]
        anchor1 = dishes.table_of[below(chain.random, chain.n)]
        if anchor0 != anchor1:
            _try_move(chain, dishes, moves, anchor0, anchor1)


@inlined
def _region_of(regions: Tables, dishes: Dishes, table: int) -> int:
    return regions.labels[dishes.firsts[table]]


@inlined
def _try_move(chain: Chain, dishes: Dishes, moves: RegionMoves, anchor0: int, anchor1: int) -> None:
    regions = chain.tables
    region0 = _region_of(regions, dishes, anchor0)
    region1 = _region_of(regions, dishes, anchor1)
    splitting = region0 == region1
    _gather(chain, dishes, moves, anchor0, anchor1)
    log_chance, score_apart, count1 = _allocate(chain, dishes, moves, splitting)
    # The allocation left the piece holding both sides.
    log_odds_of_split = score_apart - score_piece(regions) - log_chance + dishes.log_gamma
    log_odds_of_split += math.lgamma(moves.count - count1) + math.lgamma(count1) - math.lgamma(moves.count)
    if math.log(uniform(chain.random)) >= (log_odds_of_split if splitting else -log_odds_of_split):
        return
    close(regions, region0)
    dishes.counts[region0] = 0
    if splitting:
        _open_region(regions, dishes, moves, 0)
        _open_region(regions, dishes, moves, 1)
    else:
        close(regions, region1)
        dishes.counts[region1] = 0
        _open_region(regions, dishes, moves, _BOTH)


@inlined
def _gather(chain: Chain, dishes: Dishes, moves: RegionMoves, anchor0: int, anchor1: int) -> None:
    """List the anchors, and then the other tables of their regions in random order."""
    region0 = _region_of(chain.tables, dishes, anchor0)
    region1 = _region_of(chain.tables, dishes, anchor1)
    moves.members[0] = anchor0
    moves.members[1] = anchor1
    count = 2
    for table in range(dishes.n_tables):
        region = _region_of(chain.tables, dishes, table)
        if region in (region0, region1) and table not in (anchor0, anchor1):
            place = 2 + below(chain.random, count - 1)
            moves.members[count] = moves.members[place]
            moves.members[place] = table
            count += 1
    moves.count = count


@helper
def _add_table(regions: Tables, dishes: Dishes, table: int) -> None:
    i = dishes.firsts[table]
    while i != NONE:
        add_to_piece(regions, i)
        i = dishes.successors[i]


@inlined
def _allocate(chain: Chain, dishes: Dishes, moves: RegionMoves, splitting: bool) -> tuple[float, float, int]:
    """Propose a split, or else retrace the one that gives the present two regions.

    Return its log probability, the sum of its sides' scores, and the number of tables on side 1.
    """
    regions = chain.tables
    region1 = _region_of(regions, dishes, moves.members[1])
    trial0 = regions.unused[regions.count]
    trial1 = regions.unused[regions.count + 1]
    log_chance = 0.0
    count1 = 0
    for k in range(moves.count):
        clear_piece(regions)
        _add_table(regions, dishes, moves.members[k])
        score0 = score_with_piece(regions, trial0, 1.0)
        score1 = score_with_piece(regions, trial1, 1.0)
        side = k
        if k >= 2:
            lead = score1 - regions.scores[trial1] - score0 + regions.scores[trial0]
            odds = count1 / (k - count1) * math.exp(min(max(lead, -200.0), 200.0))
            if splitting:
                side = int(uniform(chain.random) * (1 + odds) >= 1)
            else:
                side = int(_region_of(regions, dishes, moves.members[k]) == region1)
            log_chance += math.log((odds if side else 1.0) / (1 + odds))
        shift_piece(regions, trial1 if side else trial0, 1.0, score1 if side else score0)
        moves.sides[k] = side
        count1 += side
    score_apart = regions.scores[trial0] + regions.scores[trial1]
    _sum_side(regions, dishes, moves, _BOTH)
    close(regions, trial1)
    close(regions, trial0)
    return log_chance, score_apart, count1


@helper
def _sum_side(regions: Tables, dishes: Dishes, moves: RegionMoves, side: int) -> None:
    clear_piece(regions)
    for k in range(moves.count):
        if side == _BOTH or moves.sides[k] == side:
            _add_table(regions, dishes, moves.members[k])


@stage
def _open_region(regions: Tables, dishes: Dishes, moves: RegionMoves, side: int) -> None:
    region = spare(regions)
    _sum_side(regions, dishes, moves, side)
    shift_piece(regions, region, 1.0, score_piece(regions))
    for k in range(moves.count):
        if side == _BOTH or moves.sides[k] == side:
            dishes.counts[region] += 1
            i = dishes.firsts[moves.members[k]]
            while i != NONE:
                regions.labels[i] = region
                i = dishes.successors[i]
