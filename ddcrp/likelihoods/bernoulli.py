"""Independent yes/no columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import digamma

from ddcrp._runtime import checks
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Bound, Likelihood
from ddcrp.likelihoods.memo import log_rising, rising_memos


@dataclass(frozen=True)
class Bernoulli(Likelihood):
    """``x ~ Bernoulli(p)`` with ``p ~ Beta(a, b)``."""

    a: float = 1.0
    b: float = 1.0

    def __post_init__(self) -> None:
        checks.field(self, "a")
        checks.field(self, "b")

    def bind(self, x: Any) -> Bound:
        return _BoundBernoulli(self, x)


def _formula(statistics: Floats, width: int, parameters: Floats) -> float:
    d, total = width // 2, 0.0
    for c in range(d):
        yes, no = statistics[c], statistics[d + c]
        total += log_rising(parameters, 0, yes) + log_rising(parameters, 1, no)
        total -= log_rising(parameters, 2, yes + no)
    return total


class _BoundBernoulli(Bound):
    """The statistics of a cell x are x and 1 − x."""

    formula = staticmethod(_formula)

    def __init__(self, likelihood: Bernoulli, x: Any) -> None:
        self.a, self.b = likelihood.a, likelihood.b
        super().__init__(x)

    def _read(self, name: str, x: Any) -> Floats:
        rows = super()._read(name, x)
        checks.every(name, rows, np.isnan(rows) | (rows == 0) | (rows == 1), "0 or 1")
        return rows

    def _adapt(self, rows: Floats) -> None:
        self.parameters = rising_memos(self.n, self.a, self.b, self.a + self.b)

    def _encode(self, rows: Floats) -> tuple[Floats, Floats]:
        return columns.blocks(rows, 1 - rows), np.zeros(len(rows))

    def expected_natural(self, statistics: Floats) -> Floats:
        yes, no = np.hsplit(statistics, 2)
        both = digamma(self.a + self.b + yes + no)
        return np.hstack((digamma(self.a + yes) - both, digamma(self.b + no) - both))
