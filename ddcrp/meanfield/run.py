"""Whole runs and single iterations of the variational method."""

import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Ints
from ddcrp.likelihoods.base import Likelihood
from ddcrp.meanfield.ascent import Problem
from ddcrp.meanfield.result import Approximation
from ddcrp.meanfield.starts import choose_start
from ddcrp.prior import Prior


def variational(
    prior: Prior,
    likelihood: Likelihood,
    x: Any,
    *,
    max_iter: int = 200,
    tol: float = 1e-6,
    restarts: int = 4,
    start: Any = "gibbs",
    seed: Any = None,
) -> Approximation:
    """Approximate the posterior of a sequential prior by independent links.

    It stops when the ELBO changes by less than ``tol`` of its size, at a local optimum that depends on
    ``start``: "singletons", "prior", a link vector, or "gibbs", which takes the best of many draws from
    ``restarts`` short Gibbs runs and, if there are several runs, of singletons.
    """
    return deque(_begin(prior, likelihood, x, max_iter, tol, restarts, start, seed), maxlen=1)[0]


def variational_steps(
    prior: Prior,
    likelihood: Likelihood,
    x: Any,
    *,
    max_iter: int = 200,
    tol: float = 1e-6,
    start: Any = "gibbs",
    seed: Any = None,
) -> Iterator[Approximation]:
    """The start, and then the result so far after each iteration. Each stays valid as the run goes on.

    The last is what `variational` gives with ``restarts=1``. To replay a run, pass its ``.start``.
    """
    return _begin(prior, likelihood, x, max_iter, tol, 1, start, seed)


def _begin(
    prior: Prior,
    likelihood: Likelihood,
    x: Any,
    max_iter: int,
    tol: float,
    restarts: int,
    start: Any,
    seed: Any,
) -> Iterator[Approximation]:
    max_iter, restarts = checks.count("max_iter", max_iter), checks.count("restarts", restarts)
    if checks.finite("tol", tol) < 0:
        raise ValueError(f"tol must not be negative, but is {tol}")
    draw_seed, gibbs_seed = checks.generator(seed).integers(2**63, size=2).tolist()
    problem = Problem(prior, likelihood, x)
    return _results(problem, choose_start(problem, x, start, restarts, gibbs_seed), max_iter, tol, draw_seed)


def _results(
    problem: Problem, start: Ints | None, max_iter: int, tol: float, seed: int
) -> Iterator[Approximation]:
    elbos: list[float] = []
    for q, elbo, converged in itertools.islice(problem.climb(start, tol), max_iter + 1):
        elbos.append(elbo)
        yield Approximation(problem, q, start, np.array(elbos), converged, seed)
