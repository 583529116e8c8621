"""Documents as rows of word counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Bound, Likelihood
from ddcrp.likelihoods.memo import log_rising, rising_memos


@dataclass(frozen=True)
class Multinomial(Likelihood):
    """``x ~ Multinomial(p)`` with ``p ~ Dirichlet(concentration)``. ``x`` may be a SciPy sparse matrix."""

    concentration: float = 0.5

    def __post_init__(self) -> None:
        checks.field(self, "concentration")

    def bind(self, x: Any) -> Bound:
        return _BoundMultinomial(self, x)


def _formula(statistics: Floats, width: int, parameters: Floats) -> float:
    total = -log_rising(parameters, 1, statistics[0])
    for word in range(1, width):
        total += log_rising(parameters, 0, statistics[word])
    return total


class _BoundMultinomial(Bound):
    """The statistics of a row are its length and its counts, in a sparse matrix.

    Each word adds a term of its own to ``log m``, so kernels pass only the words that a move changes.
    """

    formula = staticmethod(_formula)

    def __init__(self, likelihood: Multinomial, x: Any) -> None:
        self.concentration = likelihood.concentration
        super().__init__(x)

    def _read(self, name: str, x: Any) -> Any:
        rows = sparse.csr_array(x if sparse.issparse(x) else super()._read(name, x), dtype=float, copy=True)
        rows.sum_duplicates()
        owners = rows.tocoo().row
        columns.check_counts(name, rows.data, owners)
        missing = np.bincount(owners[np.isnan(rows.data)], minlength=rows.shape[0])
        columns.check_whole_rows(name, missing, rows.shape[1], "Multinomial needs whole rows.")
        if rows.shape[1] < 2:
            raise ValueError(
                f"{name} must have a column for each word, and at least two. For one count, use Poisson."
            )
        return rows

    def _observed(self, rows: Any) -> Flags:
        return ~np.isnan(rows.sum(axis=1))

    def _adapt(self, rows: Any) -> None:
        bases = self.concentration, self.concentration * self.columns
        self.parameters = rising_memos(np.nansum(rows.data), *bases)

    def _encode(self, rows: Any) -> tuple[Any, Floats]:
        np.nan_to_num(rows.data, copy=False)
        rows.eliminate_zeros()
        lengths = rows.sum(axis=1)
        statistics = sparse.hstack((sparse.csr_array(lengths[:, None]), rows), format="csr")
        rows.data = gammaln(rows.data + 1)
        return statistics, gammaln(lengths + 1) - rows.sum(axis=1)

    def expected_natural(self, statistics: Floats) -> Floats:
        length = -digamma(self.concentration * self.columns + statistics[:, :1])
        return np.hstack((length, digamma(self.concentration + statistics[:, 1:])))
