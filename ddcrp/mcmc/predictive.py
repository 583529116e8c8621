"""The posterior predictive density of unobserved rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods.base import Bound, dense

_BLOCK_CELLS = 1 << 21


def log_predictive(bound: Bound, x_complete: Any, label_blocks: Iterable[Ints]) -> Floats:
    """The log of the mean, over draws, of ``m(table + row) / m(table)`` for each unobserved row."""
    statistics, constants = bound.held_out(x_complete)
    hidden = np.flatnonzero(~bound.observed)
    if len(hidden) == 0:
        return np.empty(0)
    total, draws = np.full(len(hidden), -np.inf), 0
    step = max(1, _BLOCK_CELLS // max(statistics.size, bound.n))
    for block in label_blocks:
        for labels in np.split(block, range(step, len(block), step)):
            sums, where = _tables_of(bound, labels, hidden)
            logs = bound.log_marginal(sums[where] + statistics) - bound.log_marginal(sums)[where]
            total = np.logaddexp(total, np.logaddexp.reduce(logs))
        draws += len(block)
    return total - np.log(draws) + constants


def _tables_of(bound: Bound, labels: Ints, rows: np.ndarray) -> tuple[Floats, np.ndarray]:
    """The statistics of the tables at which ``rows`` sit in these draws, and which is whose."""
    tables = labels + bound.n * np.arange(len(labels))[:, None]
    wanted, where = np.unique(tables[:, rows], return_inverse=True)
    customers = np.tile(np.arange(bound.n), len(labels))
    seating = sparse.csr_array((np.ones(tables.size), (tables.ravel(), customers)), (tables.size, bound.n))
    return dense(seating[wanted] @ bound.statistics), where.reshape(len(labels), -1)
