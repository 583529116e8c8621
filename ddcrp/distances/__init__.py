"""Distances between customers. ``d_ij`` runs from ``i`` to ``j``, and is infinite where no link can go."""

from ddcrp.distances.base import Distance
from ddcrp.distances.graph import Graph
from ddcrp.distances.precomputed import Precomputed
from ddcrp.distances.space import Euclidean, Haversine
from ddcrp.distances.time import Time

__all__ = ["Distance", "Euclidean", "Graph", "Haversine", "Precomputed", "Time"]
