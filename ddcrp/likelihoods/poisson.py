"""Independent columns of counts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import digamma, gammaln

from ddcrp._runtime import checks
from ddcrp._runtime.pointers import at
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Bound, Likelihood
from ddcrp.likelihoods.memo import log_rising, rising_memos


@dataclass(frozen=True)
class Poisson(Likelihood):
    """``x ~ Poisson(λ)`` with ``λ ~ Gamma(shape, rate)``. By default the rate is 1 / the column's mean."""

    shape: float = 1.0
    rate: Any = None

    def __post_init__(self) -> None:
        checks.field(self, "shape")
        if self.rate is not None:
            columns.check_positive("rate", self.rate)

    def bind(self, x: Any) -> Bound:
        return _BoundPoisson(self, x)


def _formula(statistics: Floats, width: int, parameters: Floats) -> float:
    d, total = width // 2, 0.0
    memos = at(parameters, 2 * d)
    for c in range(d):
        n, count = statistics[c], statistics[d + c]
        total += log_rising(memos, 0, count) + parameters[d + c]
        total -= (memos[0] + count) * math.log(parameters[c] + n)
    return total


class _BoundPoisson(Bound):
    """The statistics of a cell x are 1 and x."""

    formula = staticmethod(_formula)

    def __init__(self, likelihood: Poisson, x: Any) -> None:
        self.likelihood = likelihood
        super().__init__(x)

    def _read(self, name: str, x: Any) -> Floats:
        rows = super()._read(name, x)
        columns.check_counts(name, rows)
        return rows

    def _adapt(self, rows: Floats) -> None:
        given, mean = self.likelihood, columns.centre(rows)
        columns.check_digits("x", gammaln(1 + np.nansum(rows)), "has counts that add up to trillions")
        default = 1 / np.where(mean > 0, mean, 1.0)
        self.rate = default if given.rate is None else columns.per_column("rate", given.rate, self.columns)
        memos = rising_memos(np.nansum(rows, axis=0).max(), given.shape)
        self.parameters = np.concatenate((self.rate, given.shape * np.log(self.rate), memos))

    def _encode(self, rows: Floats) -> tuple[Floats, Floats]:
        return columns.blocks(~np.isnan(rows), rows), -np.nansum(gammaln(rows + 1), axis=1)

    def expected_natural(self, statistics: Floats) -> Floats:
        n, counts = np.hsplit(statistics, 2)
        shape, rate = self.likelihood.shape + counts, self.rate + n
        return np.hstack((-shape / rate, digamma(shape) - np.log(rate)))
