"""The two passes of an iteration. Customers are numbered in sequential order here.

    q(c_i = j) ∝ w_ij exp(U_i · H_j)        q(c_i = i) ∝ α exp(U_i · η_i)

- U_i is the expected statistics of i's subtree: i, and all whose links lead to i.
- η_i is the expected natural parameters of the table that i would start.
- H_j is the expected natural parameters of the table at which j sits.

So q is kept as U and H, and each pass works out one row of it at a time. No array grows with the number of
pairs. ``targets`` and ``q`` are scratch space for one row: its candidates, and their probabilities.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ddcrp._runtime.jit import compiled, helper, inlined
from ddcrp.arrays import Floats, Ints, Longs

# Customers are bounded in blocks of this many, so that a far block can be skipped whole.
BLOCK = 64
# A term this many nats under a row's largest is lost in rounding. That is judged with the likelihood
# included, and afresh in every iteration, so no weight is left out merely for being small.
NEGLIGIBLE = 40.0


class Candidates(NamedTuple):
    """The prior's log weights. Those between customers are either listed, or given by ``ages``."""

    own: Floats  # log α, (N,)
    starts: Longs  # These three are the sparse rows of `Pairs`.
    columns: Ints
    values: Floats
    ages: Floats  # If this is not empty, log w_ij = ages[j] − ages[i] for every j before i.


class Scores(NamedTuple):
    """What tilts the weights into q."""

    subtrees: Floats  # U, (N, S)
    tables: Floats  # H, (N, S)
    own: Floats  # U_i · η_i, (N,)
    low: Floats  # the least H in each block of customers, (blocks, S)
    high: Floats  # the greatest


# Letting the compiler reorder a sum makes an iteration on word counts three times as fast.
_inlined_in_any_order = partial(inlined, fastmath={"reassoc", "contract"})


@compiled
def forward(candidates: Candidates, scores: Scores, natural: Floats, targets: Ints, q: Floats) -> float:
    """Update each link in turn, filling all of ``scores`` but U. Returns ``Σ q_ij (log w_ij − log q_ij)``."""
    subtrees, tables, own, low, high = scores
    total = 0.0
    for i in range(len(own)):
        own[i] = _dot(subtrees, i, natural, i)
        count, log_sum = _row(candidates, scores, i, targets, q)
        _add(tables, i, q[0], natural, i)
        for k in range(1, count):
            _add(tables, i, q[k], tables, targets[k])
        for s in range(tables.shape[1]):
            low[i // BLOCK, s] = min(low[i // BLOCK, s], tables[i, s])
            high[i // BLOCK, s] = max(high[i // BLOCK, s], tables[i, s])
        total += log_sum - _dot(subtrees, i, tables, i)
    return total


@compiled
def backward(
    candidates: Candidates, scores: Scores, subtrees: Floats, own: Floats, targets: Ints, q: Floats
) -> None:
    """Turn ``subtrees`` from each row's statistics into U under q, and fill ``own`` with ``q(c_i = i)``."""
    for i in range(len(own) - 1, -1, -1):
        count, _ = _row(candidates, scores, i, targets, q)
        own[i] = q[0]
        for k in range(1, count):
            _add(subtrees, targets[k], q[k], subtrees, i)


@compiled
def export(
    candidates: Candidates, scores: Scores, first: int, starts: Longs, targets: Ints, q: Floats
) -> int:
    """Write sparse rows of q, from row ``first`` for as long as any row would fit. Returns how many."""
    n = len(candidates.own)
    rows = 0
    while first + rows < n and starts[rows] + n <= len(q):
        at = starts[rows]
        count, _ = _row(candidates, scores, first + rows, targets[at:], q[at:])
        rows += 1
        starts[rows] = at + count
    return rows


@helper
def _row(candidates: Candidates, scores: Scores, i: int, targets: Ints, q: Floats) -> tuple[int, float]:
    """Write i's targets, itself first, and their probabilities. Returns their count and log normaliser."""
    own, starts, columns, values, ages = candidates
    subtrees = scores.subtrees
    tables = scores.tables
    # Until they are normalised, q holds logarithms, and top is the largest so far.
    top = own[i] + scores.own[i]
    targets[0] = i
    q[0] = top
    count = 1
    for k in range(starts[i], starts[i + 1]):
        targets[count] = columns[k]
        q[count] = values[k] + _dot(subtrees, i, tables, columns[k])
        top = max(top, q[count])
        count += 1
    if len(ages):
        # The nearest blocks go first, because they raise top, and so let farther ones be skipped.
        for block in range(i // BLOCK, -1, -1):
            stop = min(i, (block + 1) * BLOCK)
            if stop < i and ages[stop - 1] - ages[i] + _ceiling(scores, i, block) < top - NEGLIGIBLE:
                continue
            for j in range(block * BLOCK, stop):
                targets[count] = j
                q[count] = ages[j] - ages[i] + _dot(subtrees, i, tables, j)
                top = max(top, q[count])
                count += 1
    return _normalise(targets, q, count, top)


@inlined
def _normalise(targets: Ints, q: Floats, count: int, top: float) -> tuple[int, float]:
    """Turn logarithms into probabilities, and drop the negligible ones. The self-link always stays."""
    q[0] = math.exp(q[0] - top)
    total = q[0]
    kept = 1
    for k in range(1, count):
        if q[k] >= top - NEGLIGIBLE:
            targets[kept] = targets[k]
            q[kept] = math.exp(q[k] - top)
            total += q[kept]
            kept += 1
    share = 1 / total
    for k in range(kept):
        q[k] *= share
    return kept, top + math.log(total)


@inlined
def _ceiling(scores: Scores, i: int, block: int) -> float:
    """An upper bound on ``U_i · H_j`` over a block of customers."""
    total = 0.0
    for s in range(scores.subtrees.shape[1]):
        u = scores.subtrees[i, s]
        total += max(u * scores.low[block, s], u * scores.high[block, s])
    return total


@_inlined_in_any_order
def _dot(a: Floats, i: int, b: Floats, j: int) -> float:
    """``a[i] · b[j]``. An unsigned index spares the test for a negative one."""
    total = 0.0
    for s in range(a.shape[1]):
        total += a[np.uint64(i), s] * b[np.uint64(j), s]
    return total


@inlined
def _add(a: Floats, i: int, factor: float, b: Floats, j: int) -> None:
    """``a[i] += factor × b[j]``."""
    for s in range(a.shape[1]):
        a[np.uint64(i), s] += factor * b[np.uint64(j), s]
