"""Documents as rows of word counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.bound import Bound, read_rows
from ddcrp.likelihoods.memo import log_rising, rising_memos
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, beta_interval, draw_shares


@dataclass(frozen=True)
class Multinomial(Likelihood):
    """Word counts: ``x ~ Multinomial(p)``, with ``p ~ Dirichlet(concentration)`` for each table.

    The data have a column for each word, and may be a SciPy sparse matrix.

    Parameters
    ----------
    concentration : float
        The prior's count of each word.
    """

    concentration: float = 0.5

    takes = columns.COUNTS

    def __post_init__(self) -> None:
        checks.field(self, "concentration")

    def accepts(self, values: Floats) -> Flags:
        return columns.are_counts(values)

    def bind(self, x: Any) -> Bound:
        return SparseBound(self, x)

    def parameters(self, x: Any) -> Floats:
        if x.shape[1] < 2:
            raise ValueError("x must have a column for each word, and at least two. For one, use Poisson.")
        return rising_memos(np.nansum(x.data), self.concentration, self.concentration * x.shape[1])

    def statistics(self, x: Any) -> Any:
        # The row's length, and then its counts.
        lengths = sparse.csr_array(x.sum(axis=1)[:, None])
        return sparse.hstack((lengths, x), format="csr")

    def constants(self, x: Any) -> Floats:
        log_factorials = sparse.csr_array((gammaln(x.data + 1), x.indices, x.indptr), x.shape)
        return gammaln(x.sum(axis=1) + 1) - log_factorials.sum(axis=1)

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        # Each word adds a term of its own, so kernels pass only the words that a move changes.
        total = -log_rising(parameters, 1, statistics[0])
        for word in range(1, len(statistics)):
            total += log_rising(parameters, 0, statistics[word])
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        words = statistics.shape[1] - 1
        length = -digamma(self.concentration * words + statistics[:, :1])
        return np.hstack((length, digamma(self.concentration + statistics[:, 1:])))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        # Each word's probability at the row's table.
        counts = self.concentration + seating.statistics[:, 1:]
        return beta_interval(counts, counts.sum(axis=1, keepdims=True) - counts, tail).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        # Each new row is as long as the real one.
        p = draw_shares(self.concentration + seating.statistics[:, 1:], rng)[seating.labels]
        lengths = seating.x.sum(axis=1)
        mean = lengths[:, None] * p
        return Replicate(rng.multinomial(lengths.astype(int), p).astype(float), mean, np.sqrt(mean * (1 - p)))


class SparseBound(Bound):
    """Keeps the data and their statistics as sparse matrices."""

    def _read(self, name: str, x: Any) -> Any:
        rows = sparse.csr_array(x if sparse.issparse(x) else read_rows(name, x), dtype=float, copy=True)
        rows.sum_duplicates()
        owners = rows.tocoo().row
        missing = np.isnan(rows.data)
        checks.every(name, rows.data, missing | self.likelihood.accepts(rows.data), columns.COUNTS, owners)
        self._check_whole_rows(name, np.bincount(owners[missing], minlength=rows.shape[0]), rows.shape[1])
        return rows

    def _observed(self, rows: Any) -> Flags:
        return ~np.isnan(rows.sum(axis=1))

    def _encode(self, rows: Any) -> tuple[Any, Floats]:
        np.nan_to_num(rows.data, copy=False)
        rows.eliminate_zeros()
        return self.likelihood.statistics(rows), self.likelihood.constants(rows)
