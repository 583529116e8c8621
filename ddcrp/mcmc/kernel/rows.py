"""Stored weights: summing a customer's row by table, and picking a link inside one table.

A weight under ``TINY`` is stored as its logarithm, which its sign tells apart. None is over 1.
"""

import math

from ddcrp._runtime.jit import helper, inlined, section
from ddcrp._runtime.pointers import at
from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.kernel.state import LANES, State, below, uniform

LOG_TINY = -500.0
TINY = math.exp(LOG_TINY)


@inlined
def log_of(weight: float) -> float:
    return math.log(weight) if weight > 0 else weight


@inlined
def _offset(heaviest: float) -> float:
    """What to measure a table's weights against: 0 if those under ``TINY`` are lost in its rounding."""
    return 0.0 if heaviest > 1e30 * TINY else log_of(heaviest)


@inlined
def _relative(weight: float, offset: float) -> float:
    return max(weight, 0.0) if offset == 0.0 else math.exp(log_of(weight) - offset)


@inlined
def lane(table: int, e: int) -> int:
    """Neighbours often share a table. Separate lanes save each addition from waiting for the last."""
    return LANES * table + (e & (LANES - 1))


@inlined
def _add_four(lanes: Floats, labels: Ints, columns: Ints, w: Floats) -> None:
    """Every load comes before the first store, which the compiler cannot know to be safe."""
    a, b = lane(labels[columns[0]], 0), lane(labels[columns[1]], 1)
    c, d = lane(labels[columns[2]], 2), lane(labels[columns[3]], 3)
    lanes[a], lanes[b], lanes[c], lanes[d] = (
        lanes[a] + w[0],
        lanes[b] + w[1],
        lanes[c] + w[2],
        lanes[d] + w[3],
    )


@section
def sum_by_table(s: State, first: int, end: int) -> int:
    """Offer, from candidate 1 on, the tables that these plain weights lead to. Return the candidate count."""
    if s.flat:
        return _count_by_table(s, first, end)
    labels, columns, weights, lanes, is_offered, count = (
        s.labels,
        s.columns,
        s.weights,
        s.lanes,
        s.is_offered,
        1,
    )
    if 8 * s.rows_used < end - first:
        # With few tables, looking at them all afterwards is quicker than noticing each new one.
        fours = end - (end - first) % 4
        for e in range(first, fours, 4):
            _add_four(lanes, labels, at(columns, e), at(weights, e))
        for e in range(fours, end):
            lanes[lane(labels[columns[e]], e)] += weights[e]
        for table in range(s.rows_used + 1):
            s.offered[count], s.masses[count] = table, take_mass(s, table)
            count += s.masses[count] > 0
        return count
    for e in range(first, end):
        table = labels[columns[e]]
        if not is_offered[table]:
            is_offered[table], s.offered[count] = 1, table
            count += 1
        lanes[lane(table, e)] += weights[e]
    for k in range(1, count):
        s.masses[k] = take_mass(s, s.offered[k])
    return count


@section
def _count_by_table(s: State, first: int, end: int) -> int:
    labels, columns, counts, count = s.labels, s.columns, s.is_offered, 1
    for e in range(first, end):
        table = labels[columns[e]]
        seen = counts[table]
        counts[table] = seen + 1
        if seen == 0:
            s.offered[count] = table
            count += 1
    for k in range(1, count):
        s.masses[k], counts[s.offered[k]] = counts[s.offered[k]], 0
    return count


@helper
def sum_far_by_table(s: State, first: int, end: int, count: int) -> int:
    """The same from candidate ``count`` on, for weights of any size, each table with its own offset."""
    start = count
    for e in range(first, end):
        table = s.labels[s.columns[e]]
        if not s.is_offered[table]:
            s.is_offered[table] = count
            s.offered[count], s.offsets[count] = table, _offset(s.weights[e])
            count += 1
        s.lanes[lane(table, e)] += _relative(s.weights[e], s.offsets[s.is_offered[table]])
    for k in range(start, count):
        s.masses[k] = take_mass(s, s.offered[k])
    return count


@inlined
def take_mass(s: State, table: int) -> float:
    mass = 0.0
    for k in range(LANES):
        mass += s.lanes[lane(table, k)]
        s.lanes[lane(table, k)] = 0.0
    s.is_offered[table] = 0
    return mass


@helper
def weight_to_table(s: State, i: int, table: int) -> tuple[float, float]:
    """Customer ``i``'s weight on one table, as ``mass · exp(offset)``."""
    labels, columns, weights = s.labels, s.columns, s.weights
    first, end = s.starts[i], s.ends[i]
    while first < end and labels[columns[first]] != table:
        first += 1
    if first == end:
        return 0.0, 0.0
    mass, offset = 0.0, _offset(weights[first])
    if offset == 0.0:
        # The sum stops where the rest of the row could no longer change its last digit.
        negligible = 1e-17 * weights[first] / (end - first)
        while first < end and weights[first] > negligible:
            mass += weights[first] * (labels[columns[first]] == table)
            first += 1
        return mass, 0.0
    for e in range(first, end):
        if labels[columns[e]] == table:
            mass += _relative(weights[e], offset)
    return mass, offset


@inlined
def pick_edge(s: State, first: int, end: int, table: int, mass: float, offset: float) -> int:
    """Draw by weight one of the pairs from ``first`` to ``end`` that lead to a table of known mass."""
    labels, columns, weights = s.labels, s.columns, s.weights
    if offset == 0.0 and weights[first] == weights[end - 1] and 5 * mass > weights[first] * (end - first):
        while True:
            e = first + below(s, end - first)
            if labels[columns[e]] == table:
                return e
    left, last = uniform(s) * mass, first
    for e in range(first, end):
        here = labels[columns[e]] == table
        left -= _relative(weights[e] if here else -math.inf, offset)
        last = e if here else last
        if left < 0:
            break
    return last
