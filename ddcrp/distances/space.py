"""Distance in the plane, in any number of dimensions, and on the globe."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.distances.base import Distance
from ddcrp.distances.graph import Graph
from ddcrp.pairs import Pairs, check_count

EARTH_RADIUS_KM = 6371.0088
_SHAKE = 1e-10


class _Points(Distance):
    """A distance that grows with the straight line between points, so that a k-d tree finds neighbours."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.n = len(points)

    @abstractmethod
    def _from_line(self, line: Floats) -> Floats:
        """The distances for these lengths of the straight line."""

    @abstractmethod
    def _to_line(self, distance: float) -> float:
        """The length of the straight line for this distance."""

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.points)

    @property
    def order(self) -> Longs:
        return self._tree.indices

    def from_rows(self, rows: Longs) -> Floats:
        from scipy.spatial.distance import cdist

        return self._from_line(cdist(self.points[rows], self.points))

    def nearest(self, count: int) -> Graph:
        """Join each place to its nearest others, so that sparse and crowded areas have as many neighbours.

        Parameters
        ----------
        count : int
            How many others each is joined to. It also gains those that are joined to it.

        Returns
        -------
        Graph
            One hop on it is ``Window(2)``.
        """
        from scipy.spatial import KDTree

        count = min(checks.count("count", count), self.n - 1)
        # Without a tiny, fixed shake, all the rows at one place would pick the same few of them.
        spread = np.ptp(self.points, axis=0).max() or 1.0
        points = (self.points - self.points.mean(axis=0)) / spread
        points += _SHAKE * np.random.default_rng(0).normal(size=points.shape)
        _, found = KDTree(points).query(points, k=np.arange(1, count + 2))
        # Each place's nearest is itself.
        return Graph(np.column_stack((np.repeat(np.arange(self.n), count), found[:, 1:].ravel())), self.n)

    def search(self, reach: float) -> Pairs:
        radius = self._to_line(reach) * (1 + 1e-9)
        check_count(self._tree.count_neighbors(self._tree, radius) - self.n)
        near = self._tree.sparse_distance_matrix(self._tree, radius, output_type="ndarray")
        distances = self._from_line(near["v"])
        return Pairs.from_triples(
            self.n, near["i"], near["j"], np.where(distances < reach, distances, np.inf)
        )


class Euclidean(_Points):
    """The straight line between points.

    Parameters
    ----------
    points : (N,) or (N, D) array_like

    Examples
    --------
    >>> from ddcrp import distances
    >>> distances.Euclidean([[0, 0], [3, 4]]).matrix().tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """

    def __init__(self, points: Any) -> None:
        array = checks.finite_numbers("points", points, (1, 2))
        # Squares of huge or tiny numbers leave the range of a float. Dividing by a power of two is exact.
        self._unit = 2.0 ** (256 * int(np.frexp(np.abs(array).max())[1] / 257))
        super().__init__(array.reshape(len(array), -1) / self._unit)

    def _from_line(self, line: Floats) -> Floats:
        return line * self._unit

    def _to_line(self, distance: float) -> float:
        return distance / self._unit


class Haversine(_Points):
    """The great circle between places on the Earth, in km.

    Parameters
    ----------
    latitude, longitude : (N,) array_like
        In degrees.
    """

    def __init__(self, latitude: Any, longitude: Any) -> None:
        north = checks.finite_numbers("latitude", latitude)
        east = checks.finite_numbers("longitude", longitude)
        checks.one_each("longitude", len(east), len(north))
        checks.every("latitude", north, np.abs(north) <= 90, "from -90 to 90 degrees")
        checks.every("longitude", east, np.abs(east) <= 360, "from -360 to 360 degrees")
        north, east = np.radians(north), np.radians(east)
        ring = np.cos(north)
        super().__init__(np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)]))

    def _from_line(self, line: Floats) -> Floats:
        return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(line / 2, 1.0))

    def _to_line(self, distance: float) -> float:
        return 2 * np.sin(min(distance / EARTH_RADIUS_KM, np.pi) / 2)
