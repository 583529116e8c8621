"""One chain as frames. At first a step takes three frames, then one, and at last a whole sweep takes one."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

import ddcrp
from ddcrp.partitions import tables
from explorer.pictures.colours import table_colours
from explorer.scenes.shared.example import Example

Phase = Literal["start", "cut", "weigh", "draw"]

SLOW_SWEEPS = 3
SWEEPS_A_BATCH = 10


@dataclass(frozen=True)
class Frame:
    """The state after `done` steps, at one `phase` of `step`. A link that is cut is −1.

    `pieces` is the colours just after the cut. `visited` is the share of the steps so far that ended in each
    partition of the exact posterior.
    """

    phase: Phase
    done: int
    links: np.ndarray
    colours: np.ndarray
    pieces: np.ndarray
    step: ddcrp.GibbsStep | None = None
    visited: np.ndarray | None = None


@dataclass(frozen=True)
class SweepBatch:
    """The next `SWEEPS_A_BATCH` sweeps: every step, and the frames that show them."""

    exact: ddcrp.Exact
    steps: list[ddcrp.GibbsStep]
    frames: list[Frame]


def opening(start: tuple[int, ...]) -> Frame:
    colours = table_colours(tables(start))
    return Frame("start", 0, np.array(start), colours, colours)


def sweep_batches(example: Example, start: tuple[int, ...], seed: int) -> Iterator[SweepBatch]:
    exact = ddcrp.exact(*example.model)
    chain = ddcrp.gibbs_steps(*example.model, start=start, seed=seed)
    last = opening(start)
    visits = np.zeros(len(exact.labels))
    while True:
        steps = list(itertools.islice(chain, SWEEPS_A_BATCH * example.n))
        frames = []
        for step, partition in zip(steps, exact.index([step.labels for step in steps]), strict=True):
            visits[partition] += 1
            cut = _cut(last, step)
            done = last.done + 1
            colours = table_colours(step.labels, cut.colours)
            last = Frame("draw", done, step.links, colours, cut.colours, step, visits / done)
            if done <= SLOW_SWEEPS * example.n:
                frames += [cut, replace(cut, phase="weigh")]
            if done % stride(done, example.n) == 0:
                frames.append(last)
        yield SweepBatch(exact, steps, frames)


def _cut(before: Frame, step: ddcrp.GibbsStep) -> Frame:
    links = before.links.copy()
    pieces = before.colours.copy()
    links[step.customer] = -1
    pieces[step.piece] = -1
    colours = table_colours(pieces, before.colours)
    return replace(before, phase="cut", links=links, colours=colours, pieces=colours, step=step)


def stride(done: int, n: int) -> int:
    """How many steps one frame covers. It divides a sweep evenly, and grows until it is a whole one."""
    most = max(1, (done - 1) // n + 1 - 2 * SLOW_SWEEPS)
    return max(size for size in range(1, n + 1) if n % size == 0 and size <= most)


def seconds(frames: list[Frame]) -> np.ndarray:
    """The time to reach each frame. After the first few, each step is a tenth quicker than the last."""
    done = np.array([frame.done for frame in frames])
    slow = SLOW_SWEEPS * len(frames[0].links)
    a_step = np.maximum(5.4 * 0.9 ** np.maximum(done - 3, 0), 0.035)
    return a_step * np.where(done <= slow, 1 / 3, np.diff(done, prepend=0))


def outcome(step: ddcrp.GibbsStep) -> str:
    return [["Neither", "Merge"], ["Split", "Both"]][step.split][step.merge]
