"""Independent columns of counts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import digamma, gammaincinv, gammaln

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.memo import log_rising, rising_memos
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating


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
        shape, rate = self._posterior(statistics, parameters)
        return np.hstack((-shape / rate, digamma(shape) - np.log(rate)))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        shape, rate = self._posterior(seating.statistics, seating.parameters)
        low = gammaincinv(shape, tail)
        high = gammaincinv(shape, 1 - tail)
        return Fitted(shape / rate, low / rate, high / rate).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        shape, rate = self._posterior(seating.statistics, seating.parameters)
        mean = rng.gamma(shape, 1 / rate)[seating.labels]
        return Replicate(rng.poisson(mean).astype(float), mean, np.sqrt(mean))

    def _posterior(self, statistics: Floats, parameters: Floats) -> tuple[Floats, Floats]:
        """The shape and rate of each table's gamma posterior."""
        n, counts = np.hsplit(statistics, 2)
        return self.shape + counts, parameters[: n.shape[1]] + n
