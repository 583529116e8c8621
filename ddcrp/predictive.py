"""The density of unobserved rows, given draws of the partition."""

from typing import Any

import numpy as np
from scipy import sparse

from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods.base import Bound, dense

_BLOCK_CELLS = 1 << 21


def log_predictive(bound: Bound, labels: Ints, x_complete: Any) -> Floats:
    """For each unobserved row, the log of its mean density at its table, over the (S, N) ``labels``.

    The density at a table is ``m(table and row) / m(table)``, where the table counts only observed rows.
    """
    held, constants = bound.held_out(x_complete)
    total = np.full(len(held), -np.inf)
    step = max(1, _BLOCK_CELLS // max(held.size, bound.n))
    for first in range(0, len(labels) if len(held) else 0, step):
        tables, seats = _hosts(bound, labels[first : first + step])
        logs = bound.log_marginal(tables[seats] + held) - bound.log_marginal(tables)[seats]
        total = np.logaddexp(total, np.logaddexp.reduce(logs, axis=0))
    return total - np.log(len(labels)) + constants


def _hosts(bound: Bound, labels: Ints) -> tuple[Floats, Ints]:
    """The statistics of the tables that seat an unobserved row, and which seats each such row in each draw."""
    keys = labels + bound.n * np.arange(len(labels))[:, None]
    hosts, seats = np.unique_inverse(keys[:, ~bound.observed])
    numbers = np.full(keys.size, -1)
    numbers[hosts] = np.arange(len(hosts))
    draws, rows = np.nonzero(numbers[keys] >= 0)
    members = sparse.csr_array(
        (np.ones(len(rows)), (numbers[keys[draws, rows]], rows)), (len(hosts), bound.n)
    )
    return dense(members @ bound.statistics), seats
