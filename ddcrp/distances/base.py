"""What every distance provides."""

from abc import ABC, abstractmethod

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.pairs import Pairs, check_count

# Up to this many customers, looking at every pair is quicker than a search.
_ALWAYS_DENSE = 256
# A survey takes enough rows to fill this many cells, and at least this many rows.
_SURVEY_CELLS = 2_000_000
_SURVEY_ROWS = 48


class Distance(ABC):
    """The base of every distance. A new one sets ``n`` and defines `from_rows`.

    Attributes
    ----------
    n : int
        The number of customers, N.
    """

    n: int

    @abstractmethod
    def from_rows(self, rows: Longs) -> Floats:
        """The distances from some customers to all.

        Parameters
        ----------
        rows : (K,) array of int

        Returns
        -------
        distances : (K, N) array of float
            A fresh array, which the caller may change. It is infinite where no link can go.
        """

    def search(self, reach: float) -> Pairs:
        """Find the pairs within reach. A subclass may override this, so as not to look at every pair.

        Parameters
        ----------
        reach : float

        Returns
        -------
        Pairs
            Sparse rows of the distances under ``reach``, each row nearest first.
        """
        return Pairs.from_dense(self.n, self.from_rows, reach)

    @property
    def order(self) -> Longs:
        """The customers in an order that keeps neighbours close together."""
        return np.arange(self.n)

    def matrix(self) -> Floats:
        """All the distances, for up to 10,000 customers.

        Returns
        -------
        distances : (N, N) array of float
        """
        checks.matrix_size("the distance matrix", self.n)
        return self.from_rows(np.arange(self.n))

    def survey(self) -> Floats:
        """A sample of the distances: from every customer, or on large inputs from an even spread of them.

        Returns
        -------
        distances : (K, N) array of float
            A customer's distance to itself is given as infinite.
        """
        size = min(self.n, max(_SURVEY_ROWS, _SURVEY_CELLS // self.n))
        rows = self.order[np.linspace(0, self.n - 1, size).round().astype(int)]
        block = self.from_rows(rows)
        block[np.arange(size), rows] = np.inf
        return block

    def estimate_pairs(self, reach: float) -> float:
        """About how many pairs are within reach, judged from the `survey`.

        Parameters
        ----------
        reach : float

        Returns
        -------
        float
        """
        return self.n * float(np.mean(np.sum(self.survey() < reach, axis=1)))

    def pairs(self, reach: float = np.inf) -> Pairs:
        """The pairs within reach. If there would be too many, they are refused before they are made.

        Parameters
        ----------
        reach : float

        Returns
        -------
        Pairs
            Sparse rows of the distances under ``reach``, each row nearest first.
        """
        if self.n * self.n > checks.MAX_CELLS:
            check_count(self.estimate_pairs(reach))
        if reach == np.inf or self.n <= _ALWAYS_DENSE:
            return Pairs.from_dense(self.n, self.from_rows, reach)
        return self.search(reach)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.n} customers)"
