"""Where a variational run begins: at given links, or at the prior, which is written None.

The ascent stays close to its start, so the default tries as many starts as it can afford.
"""

import itertools
from typing import Any

import numpy as np

import ddcrp
from ddcrp._runtime import checks
from ddcrp._runtime.threads import on_threads
from ddcrp.arrays import Ints
from ddcrp.meanfield.ascent import Ascent
from ddcrp.prior import Prior

# Each Gibbs chain warms up, and then makes enough draws to sum this many statistics, within these limits.
_WARMUP = 20
_DRAWN_STATISTICS = 50_000
_FEWEST_DRAWS = 20
_MOST_DRAWS = 150
# Of each chain's draws, at most this many are scored, and at most this many get a trial climb.
_MOST_SCORED = 50
_MOST_TRIED = 8
# What all the trials together may cost, in the units of `Ascent.cost`, and how long each may be.
_BUDGET = 80_000_000
_FEWEST_ITERATIONS = 3
_MOST_ITERATIONS = 30
_TRIAL_TOL = 1e-5
# Below this cost, threads would only take turns with the interpreter.
_THREAD_COST = 100_000


def choose_start(ascent: Ascent, x: Any, start: Any, restarts: int, seed: int) -> Ints | None:
    """The links that the ``start`` argument of `ddcrp.variational` stands for, or None for the prior."""
    if not isinstance(start, str):
        return _allowed(ascent.prior, start)
    checks.choice("start", start, ("gibbs", "singletons", "prior"), "a link vector")
    singletons = np.arange(ascent.prior.n, dtype=np.int32)
    if start == "prior":
        return None
    if start == "singletons":
        return singletons

    draws = _likeliest_draws(ascent, x, restarts, seed)
    if _FEWEST_ITERATIONS * ascent.cost > _BUDGET:
        return draws[0]
    affordable = int(np.clip(_BUDGET // (_MOST_ITERATIONS * ascent.cost), 1, _MOST_TRIED * restarts))
    starts = draws[:affordable]
    # A single restart always starts from Gibbs, so that the kinds of start can be compared.
    if restarts > 1:
        starts.append(singletons)
    return _best_after_trials(ascent, starts)


def _likeliest_draws(ascent: Ascent, x: Any, chains: int, seed: int) -> list[Ints]:
    """Links from short Gibbs runs, one for each partition, with the likeliest partition first."""
    sampler = ddcrp.Sampler(ascent.prior, ascent.likelihood, x, warmup=_WARMUP, chains=chains, seed=seed)
    sampler.advance(_WARMUP)
    draws = int(np.clip(_DRAWN_STATISTICS // ascent.statistics.size, _FEWEST_DRAWS, _MOST_DRAWS))
    batch = sampler.advance(draws)

    # Evenly spaced draws are scored, counting back from the last.
    scored = int(np.clip(_BUDGET // (20 * chains * ascent.cost), 1, _MOST_SCORED))
    step = max(1, draws // scored)
    links = batch.links[:, ::-step].reshape(-1, ascent.prior.n)
    labels = batch.labels[:, ::-step].reshape(-1, ascent.prior.n)
    distinct = {partition.tobytes(): k for k, partition in enumerate(labels)}.values()
    return [links[k].copy() for k in sorted(distinct, key=lambda k: -ascent.log_joint(labels[k]))]


def _best_after_trials(ascent: Ascent, starts: list[Ints]) -> Ints:
    """The start that reaches the highest ELBO in a short climb."""
    if len(starts) == 1:
        return starts[0]
    iterations = int(np.clip(_BUDGET // (len(starts) * ascent.cost), _FEWEST_ITERATIONS, _MOST_ITERATIONS))

    def trial(k: int) -> float:
        climb = itertools.islice(ascent.climb(starts[k], _TRIAL_TOL), iterations + 1)
        return max(iteration.elbo for iteration in climb)

    threaded = ascent.cost > _THREAD_COST
    elbos = on_threads(trial, len(starts)) if threaded else [trial(k) for k in range(len(starts))]
    return starts[int(np.argmax(elbos))]


def _allowed(prior: Prior, start: Any) -> Ints:
    links = checks.links("start", start, prior.n)
    allowed = (links == np.arange(prior.n)) | (prior.store.log_of_links(links) > -np.inf)
    checks.every("start", links, allowed, "links that the prior allows")
    return links.astype(np.int32)
