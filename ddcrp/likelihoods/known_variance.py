"""Independent Gaussian columns with known noise and unknown means."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from ddcrp._runtime import checks
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, normal_replicate


@dataclass(frozen=True)
class GaussianKnownVariance(Likelihood):
    """Known noise: ``x ~ N(μ, sd²)``, with ``μ ~ N(prior_mean, prior_sd²)`` for each table and column.

    Parameters
    ----------
    sd : float or array_like of shape (D,)
        The standard deviation of the noise.
    prior_mean, prior_sd : float or array_like of shape (D,)
        The mean and standard deviation of the tables' means.
    """

    sd: Any
    prior_mean: Any = 0.0
    prior_sd: Any = 1.0

    takes_missing_cells = True

    def __post_init__(self) -> None:
        columns.check_positive("sd", self.sd)
        checks.finite_numbers("prior_mean", self.prior_mean, (0, 1))
        columns.check_positive("prior_sd", self.prior_sd)

    def units(self, x: Floats) -> tuple[Floats, Floats]:
        return columns.centre(x), columns.per_column("sd", self.sd, x.shape[1])

    def parameters(self, x: Floats) -> Floats:
        # Each column's prior mean, then each column's prior precision, in units of the noise.
        centre, sd = self.units(x)
        with np.errstate(over="ignore"):
            squares = np.nansum(((x - centre) / sd) ** 2)
        columns.check_digits(squares / 2, "span millions of times sd")
        mean = (columns.per_column("prior_mean", self.prior_mean, len(sd)) - centre) / sd
        precision = (sd / columns.per_column("prior_sd", self.prior_sd, len(sd))) ** 2
        return np.concatenate((mean, precision))

    def statistics(self, x: Floats) -> Floats:
        return np.hstack((~np.isnan(x), x))

    def constants(self, x: Floats) -> Floats:
        return -np.nansum(x * x + np.log(2 * np.pi), axis=1) / 2

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        d = len(statistics) // 2
        total = 0.0
        for column in range(d):
            n = statistics[column]
            summed = statistics[d + column]
            mean = parameters[column]
            precision = parameters[d + column]
            total += (summed * summed + precision * mean * (2 * summed - n * mean)) / (precision + n)
            total -= math.log(1 + n / precision)
        return total / 2

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        mean, variance = _posterior(statistics, parameters)
        return np.hstack((-(mean**2 + variance) / 2, mean))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        mean, variance = _posterior(seating.statistics, seating.parameters)
        reach = -ndtri(tail) * np.sqrt(variance)
        return Fitted(mean, mean - reach, mean + reach).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        mean, variance = _posterior(seating.statistics, seating.parameters)
        return normal_replicate(rng.normal(mean, np.sqrt(variance))[seating.labels], np.ones(1), rng)


def _posterior(statistics: Floats, parameters: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of each table's μ, in units of the noise."""
    n, sums = np.hsplit(statistics, 2)
    prior_mean, precision = np.split(parameters, 2)
    return (precision * prior_mean + sums) / (precision + n), 1 / (precision + n)
