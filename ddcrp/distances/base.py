"""What every distance provides."""

from abc import ABC, abstractmethod

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.pairs import Pairs, check_count

_ALWAYS_DENSE = 256
_SURVEY_CELLS = 2_000_000
_SURVEY_ROWS = 48


class Distance(ABC):
    n: int

    @abstractmethod
    def from_rows(self, rows: Longs) -> Floats:
        """The distances from these customers to all, as a fresh ``(len(rows), N)`` array."""

    def search(self, reach: float) -> Pairs:
        """The pairs closer than ``reach``. A subclass finds them without looking at every pair."""
        return Pairs.from_dense(self.n, self.from_rows, reach)

    @property
    def order(self) -> Longs:
        """The customers in an order that keeps neighbours close together."""
        return np.arange(self.n)

    def matrix(self) -> Floats:
        """All distances, ``(N, N)``."""
        checks.matrix_size("the distance matrix", self.n)
        return self.from_rows(np.arange(self.n))

    def survey(self) -> Floats:
        """Distances to the others from every customer or, on large inputs, from an even spread of them."""
        size = min(self.n, max(_SURVEY_ROWS, _SURVEY_CELLS // self.n))
        rows = self.order[np.linspace(0, self.n - 1, size).round().astype(int)]
        block = self.from_rows(rows)
        block[np.arange(size), rows] = np.inf
        return block

    def estimate_pairs(self, reach: float) -> float:
        """About how many pairs have ``d < reach``, without finding them."""
        return self.n * float(np.mean(np.sum(self.survey() < reach, axis=1)))

    def pairs(self, reach: float = np.inf) -> Pairs:
        """The pairs with ``d < reach``, each row nearest first. Too many are refused before they are made."""
        if self.n * self.n > checks.MAX_CELLS:
            check_count(self.estimate_pairs(reach))
        if reach == np.inf or self.n <= _ALWAYS_DENSE:
            return Pairs.from_dense(self.n, self.from_rows, reach)
        return self.search(reach)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.n} customers)"
