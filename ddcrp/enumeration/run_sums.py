"""Sums over every way to cut a sequence into runs, forwards and then backwards.

A run from row i up to, but not including, row j has the weight

    r(i, j) = P(i links to itself) · Π P(k links to the row before), for i < k < j · m(rows i to j − 1).

A partition's joint probability is the product of its runs' weights. So the total for the rows before j is
``F(j) = Σ_i F(i) r(i, j)``, and that for the rows from i on is ``B(i) = Σ_j r(i, j) B(j)``. A run's
posterior probability is ``F(i) r(i, j) B(j) / F(N)``. Everything here is in logarithms.
"""

import math
from typing import NamedTuple

import numpy as np

from ddcrp._runtime.jit import inlined, kernel
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import FloatRows, Floats, Ints, Longs
from ddcrp.likelihoods.formula import Marginal

# A term this far under the largest, or a run with this log probability, is lost in a double's rounding.
_NEGLIGIBLE = -37.0
# Compiled code cannot be interrupted, so Python takes over again after about this many sums of statistics.
_WORK_AT_ONCE = 20_000_000


@struct
class Rows(Struct):
    """The rows in order. Each has one set of terms for opening a run, and one for joining the run before."""

    marginal: Marginal
    opening_statistics: FloatRows
    joining_statistics: FloatRows
    log_opening: Floats
    log_joining: Floats
    scratch: Floats


@struct
class Forward(Struct):
    #: F(j), and the weight and the last run's start for the best partition of the rows before j.
    totals: Floats
    bests: Floats
    best_starts: Longs
    #: The furthest that a run from each row may reach.
    limits: Longs
    #: The runs still open, oldest first: where each starts, and which slot holds its sums.
    count: int
    starts: Longs
    slots: Longs
    terms: Floats
    #: For each slot, the run's statistics and the log probability of its links.
    sums: FloatRows
    log_links: Floats


class Runs(NamedTuple):
    """Every run that is not negligible, by its start and then its end, with its posterior probability."""

    starts: Ints
    ends: Ints
    probabilities: Floats


def sum_forwards(rows: Rows, most_open: int) -> Forward:
    n, width = rows.joining_statistics.shape
    room = min(most_open, n) + 1
    forward = Forward(
        totals=np.zeros(n + 1),
        bests=np.zeros(n + 1),
        best_starts=np.zeros(n + 1),
        limits=np.full(n, n),
        count=0,
        starts=np.zeros(room),
        slots=np.arange(room),
        terms=np.zeros(room),
        sums=np.zeros((room, width)),
        log_links=np.zeros(room),
    )
    step = max(1, _WORK_AT_ONCE // (room * width))
    for first in range(0, n, step):
        _advance(rows, forward, first, min(first + step, n))
    return forward


def sum_backwards(rows: Rows, forward: Forward) -> Runs:
    n, width = rows.joining_statistics.shape
    lengths = forward.limits - np.arange(n)
    work = np.cumsum(lengths) * width // _WORK_AT_ONCE
    totals = np.zeros(n + 1)
    parts = []
    for block in reversed(np.split(np.arange(n), np.flatnonzero(np.diff(work)) + 1)):
        offsets = np.concatenate(([0], np.cumsum(lengths[block])))
        logs = np.empty(offsets[-1])
        _retreat(rows, block[0], offsets, np.empty(width), totals, logs)
        starts = np.repeat(block, lengths[block])
        logs += forward.totals[starts] - forward.totals[n]
        kept = np.flatnonzero(logs > _NEGLIGIBLE)
        starts = starts[kept]
        ends = starts + 1 + kept - offsets[starts - block[0]]
        parts.append((starts.astype(np.int32), ends.astype(np.int32), np.exp(logs[kept])))
    return Runs(*(np.concatenate(part[::-1]) for part in zip(*parts, strict=True)))


@kernel
def _advance(rows: Rows, forward: Forward, first: int, stop: int) -> None:
    """Work out F(row + 1) for each row from ``first`` up to ``stop``."""
    for row in range(first, stop):
        forward.starts[forward.count] = row
        forward.count += 1
        forward.bests[row + 1] = -math.inf
        for run in range(forward.count):
            start = forward.starts[run]
            slot = forward.slots[run]
            forward.log_links[slot] = _seat(rows, start, row, forward.sums[slot], forward.log_links[slot])
            weight = forward.log_links[slot] + _log_marginal(rows, forward.sums[slot])
            forward.terms[run] = forward.totals[start] + weight
            if forward.bests[start] + weight > forward.bests[row + 1]:
                forward.bests[row + 1] = forward.bests[start] + weight
                forward.best_starts[row + 1] = start
        forward.totals[row + 1] = _log_sum(forward.terms[: forward.count])
        if forward.count == len(forward.starts):
            _close_one(forward, row)


@inlined
def _close_one(forward: Forward, row: int) -> None:
    """Make room, by ending the run that would be missed least.

    That is the one with the least probability, times the gap that it would leave among the starts. The gap
    keeps some old starts open, from which a small change can still be found late. The youngest quarter are
    spared, since they have had no time to show their worth.
    """
    last = forward.count - 1
    weakest = 0
    least = math.inf
    for run in range(forward.count - 1 - forward.count // 4):
        gap = forward.starts[run + 1] - (forward.starts[run - 1] if run else 0)
        worth = forward.terms[run]
        if worth < least:
            worth += math.log(gap)
        if worth < least:
            least = worth
            weakest = run
    forward.limits[forward.starts[weakest]] = row + 1
    freed = forward.slots[weakest]
    for run in range(weakest, last):
        forward.starts[run] = forward.starts[run + 1]
        forward.slots[run] = forward.slots[run + 1]
    forward.slots[last] = freed
    forward.count = last


@kernel
def _retreat(rows: Rows, first: int, offsets: Longs, sums: Floats, totals: Floats, logs: Floats) -> None:
    """Work out B for a block of starts. ``logs`` gets ``r(i, j) B(j)``, each start's from its offset on."""
    for k in range(len(offsets) - 2, -1, -1):
        start = first + k
        terms = logs[offsets[k] : offsets[k + 1]]
        log_links = 0.0
        for row in range(start, start + len(terms)):
            log_links = _seat(rows, start, row, sums, log_links)
            terms[row - start] = log_links + _log_marginal(rows, sums) + totals[row + 1]
        totals[start] = _log_sum(terms)


@inlined
def _seat(rows: Rows, start: int, row: int, sums: Floats, log_links: float) -> float:
    """Add a row to the run from ``start``, and return the new log probability of the run's links."""
    if row == start:
        for k in range(len(sums)):
            sums[k] = rows.opening_statistics[row, k]
        return rows.log_opening[row]
    for k in range(len(sums)):
        sums[k] += rows.joining_statistics[row, k]
    return log_links + rows.log_joining[row]


@inlined
def _log_marginal(rows: Rows, sums: Floats) -> float:
    for k in range(len(sums)):
        rows.scratch[k] = sums[k]
    return rows.marginal.formula(rows.scratch, rows.marginal.parameters)


@inlined
def _log_sum(terms: Floats) -> float:
    top = -math.inf
    for k in range(len(terms)):
        top = max(top, terms[k])
    total = 0.0
    for k in range(len(terms)):
        if terms[k] - top > _NEGLIGIBLE:
            total += math.exp(terms[k] - top)
    return top + math.log(total)
