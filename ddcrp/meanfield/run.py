"""Whole runs and single iterations of the variational method."""

import itertools
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ddcrp import checks
from ddcrp.arrays import Ints
from ddcrp.likelihoods.base import Likelihood
from ddcrp.meanfield.ascent import Problem
from ddcrp.meanfield.result import Approximation
from ddcrp.meanfield.starts import starts
from ddcrp.prior import Prior

# Every start runs for this many multiplications, or _LEAST_TRIAL iterations. Only the leader goes further.
_TRIAL_WORK = 100_000_000
_LEAST_TRIAL = 2
# Below this much work in a pass, threads would only take turns with the interpreter.
_THREAD_WORK = 200_000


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
    ``start``: "gibbs" (the best of ``restarts`` short Gibbs runs), "singletons", "prior", or a link vector.
    """
    problem, climbs = _begin(prior, likelihood, x, max_iter, tol, restarts, start, seed)
    trial = 1 + max(_LEAST_TRIAL, _TRIAL_WORK // problem.work)
    threads = min(len(climbs), os.cpu_count() or 1) if problem.work > _THREAD_WORK else 1
    with ThreadPoolExecutor(threads) as pool:
        tried = list(pool.map(lambda climb: deque(itertools.islice(climb, trial), maxlen=1), climbs))
    best = int(np.argmax([last[0].lower_bound for last in tried]))
    tried[best].extend(climbs[best])
    return tried[best][0]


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
    return _begin(prior, likelihood, x, max_iter, tol, 1, start, seed)[1][0]


def _begin(
    prior: Prior,
    likelihood: Likelihood,
    x: Any,
    max_iter: int,
    tol: float,
    restarts: int,
    start: Any,
    seed: Any,
) -> tuple[Problem, list[Iterator[Approximation]]]:
    max_iter, restarts = checks.count("max_iter", max_iter), checks.count("restarts", restarts)
    if checks.finite("tol", tol) < 0:
        raise ValueError(f"tol must not be negative, but is {tol}")
    draw_seed, gibbs_seed = checks.generator(seed).integers(2**63, size=2).tolist()
    problem = Problem(prior, likelihood, x)
    chosen = starts(prior, likelihood, x, start, restarts, gibbs_seed)
    return problem, [_results(problem, links, max_iter, tol, draw_seed) for links in chosen]


def _results(
    problem: Problem, start: Ints | None, max_iter: int, tol: float, seed: int
) -> Iterator[Approximation]:
    elbos: list[float] = []
    for q, elbo in itertools.islice(problem.climb(start), max_iter + 1):
        converged = bool(elbos) and abs(elbo - elbos[-1]) <= tol * abs(elbo)
        elbos.append(elbo)
        yield Approximation(problem, q, start, np.array(elbos), converged, seed)
        if converged:
            return
