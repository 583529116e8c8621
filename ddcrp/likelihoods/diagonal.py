"""Independent Gaussian columns, each with unknown mean and variance."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import digamma

from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.gaussian import EXTRA_DOF, KAPPA, SCALE, size_term
from ddcrp.likelihoods.memo import empty_memo
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, normal_replicate, student_interval

DOF = 1 + EXTRA_DOF


@dataclass(frozen=True)
class DiagonalGaussian(Likelihood):
    """Independent columns, each with the default prior of `Gaussian`. For wide data and missing cells."""

    takes_missing_cells = True

    def units(self, x: Floats) -> tuple[Floats, Floats]:
        return columns.standardiser(x)

    def parameters(self, x: Floats) -> Floats:
        return empty_memo(len(x))

    def statistics(self, x: Floats) -> Floats:
        return np.hstack((~np.isnan(x), x, x * x))

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        d = len(statistics) // 3
        counts = statistics[:d]
        sums = statistics[d : 2 * d]
        # Each sum of squares gives way to the ratio of the posterior's scale to the prior's.
        ratios = statistics[2 * d :]
        for column in range(d):
            scatter = ratios[column] - sums[column] * sums[column] / (KAPPA + counts[column])
            ratios[column] = max(1.0, 1 + scatter / SCALE)
        total = 0.0
        column = 0
        while column < d:
            # Neighbouring columns with the same count share one logarithm.
            first = column
            n = counts[first]
            growth = 1.0
            while column == first or (column < d and counts[column] == n and growth < 1e150):
                growth *= ratios[column]
                column += 1
            total += (column - first) * size_term(n, 1, KAPPA, DOF, math.log(SCALE), parameters, 0)
            total -= 0.5 * (DOF + n) * math.log(growth)
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        n, mean, scale = _posterior(statistics)
        precision = (DOF + n) / scale
        per_cell = digamma((DOF + n) / 2) - np.log(np.pi * scale) - 1 / (KAPPA + n) - precision * mean**2
        return np.hstack((per_cell / 2, precision * mean, -precision / 2))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        n, mean, scale = _posterior(seating.statistics)
        spread = np.sqrt(scale / ((DOF + n) * (KAPPA + n)))
        return student_interval(mean, spread, DOF + n, tail).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        n, mean, scale = _posterior(seating.statistics)
        sd = np.sqrt(scale / rng.chisquare(DOF + n))
        mean = rng.normal(mean, sd / np.sqrt(KAPPA + n))
        return normal_replicate(mean[seating.labels], sd[seating.labels], rng)


def _posterior(statistics: Floats) -> tuple[Floats, Floats, Floats]:
    """For each table and column: the number of cells, and the posterior's mean and scale."""
    n, sums, squares = np.hsplit(statistics, 3)
    mean = sums / (KAPPA + n)
    return n, mean, SCALE + squares - sums * mean
