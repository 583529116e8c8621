"""One chain as a film: each step in three shots at first, then a shot a step, and at last a shot a sweep."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

import ddcrp
from ddcrp.partitions import tables
from explorer.pictures.colours import table_colours
from explorer.scenes.shared.small_data import Problem

Phase = Literal["start", "cut", "weigh", "draw"]

SLOW_SWEEPS = 3
SWEEPS_A_REEL = 10


@dataclass(frozen=True)
class Shot:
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
class Reel:
    """The next `SWEEPS_A_REEL` sweeps: every step, and the shots that show them."""

    exact: ddcrp.Exact
    steps: list[ddcrp.GibbsStep]
    shots: list[Shot]


def opening(start: tuple[int, ...]) -> Shot:
    colours = table_colours(tables(start))
    return Shot("start", 0, np.array(start), colours, colours)


def reels(problem: Problem, start: tuple[int, ...], seed: int) -> Iterator[Reel]:
    exact = ddcrp.exact(*problem.model)
    chain = ddcrp.gibbs_steps(*problem.model, start=start, seed=seed)
    last, visits = opening(start), np.zeros(len(exact.labels))
    while True:
        steps, shots = list(itertools.islice(chain, SWEEPS_A_REEL * problem.n)), []
        for step, partition in zip(steps, exact.index([step.labels for step in steps]), strict=True):
            visits[partition] += 1
            cut, done = _cut(last, step), last.done + 1
            colours = table_colours(step.labels, cut.colours)
            last = Shot("draw", done, step.links, colours, cut.colours, step, visits / done)
            if done <= SLOW_SWEEPS * problem.n:
                shots += [cut, replace(cut, phase="weigh")]
            if done % stride(done, problem.n) == 0:
                shots.append(last)
        yield Reel(exact, steps, shots)


def _cut(before: Shot, step: ddcrp.GibbsStep) -> Shot:
    links, pieces = before.links.copy(), before.colours.copy()
    links[step.customer], pieces[step.piece] = -1, -1
    colours = table_colours(pieces, before.colours)
    return replace(before, phase="cut", links=links, colours=colours, pieces=colours, step=step)


def stride(done: int, n: int) -> int:
    """How many steps one shot covers. It divides a sweep evenly, and grows until it is a whole one."""
    most = max(1, (done - 1) // n + 1 - 2 * SLOW_SWEEPS)
    return max(size for size in range(1, n + 1) if n % size == 0 and size <= most)


def seconds(shots: list[Shot]) -> np.ndarray:
    """The time to reach each shot. After the first few, each step is a tenth quicker than the last."""
    done, slow = np.array([shot.done for shot in shots]), SLOW_SWEEPS * len(shots[0].links)
    a_step = np.maximum(5.4 * 0.9 ** np.maximum(done - 3, 0), 0.035)
    return a_step * np.where(done <= slow, 1 / 3, np.diff(done, prepend=0))


def outcome(step: ddcrp.GibbsStep) -> str:
    return [["Neither", "Merge"], ["Split", "Both"]][step.split][step.merge]
