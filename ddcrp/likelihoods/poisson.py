"""Independent columns of counts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import digamma, gammaln

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.memo import log_rising, rising_memos


@dataclass(frozen=True)
class Poisson(Likelihood):
    """Counts: ``x ~ Poisson(λ)``, with ``λ ~ Gamma(shape, rate)`` for each table and column.

    Parameters
    ----------
    shape : float
        The prior's shape.
    rate : float or array_like of shape (D,), optional
        The prior's rate. By default, 1 / each column's mean.
    """

    shape: float = 1.0
    rate: Any = None

    takes = columns.COUNTS
    takes_missing_cells = True

    def __post_init__(self) -> None:
        checks.field(self, "shape")
        if self.rate is not None:
            columns.check_positive("rate", self.rate)

    def accepts(self, values: Floats) -> Flags:
        return columns.are_counts(values)

    def parameters(self, x: Floats) -> Floats:
        # Each column's rate, each column's shape · log(rate), and a memo.
        columns.check_digits(gammaln(1 + np.nansum(x)), "have counts that add up to trillions")
        if self.rate is None:
            mean = columns.centre(x)
            rate = 1 / np.where(mean > 0, mean, 1.0)
        else:
            rate = columns.per_column("rate", self.rate, x.shape[1])
        memo = rising_memos(np.nansum(x, axis=0).max(), self.shape)
        return np.concatenate((rate, self.shape * np.log(rate), memo))

    def statistics(self, x: Floats) -> Floats:
        return np.hstack((~np.isnan(x), x))

    def constants(self, x: Floats) -> Floats:
        return -np.nansum(gammaln(x + 1), axis=1)

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        d = len(statistics) // 2
        memo = parameters[2 * d :]
        shape = memo[0]
        total = 0.0
        for column in range(d):
            n = statistics[column]
            count = statistics[d + column]
            total += log_rising(memo, 0, count) + parameters[d + column]
            total -= (shape + count) * math.log(parameters[column] + n)
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        n, counts = np.hsplit(statistics, 2)
        shape = self.shape + counts
        rate = parameters[: n.shape[1]] + n
        return np.hstack((-shape / rate, digamma(shape) - np.log(rate)))
