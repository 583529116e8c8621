"""What the moves between partitions share: each deals the customers of two tables out again.

``members`` lists them in order. ``sides`` says where each sits now, and ``proposed`` where it would.
"""

from ddcrp._runtime.jit import helper
from ddcrp.arrays import Ints
from ddcrp.mcmc.kernel.closed import log_table_weight
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import add_to_piece, clear_piece, close, piece_score, shift_piece, spare

BOTH = 2
_WORK_A_MEMBER = 10


@helper
def gather(s: State, a: int, b: int) -> None:
    """List the customers of tables ``a`` (side 0) and ``b`` (side 1), which may be NOBODY."""
    i, j, count = s.heads[a], NOBODY if b == NOBODY else s.heads[b], 0
    while i != NOBODY or j != NOBODY:
        if i == NOBODY or NOBODY != j < i:
            s.members[count], s.sides[count], j = j, 1, s.successors[j]
        else:
            s.members[count], s.sides[count], i = i, 0, s.successors[i]
        count += 1
    s.n_members = count
    s.work += count * _WORK_A_MEMBER


@helper
def sum_side(s: State, side: int) -> None:
    """Make the piece the customers proposed for a side, or for BOTH."""
    clear_piece(s)
    for k in range(s.n_members):
        if side == BOTH or s.proposed[k] == side:
            add_to_piece(s, s.members[k])


@helper
def _thread(s: State, side: int, table: int, successors: Ints) -> int:
    """Label a proposed side and link it up through ``successors``. Return its first customer."""
    first = NOBODY
    for k in range(s.n_members - 1, -1, -1):
        if s.proposed[k] == side:
            i = s.members[k]
            if first == NOBODY:
                s.tails[table] = i
            s.labels[i], successors[i], first = table, first, i
    return first


@helper
def prior_change(s: State, a: int, b: int) -> float:
    """The log ratio of the proposed partition's prior probability to the present one's."""
    change = -s.table_weights[a] - (0.0 if b == NOBODY else s.table_weights[b])
    for side in range(2):
        first = _thread(s, side, s.unused[s.n_tables + side], s.counts)
        s.side_weights[side] = 0.0 if first == NOBODY else s.log_alpha + log_table_weight(s, first, s.counts)
        change += s.side_weights[side]
    for k in range(s.n_members):
        s.labels[s.members[k]] = b if s.sides[k] else a
    return change


@helper
def commit(s: State, a: int, b: int) -> None:
    """Replace the two tables by the proposed ones, whose `prior_change` was the last worked out."""
    sum_side(s, BOTH)
    close(s, a)
    if b != NOBODY:
        close(s, b)
    for side in range(2):
        table = spare(s)
        first = s.heads[table] = _thread(s, side, table, s.successors)
        if first != NOBODY:
            sum_side(s, side)
            shift_piece(s, table, 1.0, piece_score(s))
            s.table_weights[table] = s.side_weights[side]
    moved = 0
    for k in range(s.n_members):
        moved += s.sides[k] != s.proposed[k]
    s.moved, s.stale = min(moved, s.n_members - moved), True
