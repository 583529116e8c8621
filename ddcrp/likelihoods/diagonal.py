"""Independent Gaussian columns, each with unknown mean and variance."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ddcrp._runtime.pointers import at
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Bound, Likelihood
from ddcrp.likelihoods.gaussian import EXTRA_DOF, KAPPA, SCALE, size_term
from ddcrp.likelihoods.memo import empty_memo

DOF = 1 + EXTRA_DOF


@dataclass(frozen=True)
class DiagonalGaussian(Likelihood):
    """Each column on its own has the default prior of `Gaussian`. For wide data, and for missing cells."""

    def bind(self, x: Any) -> Bound:
        return _BoundDiagonal(x)


def _formula(statistics: Floats, width: int, parameters: Floats) -> float:
    d = width // 3
    sums, squares = at(statistics, d), at(statistics, 2 * d)
    for c in range(d):
        squares[c] = max(1.0, 1 + (squares[c] - sums[c] * sums[c] / (KAPPA + statistics[c])) / SCALE)
    total, c = 0.0, 0
    while c < d:
        # Columns with the same count share one logarithm.
        n, first, growth = statistics[c], c, 1.0
        while c == first or (c < d and statistics[c] == n and growth < 1e150):
            growth *= squares[c]
            c += 1
        total += (c - first) * size_term(n, 1, KAPPA, DOF, math.log(SCALE), parameters)
        total -= 0.5 * (DOF + n) * math.log(growth)
    return total


class _BoundDiagonal(Bound):
    """The statistics of a standardised cell z are 1, z and z²."""

    formula = staticmethod(_formula)

    def _adapt(self, rows: Floats) -> None:
        self.centre, self.unit = columns.standardiser(rows)
        self.parameters = empty_memo(self.n)

    def _encode(self, rows: Floats) -> tuple[Floats, Floats]:
        z, seen = (rows - self.centre) / self.unit, ~np.isnan(rows)
        return columns.blocks(seen, z, z * z), seen @ -np.log(self.unit)

    def expected_natural(self, statistics: Floats) -> Floats:
        from scipy.special import digamma

        n, sums, squares = np.hsplit(statistics, 3)
        mean = sums / (KAPPA + n)
        scale = SCALE + squares - sums * mean
        precision = (DOF + n) / scale
        per_cell = digamma((DOF + n) / 2) - np.log(np.pi * scale) - 1 / (KAPPA + n) - precision * mean**2
        return np.hstack((per_cell / 2, precision * mean, -precision / 2))
