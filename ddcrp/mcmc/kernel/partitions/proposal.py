"""What the moves between partitions share: each seats the customers of one or two tables anew.

The two tables are side 0 and side 1. The tables' members must have been listed, and stay so.
"""

import numpy as np

from ddcrp._runtime.jit import helper, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Floats, Longs
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE
from ddcrp.mcmc.kernel.partitions.table_weight import log_table_weight
from ddcrp.mcmc.kernel.tables import (
    SLACK,
    Tables,
    add_to_piece,
    clear_piece,
    close,
    score_piece,
    shift_piece,
    spare,
)

BOTH = 2
_WORK_A_MEMBER = 10


@struct
class Proposal(Struct):
    # The two tables. The second may be NONE.
    table0: int
    table1: int
    # Their customers in order, the side on which each sits now, and the side on which it would.
    customers: Longs
    count: int
    present: Longs
    proposed: Longs
    # The next customer on each one's proposed side.
    successors: Longs
    # The prior's log weight for each table now, and for each proposed side.
    table_weights: Floats
    side_weights: Floats

    def __init__(self, n: int) -> None:
        self.customers = np.full(n, NONE)
        self.present = np.zeros(n, dtype=np.int64)
        self.proposed = np.zeros(n, dtype=np.int64)
        self.successors = np.full(n, NONE)
        self.table_weights = np.zeros(n + SLACK)
        self.side_weights = np.zeros(2)


@helper
def gather(proposal: Proposal, tables: Tables, table0: int, table1: int) -> None:
    """Start a proposal by listing the customers of two tables."""
    proposal.table0 = table0
    proposal.table1 = table1
    next0 = tables.firsts[table0]
    next1 = NONE if table1 == NONE else tables.firsts[table1]
    count = 0
    while next0 != NONE or next1 != NONE:
        if next0 == NONE or NONE != next1 < next0:
            proposal.customers[count] = next1
            proposal.present[count] = 1
            next1 = tables.successors[next1]
        else:
            proposal.customers[count] = next0
            proposal.present[count] = 0
            next0 = tables.successors[next0]
        count += 1
    proposal.count = count
    tables.work += count * _WORK_A_MEMBER


@helper
def sum_side(proposal: Proposal, tables: Tables, side: int) -> None:
    """Make the piece the customers who are proposed for a side, or for BOTH."""
    clear_piece(tables)
    for k in range(proposal.count):
        if side == BOTH or proposal.proposed[k] == side:
            add_to_piece(tables, proposal.customers[k])


@helper
def _thread_side(proposal: Proposal, tables: Tables, side: int, table: int) -> int:
    """Label a proposed side as a table, and link it up. Return its first customer."""
    first = NONE
    for k in range(proposal.count - 1, -1, -1):
        if proposal.proposed[k] == side:
            i = proposal.customers[k]
            if first == NONE:
                tables.lasts[table] = i
            tables.labels[i] = table
            proposal.successors[i] = first
            first = i
    return first


@stage
def log_prior_ratio(proposal: Proposal, chain: Chain) -> float:
    """The log ratio of the proposed partition's prior probability to the present one's."""
    tables = chain.tables
    change = -proposal.table_weights[proposal.table0]
    if proposal.table1 != NONE:
        change -= proposal.table_weights[proposal.table1]
    for side in range(2):
        first = _thread_side(proposal, tables, side, tables.unused[tables.count + side])
        if first != NONE:
            proposal.side_weights[side] = log_table_weight(tables, chain.weights, first, proposal.successors)
            change += proposal.side_weights[side]
    for k in range(proposal.count):
        tables.labels[proposal.customers[k]] = proposal.table1 if proposal.present[k] else proposal.table0
    return change


@stage
def accept(proposal: Proposal, tables: Tables) -> int:
    """Carry out the proposal whose `log_prior_ratio` was the last worked out. Return how many moved."""
    sum_side(proposal, tables, BOTH)
    close(tables, proposal.table0)
    if proposal.table1 != NONE:
        close(tables, proposal.table1)
    for side in range(2):
        table = spare(tables)
        tables.firsts[table] = _thread_side(proposal, tables, side, table)
        if tables.firsts[table] != NONE:
            sum_side(proposal, tables, side)
            shift_piece(tables, table, 1.0, score_piece(tables))
            proposal.table_weights[table] = proposal.side_weights[side]
    moved = 0
    for k in range(proposal.count):
        i = proposal.customers[k]
        tables.successors[i] = proposal.successors[i]
        moved += proposal.present[k] != proposal.proposed[k]
    return min(moved, proposal.count - moved)
