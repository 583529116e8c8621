"""Where a variational run begins: at certain links, or at the prior (None).

The ascent stays close to its start, so the default tries as many starts as it can afford.
"""

import itertools
from typing import Any

import numpy as np

import ddcrp
from ddcrp._runtime import checks
from ddcrp._runtime.threads import on_threads
from ddcrp.arrays import Ints
from ddcrp.meanfield.ascent import Problem
from ddcrp.prior import Prior

_WARMUP = 20
# Each chain's draws: as many as make this many statistics, within these limits.
_DRAWN_STATISTICS, _DRAWS = 50_000, (20, 150)
_MOST_SCORED, _MOST_TRIED = 50, 8
# All the trials together, in units of `Problem.cost`, and the limits on the iterations of each.
_BUDGET, _TRIAL = 80_000_000, (3, 30)
_TRIAL_TOL = 1e-5
# Below this cost, threads would only take turns with the interpreter.
_THREAD_COST = 100_000


def choose_start(problem: Problem, x: Any, start: Any, restarts: int, seed: int) -> Ints | None:
    singletons = np.arange(problem.prior.n, dtype=np.int32)
    if not isinstance(start, str):
        return _allowed(problem.prior, start)
    if checks.choice("start", start, ("gibbs", "singletons", "prior"), "a link vector") != "gibbs":
        return None if start == "prior" else singletons
    draws = _likeliest_draws(problem, x, restarts, seed)
    if _TRIAL[0] * problem.cost > _BUDGET:
        return draws[0]
    room = int(np.clip(_BUDGET // (_TRIAL[1] * problem.cost), 1, _MOST_TRIED * restarts))
    # One restart always starts from Gibbs, so that the kinds of start can be compared.
    return _best_after_trials(problem, draws[:room] + [singletons] * (restarts > 1))


def _likeliest_draws(problem: Problem, x: Any, chains: int, seed: int) -> list[Ints]:
    """Links from short Gibbs runs, one for each partition, the likeliest partition first."""
    sampler = ddcrp.Sampler(problem.prior, problem.likelihood, x, warmup=_WARMUP, chains=chains, seed=seed)
    sampler.advance(_WARMUP)
    draws = int(np.clip(_DRAWN_STATISTICS // problem.statistics.size, *_DRAWS))
    batch = sampler.advance(draws)
    scored = int(np.clip(_BUDGET // (20 * chains * problem.cost), 1, _MOST_SCORED))
    spread = np.s_[:, :: -max(1, draws // scored)]
    links, labels = (each[spread].reshape(-1, problem.prior.n) for each in (batch.links, batch.labels))
    distinct = {row.tobytes(): k for k, row in enumerate(labels)}.values()
    return [links[k].copy() for k in sorted(distinct, key=lambda k: -problem.log_joint(labels[k]))]


def _best_after_trials(problem: Problem, starts: list[Ints]) -> Ints:
    if len(starts) == 1:
        return starts[0]
    iterations = int(np.clip(_BUDGET // (len(starts) * problem.cost), *_TRIAL))

    def trial(k: int) -> float:
        climb = itertools.islice(problem.climb(starts[k], _TRIAL_TOL), iterations + 1)
        return max(step.elbo for step in climb)

    threaded = problem.cost > _THREAD_COST
    elbos = on_threads(trial, len(starts)) if threaded else [trial(k) for k in range(len(starts))]
    return starts[int(np.argmax(elbos))]


def _allowed(prior: Prior, start: Any) -> Ints:
    links = checks.links("start", start, prior.n)
    allowed = (links == np.arange(prior.n)) | (prior.store.log_of_links(links) > -np.inf)
    checks.every("start", links, allowed, "links that the prior allows")
    return links.astype(np.int32)
