"""Greedy moves that lower an estimate's mean variation of information to weighted draws.

With f(k) = k log k, N times that mean is, up to a constant,

    Σ_tables f(size) − 2 Σ_draws share · Σ_cells f(count)

where the cells are those of the contingency table between a draw and the estimate. Only cells that are
not empty are kept: each table of each draw has a linked list of them, the estimate's largest table first.
"""

from typing import NamedTuple

import numpy as np

from ddcrp._runtime.jit import compiled, helper
from ddcrp.summaries.draws import group_by, size_entropies

# A long list's tail is ignored. That can only understate a move's gain, and keeps the cost linear.
_CELLS_READ = 16
_LEAST_GAIN = 1e-9
_TABLE, _COUNT, _NEXT = range(3)


class _Contingency(NamedTuple):
    draws: np.ndarray  # (S, N)
    offsets: np.ndarray  # (S,) where each draw's tables start in heads
    heads: np.ndarray  # the first cell of each table of each draw, or −1
    cells: np.ndarray  # rows of the estimate's table, the count and the next cell


def move_groups(draws: np.ndarray, shares: np.ndarray, estimate: np.ndarray, keys: np.ndarray) -> float:
    """Move each group of customers with equal ``keys`` to its best table, which may be a new one.

    A group must lie within one table. Changes ``estimate`` in place, and returns the fall in the loss.
    """
    n = len(estimate)
    groups = group_by(keys)
    estimate[:] = np.unique_inverse(estimate).inverse_indices
    sizes = np.bincount(estimate, minlength=2 * n)
    offsets = np.concatenate([[0], np.cumsum(draws.max(axis=1) + 1)])
    # Filling and moving each add at most one cell a label. Pages that are never written cost no memory.
    cells = np.empty((2 * draws.size, 3), np.int32)
    contingency = _Contingency(draws, offsets, np.full(offsets[-1], -1, np.int32), cells)
    used = _fill(contingency, estimate, np.lexsort([estimate, sizes[estimate]]))
    parts = np.zeros(n, np.int32)  # how many of a group sit at each of a draw's tables
    pulls = np.zeros(2 * n)  # what the group would gain at each of the estimate's tables
    pulling = np.zeros(2 * n, np.int32)  # the tables at which it would gain anything
    scratch = parts, pulls, pulling
    gain = _move(
        contingency, used, shares, *groups, estimate, estimate.max() + 1, sizes, size_entropies(n), *scratch
    )
    estimate[:] = np.unique_inverse(estimate).inverse_indices
    return gain / n


@compiled
def _fill(contingency: _Contingency, estimate: np.ndarray, customers: np.ndarray) -> int:
    """Count the cells, from customers listed table by table; returns how many there are."""
    draws, offsets, heads, cells = contingency
    used = 0
    for s in range(len(draws)):
        for i in customers:
            head = offsets[s] + draws[s, i]
            cell = heads[head]
            if cell >= 0 and cells[cell, _TABLE] == estimate[i]:
                cells[cell, _COUNT] += 1
            else:
                cells[used, _TABLE] = estimate[i]
                cells[used, _COUNT] = 1
                cells[used, _NEXT] = cell
                heads[head] = used
                used += 1
    return used


@compiled
def _move(
    contingency: _Contingency,
    used: int,
    shares: np.ndarray,
    members: np.ndarray,
    bounds: np.ndarray,
    estimate: np.ndarray,
    new_table: int,
    sizes: np.ndarray,
    f: np.ndarray,
    parts: np.ndarray,
    pulls: np.ndarray,
    pulling: np.ndarray,
) -> float:
    """Score each table by what the group gains there over sitting alone, and take the best."""
    total = 0.0
    for g in range(len(bounds) - 1):
        group = members[bounds[g] : bounds[g + 1]]
        home = estimate[group[0]]
        size = len(group)
        sizes[home] -= size
        best = new_table
        best_gain = 0.0
        home_gain = 0.0
        for k in range(_pull(contingency, shares, group, home, f, parts, pulls, pulling)):
            table = pulling[k]
            gain = 2 * pulls[table] - (f[sizes[table] + size] - f[sizes[table]] - f[size])
            pulls[table] = 0.0
            if table == home:
                home_gain = gain
            if gain > best_gain:
                best = table
                best_gain = gain
        if best_gain > home_gain + _LEAST_GAIN:
            total += best_gain - home_gain
            if best == new_table:
                new_table += 1
            used = _reseat(contingency, used, group, home, best, estimate)
        sizes[estimate[group[0]]] += size
    return total


@helper
def _pull(
    contingency: _Contingency,
    shares: np.ndarray,
    group: np.ndarray,
    home: int,
    f: np.ndarray,
    parts: np.ndarray,
    pulls: np.ndarray,
    pulling: np.ndarray,
) -> int:
    """Add up, in ``pulls``, how much the group would raise the cells' term by joining each table.

    Lists those tables in ``pulling``, its own first, and returns how many there are.
    """
    draws, offsets, heads, cells = contingency
    pulling[0] = home
    found = 1
    for s in range(len(draws)):
        for i in group:
            parts[draws[s, i]] += 1
        for i in group:
            part = parts[draws[s, i]]
            if part == 0:
                continue
            parts[draws[s, i]] = 0
            cell = heads[offsets[s] + draws[s, i]]
            read = 0
            home_read = False
            while cell >= 0 and (read < _CELLS_READ or not home_read):
                table = cells[cell, _TABLE]
                count = np.int64(cells[cell, _COUNT])
                if table == home:
                    home_read = True
                    count -= part
                pull = shares[s] * (f[count + part] - f[count] - f[part])
                if pull > 0 and pulls[table] == 0 and table != home:
                    pulling[found] = table
                    found += 1
                pulls[table] += pull
                cell = cells[cell, _NEXT]
                read += 1
    return found


@helper
def _reseat(
    contingency: _Contingency, used: int, group: np.ndarray, home: int, table: int, estimate: np.ndarray
) -> int:
    """Move a group from ``home`` to ``table`` in every draw's cells; returns how many cells there now are."""
    draws, offsets, heads, cells = contingency
    for i in group:
        estimate[i] = table
        for s in range(len(draws)):
            cell = heads[offsets[s] + draws[s, i]]
            left = joined = False
            while not (left and joined):
                if cells[cell, _TABLE] == home:
                    cells[cell, _COUNT] -= 1
                    left = True
                elif cells[cell, _TABLE] == table:
                    cells[cell, _COUNT] += 1
                    joined = True
                if cells[cell, _NEXT] < 0 and not joined:
                    # The list has no cell for this table, so add an empty one for the loop to reach next.
                    cells[used, _TABLE] = table
                    cells[used, _COUNT] = 0
                    cells[used, _NEXT] = -1
                    cells[cell, _NEXT] = used
                    used += 1
                cell = cells[cell, _NEXT]
    return used
