"""The posterior predictive density of unobserved rows."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ddcrp.arrays import Floats, Ints, Longs

if TYPE_CHECKING:
    from ddcrp.likelihoods.bound import Bound

_BLOCK_CELLS = 1 << 21


def log_predictive(bound: "Bound", x_complete: Any, blocks: Iterable[tuple[Ints, Floats]]) -> Floats:
    """For each unobserved row, the log of the mean of ``m(table + row) / m(table)`` over the partitions.

    Each of the ``blocks`` is labels ``(S, N)`` and their shares of the probability ``(S,)``.
    """
    statistics, constants = bound.held_out(x_complete)
    hidden = np.flatnonzero(~bound.observed)
    if len(hidden) == 0:
        return np.empty(0)
    log_mean = np.full(len(hidden), -np.inf)
    step = max(1, _BLOCK_CELLS // max(statistics.size, bound.n))
    for labels, shares in blocks:
        possible = np.flatnonzero(shares > 0)
        for first in range(0, len(possible), step):
            some = possible[first : first + step]
            tables, table_of_row = _tables_of(bound, labels[some], hidden)
            with_row = bound.log_marginal(tables[table_of_row] + statistics)
            without_row = bound.log_marginal(tables)[table_of_row]
            terms = np.log(shares[some, None]) + with_row - without_row
            log_mean = np.logaddexp(log_mean, np.logaddexp.reduce(terms))
    return log_mean + constants


def _tables_of(bound: "Bound", labels: Ints, rows: Longs) -> tuple[Floats, Longs]:
    """The statistics of the tables at which ``rows`` sit, and which is each row's in each partition."""
    # Numbering each partition's tables on from the last one's lets one product sum them all.
    tables = labels + bound.n * np.arange(len(labels))[:, None]
    wanted, table_of_row = np.unique(tables[:, rows], return_inverse=True)
    customers = np.tile(np.arange(bound.n), len(labels))
    seating = sparse.csr_array((np.ones(tables.size), (tables.ravel(), customers)), (tables.size, bound.n))
    sums = seating[wanted] @ bound.statistics
    return sums.toarray() if sparse.issparse(sums) else sums, table_of_row.reshape(len(labels), -1)
