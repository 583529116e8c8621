"""Word counts in the fewest columns that give the same ascent."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from ddcrp.arrays import Floats, Longs


class Words:
    """Stands in for a bound `Multinomial`, whose statistics are each row's length and then its counts.

    A word that never occurs adds nothing. Words with the same count in every row, as most rare ones have,
    always keep equal statistics, so one column holds their sum.
    """

    def __init__(self, statistics: sparse.csr_array, concentration: float) -> None:
        counts = statistics[:, 1:].tocsc()
        words, copies = _distinct_columns(counts)
        # Column 0 is the length, whose term in log m has the opposite sign, and the whole concentration.
        self._copies = np.append(1.0, copies)
        self._bases = concentration * np.append(counts.shape[1], np.ones(len(words)))
        self._signs = np.append(-1.0, np.ones(len(words)))
        self.statistics = statistics[:, np.append(0, words + 1)] @ sparse.diags_array(self._copies)

    def log_marginal(self, statistics: Floats) -> Floats:
        rises = self._of_posterior(gammaln, statistics) - gammaln(self._bases)
        return np.einsum("ks,s->k", rises, self._signs * self._copies)

    def expected_natural(self, statistics: Floats) -> Floats:
        return self._signs * self._of_posterior(digamma, statistics)

    def _of_posterior(self, function: Callable[[Floats], Floats], statistics: Floats) -> Floats:
        """``function(base + count)``, worked out only where the count changes the sum."""
        posterior = self._bases + statistics / self._copies
        values = np.tile(function(self._bases), (len(posterior), 1))
        changed = posterior != self._bases
        values[changed] = function(posterior[changed])
        return values


def _distinct_columns(counts: sparse.csc_array) -> tuple[Longs, Longs]:
    """One of each set of equal columns that are not all zero, and the size of each set."""
    sets: dict[bytes, list[int]] = {}
    for word in np.flatnonzero(np.diff(counts.indptr)).tolist():
        cells = slice(*counts.indptr[word : word + 2])
        sets.setdefault(counts.indices[cells].tobytes() + counts.data[cells].tobytes(), []).append(word)
    words, copies = np.array([(same[0], len(same)) for same in sets.values()], np.int64).reshape(-1, 2).T
    return words, copies
