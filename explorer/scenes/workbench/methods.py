"""The three methods, each as a stream of `Progress`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import ddcrp
from ddcrp import fitting, laws, partitions, summaries
from explorer.scenes.workbench import planned
from explorer.scenes.workbench.limits import (
    MOST_ROWS_FOR_WHOLE_FITS,
    check_rows,
    megabytes_to_fit,
    megabytes_to_solve,
    sweeps_for,
)
from explorer.scenes.workbench.progress import Frame, Outcome, Progress, conclude, next_frame
from explorer.scenes.workbench.settings import Settings
from explorer.scenes.workbench.study import Study
from explorer.scenes.workbench.sweeping import STEPS_A_ROUND, sweep
from explorer.session.visit import Visit

_ROUNDS = 4
_PRIOR_FRAMES = 12
_MOST_ITERATIONS = 100
_BYTES_A_SOFT_LINK = 36


def method_of(s: Settings, study: Study) -> str:
    """The visitor's method, or "exact" for an answer that comes whole."""
    return "exact" if study.is_solved else s.method


def run(study: Study, method: str, seed: int, visit: Visit) -> Progress:
    """The run so far, which has no frames until the first step is done."""
    if method == "variational":
        check_rows("The variational method", study.model.prior.n)
    steps = {"gibbs": STEPS_A_ROUND + 1, "exact": planned.STEPS}.get(method, _MOST_ITERATIONS + 3)
    stream = _planned if study.chosen else STREAMS[method]
    limit = steps * _ROUNDS if method == "gibbs" else steps
    key = (study.key, method, seed)
    items = visit.stream(
        "run",
        key,
        lambda: stream(study, seed),
        steps=steps,
        limit=limit,
        keep_all=False,
        megabytes=megabytes(study, method),
    )
    return items[-1] if items else Progress()


def megabytes(study: Study, method: str) -> float:
    """About the most that the run holds at once, if it is continued as far as it can be."""
    if method == "exact":
        sampling = megabytes_to_fit(study.model, study.pairs, sweeps_for(study.model, study.pairs))
        return max(megabytes_to_solve(study.model.prior.n), sampling)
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
    verdict = f"These are {size} independent draws of the prior, which has not seen the values."
    call = f"draws = model.prior.sample({size}, seed={seed}).labels\n"
    call += "labels = ddcrp.summaries.point_estimate(draws)\n"
    call += "confidence = ddcrp.summaries.confidence(draws, labels)"
    answer = fitting.Answer(labels, summaries.confidence(draws.labels, labels), [])
    yield replace(progress, outcome=conclude(study, frames[0], draws.labels, answer, verdict, call))


_READ_FIT = "\nlabels, confidence = fit.point_estimate(), fit.confidence()"


def _gibbs(study: Study, seed: int) -> Iterator[Progress]:
    model = study.model_to_fit()

    def outcome(last: Frame, sampler: ddcrp.Sampler) -> Outcome:
        fit = sampler.result()
        draws = sampler.done - sampler.warmup
        call = f"fit = model.gibbs(draws={draws}, warmup={sampler.warmup}, seed={seed}){_READ_FIT}"
        return conclude(study, last, fit.labels, fitting.sum_up(model, fit, seed), fit.verdict, call)

    arguments = model.prior, model.likelihood, model.x
    return sweep(study, partial(ddcrp.Sampler, *arguments, seed=seed, **model.learning), outcome)


def _planned(study: Study, seed: int) -> Iterator[Progress]:
    assert study.chosen is not None
    stream = planned.solved if study.is_solved else planned.sampled
    return stream(study, study.chosen.make_plan(), seed)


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
    verdict = f"The ELBO {state}. This is a local optimum, and often too sure: check it with Gibbs."
    call = f"model = model.for_variational(seed={seed})\nfit = ddcrp.variational("
    call += f"model.prior, model.likelihood, model.x, max_iter={_MOST_ITERATIONS}, seed={seed}){_READ_FIT}"
    draws = fit.sample(sweeps_for(model, study.pairs, 1000), seed).labels
    answer = fitting.sum_up(model, fit, seed)
    yield replace(progress, outcome=conclude(study, frames[-1], draws, answer, verdict, call))


STREAMS = {"prior": _prior, "gibbs": _gibbs, "variational": _variational}
