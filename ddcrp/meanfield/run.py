"""Whole runs and single iterations of the variational method."""

import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Ints
from ddcrp.likelihoods.base import Likelihood
from ddcrp.meanfield.ascent import Ascent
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

    It climbs the ELBO, a lower bound on the log evidence, to a local optimum that depends on the start.
    `ddcrp.textbook.variational_update` states one iteration plainly.

    Parameters
    ----------
    prior : Prior
        It must be sequential.
    likelihood : Likelihood
    x : (N,) or (N, D) array_like
        The data. A row of NaN is a customer whose value was not seen.
    max_iter : int
        The most iterations to make.
    tol : float
        Stop when an iteration changes the ELBO by less than this share of its size.
    restarts : int
        How many short Gibbs chains supply starts.
    start : "gibbs", "singletons", "prior" or (N,) array_like of links
        "gibbs" tries the likeliest draws of those chains, and keeps the one that climbs highest. With more
        than one chain, it also tries singletons.
    seed : int or numpy.random.Generator, optional

    Returns
    -------
    Approximation

    Examples
    --------
    >>> import ddcrp
    >>> prior = ddcrp.Prior(ddcrp.distances.Time(range(6)), ddcrp.decays.Exponential(2), alpha=0.1)
    >>> x = [0.1, -0.2, 0.0, 5.1, 4.8, 5.0]
    >>> fit = ddcrp.variational(prior, ddcrp.likelihoods.Gaussian(), x, seed=0)
    >>> fit.point_estimate().tolist()
    [0, 0, 0, 1, 1, 1]
    >>> fit.lower_bound <= ddcrp.exact(prior, ddcrp.likelihoods.Gaussian(), x).log_evidence
    True
    """
    results = _begin(prior, likelihood, x, max_iter, tol, restarts, start, seed)
    return deque(results, maxlen=1).pop()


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
    """Run the variational method one iteration at a time.

    Parameters
    ----------
    prior, likelihood, x, max_iter, tol, start, seed
        As for `variational`. To replay a run, pass its ``.start``.

    Yields
    ------
    Approximation
        The start, and then the result after each iteration. Each stays valid as the run goes on. The last is
        what `variational` gives with ``restarts=1``.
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
    """Check the arguments and choose the start now, so that a mistake is refused before the first step."""
    max_iter = checks.count("max_iter", max_iter)
    restarts = checks.count("restarts", restarts)
    if checks.finite("tol", tol) < 0:
        raise ValueError(f"tol must not be negative, but is {tol}")
    summary_seed, gibbs_seed = checks.generator(seed).integers(2**63, size=2).tolist()
    ascent = Ascent(prior, likelihood, x)
    links = choose_start(ascent, x, start, restarts, gibbs_seed)
    return _results(ascent, links, max_iter, tol, summary_seed)


def _results(
    ascent: Ascent, start: Ints | None, max_iter: int, tol: float, seed: int
) -> Iterator[Approximation]:
    elbos: list[float] = []
    for q, elbo, converged in itertools.islice(ascent.climb(start, tol), max_iter + 1):
        elbos.append(elbo)
        yield Approximation(ascent, q, start, np.array(elbos), converged, seed)
