"""Drawing exactly without scoring the tables that are far away.

The *overlap* of a set A is ``log m(A + A) − 2 log m(A)``. By Cauchy–Schwarz, the log likelihood ratio of
joining two sets is at most the mean of their overlaps. That bounds the total odds of the far tables, which
are then scored only if the random number falls inside the bound. So a draw costs what its near tables do.
"""

import math

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.structs import Struct, struct
from ddcrp.mcmc.kernel.tables import Tables, score_with_piece, spare

#: Tables count as far once their bound is this many nats under the near ones.
MARGIN = 4.5


@struct
class Ceiling(Struct):
    """The largest overlap that any table has had in this sweep, if it is ``kept``."""

    kept: bool
    overlap: float


@helper
def raise_ceiling(ceiling: Ceiling, tables: Tables, table: int) -> None:
    """Take account of a table that has changed."""
    if ceiling.kept and tables.in_use[table]:
        for column in range(tables.rows.width):
            tables.scratch[column] = 2 * tables.statistics[table, column]
        doubled = tables.marginal.formula(tables.scratch, tables.marginal.parameters)
        ceiling.overlap = max(ceiling.overlap, doubled - 2 * tables.scores[table])


@inlined
def reset_ceiling(ceiling: Ceiling, tables: Tables) -> None:
    ceiling.overlap = 0.0
    for table in range(tables.end):
        raise_ceiling(ceiling, tables, table)


@inlined
def most_log_ratio(ceiling: Ceiling, tables: Tables) -> float:
    """A bound on the piece's log likelihood ratio with any table."""
    if not ceiling.kept:
        return math.inf
    piece = tables.piece
    overlap = score_with_piece(tables, spare(tables), 2.0) - 2 * piece.own_score
    staying = 0.0 if piece.whole else tables.scores[piece.source] - piece.own_score - piece.rest_score
    return max((overlap + ceiling.overlap) / 2, staying, 0.0)


@inlined
def falls_far(u: float, near_total: float, near_top: float, log_far: float) -> bool:
    """Whether a uniform number picks odds of ``exp(log_far)`` over ``near_total · exp(near_top)``."""
    return u * (1 + near_total * math.exp(near_top - log_far)) < 1
