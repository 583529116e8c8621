"""Distances that the caller has worked out."""

from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.distances.base import Distance

# Cosine distances between equal vectors come out as ±1e-16, or ±1e-7 in single precision.
_ROUNDING = 1e-6


class Precomputed(Distance):
    """Distances that you have worked out yourself.

    Parameters
    ----------
    matrix : (N, N) array_like
        ``matrix[i, j]`` is the distance from ``i`` to ``j``. It may be asymmetric, and infinite where no link
        can go. The diagonal is not read.
    """

    def __init__(self, matrix: Any) -> None:
        self._matrix = checks.numbers("matrix", matrix, (2,))
        checks.square("matrix", self._matrix.shape)
        np.fill_diagonal(self._matrix, 0.0)
        largest = np.max(self._matrix, where=np.isfinite(self._matrix), initial=0.0)
        checks.every("matrix", self._matrix, self._matrix >= -_ROUNDING * min(largest, 2), "zero or more")
        np.maximum(self._matrix, 0.0, out=self._matrix)
        self.n = len(self._matrix)

    def from_rows(self, rows: Longs) -> Floats:
        return self._matrix[rows]
