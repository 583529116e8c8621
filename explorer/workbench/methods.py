"""The three methods, each as a stream of `Progress`."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import ddcrp
from ddcrp import laws, partitions, summaries
from explorer.runs import Visit
from explorer.workbench.limits import MOST_ROWS_FOR_WHOLE_FITS, check_rows, sweeps_for
from explorer.workbench.progress import Frame, Progress, conclude, next_frame
from explorer.workbench.study import Study

_STEPS_A_ROUND = 50
_ROUNDS = 4
_PRIOR_FRAMES = 12
_MOST_ITERATIONS = 100


def run(study: Study, method: str, seed: int, visit: Visit) -> Progress:
    """The run so far, which has no frames until the first step is done."""
    stream = {"prior": _prior, "gibbs": _gibbs, "variational": _variational}[method]
    steps = _STEPS_A_ROUND + 1 if method == "gibbs" else _MOST_ITERATIONS + 3
    limit = steps * _ROUNDS if method == "gibbs" else steps
    key = (study.key, method, seed)
    items = visit.stream("run", key, lambda: stream(study, seed), steps=steps, limit=limit, keep_all=False)
    return items[-1] if items else Progress(study.model)


def _prior(study: Study, seed: int) -> Iterator[Progress]:
    prior, size = study.model.prior, sweeps_for(study.model, 500)
    draws = prior.sample(size, seed)
    frames: tuple[Frame, ...] = ()
    for k in range(_PRIOR_FRAMES):
        frames += (next_frame(study, frames, k + 1, draws.links[k], draws.labels[k]),)
    known = prior.sequential and prior.n <= MOST_ROWS_FOR_WHOLE_FITS
    law = laws.table_count(prior) if known else None
    progress = Progress(study.model, frames, traces={"n_tables": draws.n_tables[None]}, law=law)
    yield progress
    labels = summaries.point_estimate(draws.labels)
    verdict = f"These are {size} independent draws of the prior, which has not seen the values.", None
    call = f"draws = model.prior.sample({size}, seed={seed}).labels\n"
    call += "labels = ddcrp.summaries.point_estimate(draws)\n"
    call += "confidence = ddcrp.summaries.confidence(draws, labels)"
    estimate = labels, summaries.confidence(draws.labels, labels)
    yield replace(progress, outcome=conclude(study, frames[0], draws.labels, estimate, verdict, call))


_READ_FIT = "\nlabels, confidence = fit.point_estimate(), fit.confidence()"


def _gibbs(study: Study, seed: int) -> Iterator[Progress]:
    model, sweeps = study.model, sweeps_for(study.model)
    warmup = sweeps // 3
    sampler = ddcrp.Sampler(
        model.prior, model.likelihood, model.x, warmup=warmup, seed=seed, **model.learning
    )
    start = sampler.start[0]
    frames: tuple[Frame, ...] = (next_frame(study, (), 0, start, partitions.tables(start)),)
    names = ["log_joint", "n_tables", "alpha", "decay_parameter"]
    traces = dict.fromkeys(names, np.empty((len(sampler.start), 0)))
    for finished in itertools.count():
        for size in _batches(sweeps, slow_start=not finished):
            batch = sampler.advance(size)
            frames += (next_frame(study, frames, sampler.done, batch.links[0, -1], batch.labels[0, -1]),)
            traces = {name: np.hstack([trace, getattr(batch, name)]) for name, trace in traces.items()}
            progress = Progress(model, frames, np.arange(sampler.done) + 1, traces, warmup)
            yield progress
        fit = sampler.result()
        call = f"fit = model.gibbs(draws={sampler.done - warmup}, warmup={warmup}, seed={seed}){_READ_FIT}"
        estimate, verdict = (fit.point_estimate(), fit.confidence()), (fit.verdict, fit.converged)
        yield replace(progress, outcome=conclude(study, frames[-1], fit.labels, estimate, verdict, call))


def _batches(sweeps: int, slow_start: bool) -> list[int]:
    """Sweeps between frames. Most of what there is to see happens in the first few, so those come singly."""
    shares = np.linspace(0, 1, _STEPS_A_ROUND + 1) ** (4 if slow_start else 1)
    return (1 + np.diff(np.floor(shares * (sweeps - _STEPS_A_ROUND)))).astype(int).tolist()


def _variational(study: Study, seed: int) -> Iterator[Progress]:
    check_rows("The variational method", study.model.prior.n)
    model = study.model.for_variational(seed)
    problem = model.prior, model.likelihood, model.x
    yield Progress(model)
    fit = ddcrp.variational(*problem, max_iter=_MOST_ITERATIONS, seed=seed)
    frames: tuple[Frame, ...] = ()
    elbo = np.array([[fit.initial_elbo, *fit.elbo]])
    for k, q in enumerate(ddcrp.variational_steps(*problem, max_iter=_MOST_ITERATIONS, start=fit.start)):
        links, chances = q.likeliest_links()
        frames += (next_frame(study, frames, k, links, partitions.tables(links), chances),)
        progress = Progress(model, frames, np.arange(elbo.size), {"elbo": elbo})
        yield progress
    state = "has stopped rising" if fit.converged else f"is still rising after {_MOST_ITERATIONS} iterations"
    verdict = (
        f"The ELBO {state}. This is a local optimum, and often too sure: check it with Gibbs.",
        fit.converged,
    )
    call = f"model = model.for_variational(seed={seed})\nfit = ddcrp.variational("
    call += f"model.prior, model.likelihood, model.x, max_iter={_MOST_ITERATIONS}, seed={seed}){_READ_FIT}"
    draws = fit.sample(sweeps_for(model, 1000), seed).labels
    estimate = fit.point_estimate(), fit.confidence()
    yield replace(progress, outcome=conclude(study, frames[-1], draws, estimate, verdict, call))
