"""Independent columns of counts that vary more than a Poisson allows."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import betaincinv, betaln, digamma, gammaln

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.bound import Bound
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating

# The least share of a Poisson's variance that an estimated size adds to it.
LEAST_EXCESS = 0.01


@dataclass(frozen=True, eq=False)
class NegativeBinomial(Likelihood):
    """Over-dispersed counts: a table's counts have mean μ and variance ``μ + μ² / size``.

    For each table and column, ``size / (size + μ) ~ Beta(1 + size / mean, 1)``. As ``size`` grows, this
    becomes `Poisson` with its default prior.

    Parameters
    ----------
    size : float or array_like of shape (D,), optional
        The smaller it is, the more the counts vary. By default it is estimated from the steps between
        neighbouring rows, most of which should then share a table.
    mean : float or array_like of shape (D,), optional
        The prior mean of μ. By default, each column's mean for one unit of exposure.
    exposure : array_like, shape (N,) or (N, D), optional
        It multiplies a cell's mean and its size. It may be a population, a length of time, or a trend or
        season that all the tables share.
    """

    size: Any = None
    mean: Any = None
    exposure: Any = None

    takes = columns.COUNTS
    takes_missing_cells = True

    def __post_init__(self) -> None:
        for name in "size", "mean":
            if getattr(self, name) is not None:
                columns.check_positive(name, getattr(self, name))
        if self.exposure is not None:
            checks.positive("exposure", checks.finite_numbers("exposure", self.exposure, (1, 2)).min())

    def accepts(self, values: Floats) -> Flags:
        return columns.are_counts(values)

    def bind(self, x: Any) -> Bound:
        bound = Bound(self, x)
        if self.size is None:
            # Held-out rows must be scored with the size that the observed rows gave.
            bound.likelihood = replace(self, size=self._size(bound.x))
        return bound

    def parameters(self, x: Floats) -> Floats:
        # Each column's size, and then the first parameter of its beta prior.
        size = self._size(x)
        columns.check_digits(gammaln(1 + np.nansum(x + size)), "have counts that add up to trillions")
        if self.mean is None:
            mean = columns.centre(x / self._exposure(x))
            mean = np.where(mean > 0, mean, 1.0)
        else:
            mean = columns.per_column("mean", self.mean, x.shape[1])
        return np.concatenate((size, 1 + size / mean))

    def statistics(self, x: Floats) -> Floats:
        return np.hstack((self._exposure(x) * ~np.isnan(x), x))

    def constants(self, x: Floats) -> Floats:
        size = self._size(x) * self._exposure(x)
        return -np.nansum(betaln(size, x + 1) + np.log(size + x), axis=1)

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        d = len(statistics) // 2
        total = 0.0
        for column in range(d):
            a = parameters[d + column] + parameters[column] * statistics[column]
            b = 1 + statistics[d + column]
            total += math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b) + math.log(parameters[d + column])
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        size, a, b = _posterior(statistics, parameters)
        both = digamma(a + b)
        return np.hstack((size * (digamma(a) - both), digamma(b) - both))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        size, a, b = _posterior(seating.statistics, seating.parameters)
        low, high = betaincinv(b, a, tail), betaincinv(b, a, 1 - tail)
        odds = Fitted(b / (a - 1), low / (1 - low), high / (1 - high)).at(seating.labels)
        return Fitted(*(size * self._exposure(seating.x) * each for each in odds))

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        size, a, b = _posterior(seating.statistics, seating.parameters)
        odds = (rng.gamma(b) / rng.gamma(a))[seating.labels]
        size = size * self._exposure(seating.x)
        counts = rng.poisson(rng.gamma(size, odds)).astype(float)
        return Replicate(counts, size * odds, np.sqrt(size * odds * (1 + odds)))

    def _exposure(self, x: Floats) -> Floats:
        return columns.per_cell("exposure", 1.0 if self.exposure is None else self.exposure, x.shape)

    def _size(self, x: Floats) -> Floats:
        if self.size is not None:
            return columns.per_column("size", self.size, x.shape[1])
        return np.array([_estimated_size(*pair) for pair in zip(x.T, self._exposure(x).T, strict=True)])


def _estimated_size(counts: Floats, exposure: Floats) -> float:
    """Given the sum of two neighbours, the first is beta-binomial, and its spread tells the size."""
    seen = ~np.isnan(counts)
    counts = counts[seen]
    exposure = exposure[seen]
    total = counts[:-1] + counts[1:]
    both = exposure[:-1] + exposure[1:]
    share = exposure[:-1] / both
    surprise = (counts[:-1] - total * share) ** 2 / (share * (1 - share))
    largest = max(counts.sum() / max(exposure.sum(), 1e-300), 1.0) / LEAST_EXCESS
    telling = total > 1
    if not telling.any():
        return largest
    # The surprise has mean total · (1 + (total − 1) / (size · both + 1)).
    excess = np.sum(surprise[telling] / total[telling] - 1) / np.sum(total[telling] - 1)
    size = (1 / excess - 1) / both.mean() if excess > 0 else largest
    return float(np.clip(size, LEAST_EXCESS / both.mean(), largest))


def _posterior(statistics: Floats, parameters: Floats) -> tuple[Floats, Floats, Floats]:
    """The size, and each table's two beta parameters."""
    exposure, counts = np.hsplit(statistics, 2)
    size, prior = np.split(parameters, 2)
    return size, prior + size * exposure, 1 + counts
