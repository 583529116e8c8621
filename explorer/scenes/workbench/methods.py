"""The three methods, each as a stream of `Progress`."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import ddcrp
from ddcrp import laws, partitions, summaries
from explorer.scenes.workbench.limits import (
    MOST_ROWS_FOR_WHOLE_FITS,
    check_rows,
    megabytes_to_fit,
    sweeps_for,
)
from explorer.scenes.workbench.progress import Frame, Outcome, Progress, conclude, next_frame
from explorer.scenes.workbench.study import Study
from explorer.session.visit import Visit

_STEPS_A_ROUND = 50
_ROUNDS = 4
_PRIOR_FRAMES = 12
_MOST_ITERATIONS = 100
_BYTES_A_SOFT_LINK = 36


def run(study: Study, method: str, seed: int, visit: Visit) -> Progress:
    """The run so far, which has no frames until the first step is done."""
    if method == "variational":
        check_rows("The variational method", study.model.prior.n)
    steps = _STEPS_A_ROUND + 1 if method == "gibbs" else _MOST_ITERATIONS + 3
    limit = steps * _ROUNDS if method == "gibbs" else steps
    key = (study.key, method, seed)
    items = visit.stream(
        "run",
        key,
        lambda: STREAMS[method](study, seed),
        steps=steps,
        limit=limit,
        keep_all=False,
        megabytes=megabytes(study, method),
    )
    return items[-1] if items else Progress()


def megabytes(study: Study, method: str) -> float:
    """About the most that the run holds at once, if it is continued as far as it can be."""
    sweeps = sweeps_for(study.model, study.pairs) * (_ROUNDS if method == "gibbs" else 1)
    soft_links = _BYTES_A_SOFT_LINK * study.pairs / 1e6 if method == "variational" else 0
    return megabytes_to_fit(study.model, study.pairs, sweeps) + soft_links


def _prior(study: Study, seed: int) -> Iterator[Progress]:
    prior = study.make_prior()
    size = sweeps_for(study.model, study.pairs, 500)
    draws = prior.sample(size, seed)
    frames: tuple[Frame, ...] = ()
    for k in range(_PRIOR_FRAMES):
        frames += (next_frame(study, frames, k + 1, draws.links[k], draws.labels[k]),)
    known = prior.sequential and prior.n <= MOST_ROWS_FOR_WHOLE_FITS
    law = laws.table_count(prior) if known else None
    progress = Progress(frames=frames, traces={"n_tables": draws.n_tables[None]}, law=law)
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
    model = study.model_to_fit()
    sweeps = sweeps_for(study.model, study.pairs)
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
            progress = Progress(
                model.prior.alpha, model.prior.decay, frames, np.arange(sampler.done) + 1, traces, warmup
            )
            yield progress
        call = f"fit = model.gibbs(draws={sampler.done - warmup}, warmup={warmup}, seed={seed}){_READ_FIT}"
        yield replace(progress, outcome=_gibbs_outcome(study, frames[-1], sampler.result(), call))


def _gibbs_outcome(study: Study, last: Frame, fit: ddcrp.Fit, call: str) -> Outcome:
    estimate = fit.point_estimate(), fit.confidence()
    return conclude(study, last, fit.labels, estimate, (fit.verdict, fit.converged), call)


def _batches(sweeps: int, slow_start: bool) -> list[int]:
    """Sweeps between frames. Most of what there is to see happens in the first few, so those come singly."""
    shares = np.linspace(0, 1, _STEPS_A_ROUND + 1) ** (4 if slow_start else 1)
    return (1 + np.diff(np.floor(shares * (sweeps - _STEPS_A_ROUND)))).astype(int).tolist()


def _variational(study: Study, seed: int) -> Iterator[Progress]:
    model = study.model_to_fit().for_variational(seed)
    alpha = model.prior.alpha
    decay = model.prior.decay
    arguments = model.prior, model.likelihood, model.x
    yield Progress()
    fit = ddcrp.variational(*arguments, max_iter=_MOST_ITERATIONS, seed=seed)
    frames: tuple[Frame, ...] = ()
    elbo = np.array([[fit.initial_elbo, *fit.elbo]])
    for k, q in enumerate(ddcrp.variational_steps(*arguments, max_iter=_MOST_ITERATIONS, start=fit.start)):
        links, chances = q.likeliest_links()
        frames += (next_frame(study, frames, k, links, partitions.tables(links), chances),)
        progress = Progress(alpha, decay, frames, np.arange(elbo.size), {"elbo": elbo})
        yield progress
    state = "has stopped rising" if fit.converged else f"is still rising after {_MOST_ITERATIONS} iterations"
    verdict = (
        f"The ELBO {state}. This is a local optimum, and often too sure: check it with Gibbs.",
        fit.converged,
    )
    call = f"model = model.for_variational(seed={seed})\nfit = ddcrp.variational("
    call += f"model.prior, model.likelihood, model.x, max_iter={_MOST_ITERATIONS}, seed={seed}){_READ_FIT}"
    draws = fit.sample(sweeps_for(model, study.pairs, 1000), seed).labels
    estimate = fit.point_estimate(), fit.confidence()
    yield replace(progress, outcome=conclude(study, frames[-1], draws, estimate, verdict, call))


STREAMS = {"prior": _prior, "gibbs": _gibbs, "variational": _variational}
