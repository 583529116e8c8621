"""The run of a model that the library chose, as a stream of `Progress`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import ddcrp
from ddcrp import fitting
from explorer.scenes.workbench.limits import MOST_ROWS_FOR_WHOLE_FITS, sweeps_for
from explorer.scenes.workbench.progress import Frame, Outcome, Progress, conclude, next_frame
from explorer.scenes.workbench.study import Study
from explorer.scenes.workbench.sweeping import sweep

STEPS = 3
_EXACT_FRAMES = 24
_DRAWS_FOR_HEAT_MAP = 300


def sampled(study: Study, plan: fitting.Plan, seed: int) -> Iterator[Progress]:
    """Regions, or a mixture, by Gibbs sampling."""
    (part,) = plan.parts

    def outcome(last: Frame, sampler: ddcrp.Sampler) -> Outcome:
        fit = sampler.result()
        call = f"(part,) = plan.parts\nsampler = part.sampler(warmup={sampler.warmup}, seed={seed})\n"
        call += f"sampler.advance({sampler.done})\nanswer = part.answer(sampler.result(), seed={seed})"
        return conclude(study, last, fit.labels, part.answer(fit, seed=seed), fit.verdict, call)

    return sweep(study, partial(part.sampler, seed=seed), outcome)


def solved(study: Study, plan: fitting.Plan, seed: int) -> Iterator[Progress]:
    """A series, or a table of entities. Each frame is an independent draw of the exact posterior."""
    yield Progress()
    frames = _exact_frames(study, plan, seed)
    series = None if plan.by else plan.parts[0].series
    progress = Progress(frames=frames)
    draws = None
    if series is not None:
        draws = series.result.sample(_DRAWS_FOR_HEAT_MAP, seed).labels
        law = series.result.table_count() if series.result.n <= MOST_ROWS_FOR_WHOLE_FITS else None
        progress = Progress(frames=frames, traces={"n_tables": draws.max(axis=1)[None] + 1}, law=law)
    yield progress
    kept = sweeps_for(study.model, study.pairs, 1000)
    answer = plan.solve(draws=kept, seed=seed)
    options = f"seed={seed}" if answer.exact else f"draws={kept}, seed={seed}"
    last = frames[-1] if frames else None
    outcome = conclude(study, last, draws, answer, _verdict(answer), f"answer = plan.solve({options})")
    yield replace(progress, outcome=outcome)


def _exact_frames(study: Study, plan: fitting.Plan, seed: int) -> tuple[Frame, ...]:
    """There are none unless every part is a series."""
    links = np.empty((_EXACT_FRAMES, plan.model.prior.n), dtype=int)
    rng = np.random.default_rng(seed)
    for part in plan.parts:
        if part.series is None:
            return ()
        links[:, part.rows] = part.rows[part.series.result.sample(_EXACT_FRAMES, rng).links]
    frames: tuple[Frame, ...] = ()
    for k, draw in enumerate(links):
        frames += (next_frame(study, frames, k + 1, draw, ddcrp.partitions.tables(draw)),)
    return frames


def _verdict(answer: fitting.Answer) -> str:
    if answer.exact:
        return "The posterior is computed exactly, so there are no chains to converge."
    if answer.usable:
        return "Wherever an entity was sampled, its chains agree."
    return "For at least one entity, the chains do not agree yet."
