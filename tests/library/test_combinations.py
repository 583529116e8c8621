"""Every distance with every decay and likelihood: the three methods must tell one story."""

import pickle

import numpy as np
import pytest

import ddcrp
from ddcrp.decays import Constant, Exponential, Logistic, Window
from ddcrp.distances import Euclidean, Graph, Haversine, Precomputed, Time
from tests.library.families import every_family, hiding

TIMES = np.array([3.0, 0.0, 1.5, 4.0, 1.5])
EDGES = [(0, 2), (2, 1), (3, 0), (3, 2)]
DISTANCES = {
    "time": Time(TIMES),
    "two-way time": Time(TIMES, sequential=False),
    "plane": Euclidean(np.column_stack([TIMES, [0, 1, 0, 1, 0]])),
    "globe": Haversine(TIMES / 100, [179.995, -179.995, 180, 180, -180]),
    "graph": Graph(EDGES, 5),
    "directed graph": Graph(EDGES, 5, directed=True),
    "matrix": Precomputed(np.where(np.eye(5, k=1), np.inf, np.add.outer(TIMES, TIMES[::-1] / 2))),
}
DRAWS = 1000
# Five standard errors of a share, if four chains are worth one chain's independent draws.
TOLERANCE = 5 * 0.5 / np.sqrt(DRAWS)


@pytest.mark.slow
@every_family
@pytest.mark.parametrize("distance", DISTANCES)
def test_the_methods_agree(likelihood, x, reference, distance):
    x = hiding(x, 2)
    for decay in (Constant(), Window(2), Exponential(2), Logistic(2), np.sqrt):
        prior = pickle.loads(pickle.dumps(ddcrp.Prior(DISTANCES[distance], decay, 0.7)))
        exact = ddcrp.exact(prior, likelihood, x)
        fit = ddcrp.gibbs(prior, likelihood, x, draws=DRAWS, warmup=20, seed=0)
        assert np.abs(fit.coclustering() - exact.coclustering()).max() < TOLERANCE
        if prior.sequential:
            bound = ddcrp.variational(prior, likelihood, x, restarts=1, seed=0)
            assert bound.initial_elbo - 1e-9 <= bound.lower_bound <= exact.log_evidence + 1e-9
