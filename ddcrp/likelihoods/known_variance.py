"""Independent Gaussian columns with known noise and unknown means."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Bound, Likelihood


@dataclass(frozen=True)
class GaussianKnownVariance(Likelihood):
    """``x ~ N(μ, sd²)`` with ``μ ~ N(prior_mean, prior_sd²)``. Each is a number, or one for each column."""

    sd: Any
    prior_mean: Any = 0.0
    prior_sd: Any = 1.0

    def __post_init__(self) -> None:
        columns.check_positive("sd", self.sd)
        checks.finite_numbers("prior_mean", self.prior_mean, (0, 1))
        columns.check_positive("prior_sd", self.prior_sd)

    def bind(self, x: Any) -> Bound:
        return _BoundKnownVariance(self, x)


def _formula(statistics: Floats, width: int, parameters: Floats) -> float:
    d, total = width // 2, 0.0
    for c in range(d):
        n, s, mean, tau = statistics[c], statistics[d + c], parameters[c], parameters[d + c]
        total += (s * s + tau * mean * (2 * s - n * mean)) / (tau + n) - math.log(1 + n / tau)
    return total / 2


class _BoundKnownVariance(Bound):
    """The statistics of a cell z, centred and in units of sd, are 1 and z. The prior's precision is τ."""

    formula = staticmethod(_formula)

    def __init__(self, likelihood: GaussianKnownVariance, x: Any) -> None:
        self.likelihood = likelihood
        super().__init__(x)

    def _adapt(self, rows: Floats) -> None:
        given, d = self.likelihood, self.columns
        self.centre, self.sd = columns.centre(rows), columns.per_column("sd", given.sd, d)
        with np.errstate(over="ignore"):
            squares = np.nansum(((rows - self.centre) / self.sd) ** 2)
        columns.check_digits("x", squares / 2, "spans millions of times sd")
        self.mean = (columns.per_column("prior_mean", given.prior_mean, d) - self.centre) / self.sd
        self.tau = (self.sd / columns.per_column("prior_sd", given.prior_sd, d)) ** 2
        self.parameters = np.concatenate((self.mean, self.tau))

    def _encode(self, rows: Floats) -> tuple[Floats, Floats]:
        z = (rows - self.centre) / self.sd
        constants = -np.nansum(z * z / 2 + np.log(self.sd * np.sqrt(2 * np.pi)), axis=1)
        return columns.blocks(~np.isnan(rows), z), constants

    def expected_natural(self, statistics: Floats) -> Floats:
        n, sums = np.hsplit(statistics, 2)
        mean = (self.tau * self.mean + sums) / (self.tau + n)
        return np.hstack((-(mean**2 + 1 / (self.tau + n)) / 2, mean))
