"""A Gibbs run, a frame at a time, for as long as the visitor continues it."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

import ddcrp
from ddcrp import partitions
from explorer.scenes.workbench.limits import sweeps_for
from explorer.scenes.workbench.progress import Frame, Outcome, Progress, next_frame
from explorer.scenes.workbench.study import Study

STEPS_A_ROUND = 50


def sweep(
    study: Study,
    make_sampler: Callable[..., ddcrp.Sampler],
    outcome: Callable[[Frame, ddcrp.Sampler], Outcome],
) -> Iterator[Progress]:
    """`make_sampler` takes the `warmup`, and `outcome` sums up the run at the end of each round."""
    sweeps = sweeps_for(study.model, study.pairs)
    warmup = sweeps // 3
    sampler = make_sampler(warmup=warmup)
    start = sampler.start[0]
    frames: tuple[Frame, ...] = (next_frame(study, (), 0, start, partitions.tables(start)),)
    names = ["log_joint", f"n_{study.noun}s", "alpha", "decay_parameter"]
    traces = dict.fromkeys(names, np.empty((len(sampler.start), 0)))
    for finished in itertools.count():
        for size in _batches(sweeps, slow_start=not finished):
            batch = sampler.advance(size)
            frames += (next_frame(study, frames, sampler.done, batch.links[0, -1], batch.labels[0, -1]),)
            traces = {name: np.hstack([trace, getattr(batch, name)]) for name, trace in traces.items()}
            progress = Progress(
                sampler.prior.alpha, sampler.prior.decay, frames, np.arange(sampler.done) + 1, traces, warmup
            )
            yield progress
        yield replace(progress, outcome=outcome(frames[-1], sampler))


def _batches(sweeps: int, slow_start: bool) -> list[int]:
    """Sweeps between frames. Most of what there is to see happens in the first few, so those come singly."""
    shares = np.linspace(0, 1, STEPS_A_ROUND + 1) ** (4 if slow_start else 1)
    return (1 + np.diff(np.floor(shares * (sweeps - STEPS_A_ROUND)))).astype(int).tolist()
