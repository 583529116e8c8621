"""Independent columns of categories."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import digamma

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.bound import Bound, read_rows
from ddcrp.likelihoods.memo import log_rising, rising_memos
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, beta_interval, draw_shares


@dataclass(frozen=True)
class Categorical(Likelihood):
    """Codes with no order: ``x ~ Categorical(p)``, with ``p ~ Dirichlet(concentration)``.

    Each table has its own ``p`` for each column. Its fitted values are those probabilities: with C
    categories, column ``d * C + c`` holds that of category ``c`` in column ``d``.

    Parameters
    ----------
    categories : sequence of float, optional
        The numbers that stand for the categories, in every column. By default, those in the data.
        ``pandas.factorize`` turns text into such numbers.
    concentration : float
        The prior's count of each category.
    """

    categories: Any = None
    concentration: float = 0.5

    takes = "one of the categories"
    takes_missing_cells = True

    def __post_init__(self) -> None:
        checks.field(self, "concentration")
        if self.categories is not None:
            codes = np.unique(checks.finite_numbers("categories", self.categories))
            object.__setattr__(self, "categories", tuple(codes.tolist()))

    def accepts(self, values: Floats) -> Flags:
        return np.isfinite(values) if self.categories is None else np.isin(values, self.categories)

    def bind(self, x: Any) -> Bound:
        if self.categories is not None:
            return Bound(self, x)
        rows = read_rows("x", x)
        codes = rows[~np.isnan(rows)]
        return Bound(replace(self, categories=codes if len(codes) else [0]), x)

    def parameters(self, x: Floats) -> Floats:
        # The number of categories, and two memos.
        count = len(self.categories)
        if x.size * count > checks.MAX_CELLS:
            raise ValueError(f"x has {count:,} categories, which are too many for its {x.size:,} cells")
        memos = rising_memos(len(x), self.concentration, self.concentration * count)
        return np.concatenate(([count], memos))

    def statistics(self, x: Floats) -> Floats:
        return np.equal.outer(x, self.categories).reshape(len(x), -1).astype(float)

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        count = int(parameters[0])
        memos = parameters[1:]
        total = 0.0
        for column in range(len(statistics) // count):
            n = 0.0
            for cell in range(column * count, (column + 1) * count):
                n += statistics[cell]
                total += log_rising(memos, 0, statistics[cell])
            total -= log_rising(memos, 1, n)
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        counts = self._counts(statistics)
        return (digamma(counts) - digamma(counts.sum(axis=-1, keepdims=True))).reshape(statistics.shape)

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        counts = self._counts(seating.statistics)
        others = np.maximum(counts.sum(axis=-1, keepdims=True) - counts, 1e-300)
        shape = seating.statistics.shape
        return beta_interval(counts.reshape(shape), others.reshape(shape), tail).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        codes = np.array(self.categories)
        shares = draw_shares(self._counts(seating.statistics), rng)[seating.labels]
        mean = shares @ codes
        sd = np.sqrt(np.sum(shares * (codes - mean[..., None]) ** 2, axis=-1))
        return Replicate(codes[rng.multinomial(1, shares).argmax(axis=-1)], mean, sd)

    def _counts(self, statistics: Floats) -> Floats:
        """The Dirichlet posterior's parameters, ``(K, D, C)``."""
        return self.concentration + statistics.reshape(len(statistics), -1, len(self.categories))
