"""Distance in a network."""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.distances.base import Distance
from ddcrp.pairs import Pairs, check_count


class Graph(Distance):
    """The fewest hops along a network's edges. It is infinite where there is no path.

    Parameters
    ----------
    edges : (E, 2) array_like of int
        The row numbers of each edge's source and target.
    n : int
        The number of customers.
    directed : bool
        Whether an edge can be followed only from its source.

    Examples
    --------
    >>> from ddcrp import distances
    >>> distances.Graph([(0, 1), (1, 2)], n=4).matrix()[0].tolist()
    [0.0, 1.0, 2.0, inf]
    """

    def __init__(self, edges: Any, n: int, directed: bool = False) -> None:
        self.n = checks.count("n", n)
        self.directed = checks.flag("directed", directed)
        edges = list(edges) if isinstance(edges, Iterator | Set) else edges
        if hasattr(edges, "__len__") and len(edges) == 0:
            self.edges = np.empty((0, 2), dtype=np.int64)
        else:
            self.edges = checks.row_numbers("edges", edges, n, (2,))
        if self.edges.shape[1] != 2:
            raise ValueError(f"edges must be (source, target) pairs, but has shape {self.edges.shape}")
        step = sparse.csr_array((np.ones(len(self.edges), dtype=bool), tuple(self.edges.T)), shape=(n, n))
        self._step = step if directed else step + step.T

    @property
    def order(self) -> Longs:
        return csgraph.reverse_cuthill_mckee(self._step).astype(np.int64)

    def from_rows(self, rows: Longs) -> Floats:
        return csgraph.dijkstra(self._step, indices=rows, unweighted=True)

    def pairs(self, reach: float = np.inf) -> Pairs:
        # Small components have few pairs at any reach, and a search does not visit the rest.
        if reach == np.inf and self.n * self.n > checks.MAX_CELLS:
            reach = self.n
        return super().pairs(reach)

    def search(self, reach: float) -> Pairs:
        # A breadth-first search from every customer at once. Ring k holds the pairs that are k hops apart.
        seen = frontier = sparse.eye_array(self.n, dtype=bool, format="csr")
        rings = [frontier.nonzero()]
        while len(rings) < reach and frontier.nnz:
            frontier = (frontier @ self._step) > seen
            seen = seen + frontier
            check_count(seen.nnz - self.n)
            rings.append(frontier.nonzero())
        hops = np.repeat(np.arange(len(rings), dtype=float), [len(rows) for rows, _ in rings])
        rows, columns = np.concatenate(rings, axis=1)
        return Pairs.from_triples(self.n, rows, columns, hops)
