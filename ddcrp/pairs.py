"""Sparse rows of (customer, neighbour) pairs, in which distances and weights are kept."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from ddcrp._runtime.checks import MAX_CELLS
from ddcrp.arrays import Floats, Ints, Longs

_BLOCK_CELLS = 1 << 21


def check_count(pairs: float) -> None:
    """Refuse to store more pairs than the limit allows."""
    if pairs > MAX_CELLS:
        raise ValueError(
            f"the decay reaches about {pairs:,.0f} pairs of rows, and the limit is {MAX_CELLS:,}. "
            "Use a Window narrow enough to reach only each row's neighbours."
        )


class Pairs(NamedTuple):
    """Row ``i`` holds ``columns[starts[i]:starts[i + 1]]`` and their ``values``, without ``i`` itself."""

    starts: Longs
    columns: Ints
    values: Floats

    @classmethod
    def from_triples(cls, n: int, rows: np.ndarray, columns: np.ndarray, values: Floats) -> Self:
        """Sort pairs into rows, each with its smallest value first. Drop the diagonal and infinite values."""
        keep = np.flatnonzero((rows != columns) & (values < np.inf))
        keep = keep[np.lexsort((values[keep], rows[keep]))]
        return cls(
            _starts(np.bincount(rows[keep], minlength=n)), columns[keep].astype(np.int32), values[keep]
        )

    @classmethod
    def from_dense(cls, n: int, rows_of: Callable[[Longs], Floats], below: float = np.inf) -> Self:
        """Keep the values under ``below`` of a matrix, which ``rows_of`` makes a few rows at a time."""
        counts, columns, values = [], [], []
        for rows in np.array_split(np.arange(n), 1 + n * n // _BLOCK_CELLS):
            block = rows_of(rows)
            block[np.arange(len(rows)), rows] = np.inf
            order = np.argsort(block, axis=1, kind="stable")
            block = np.take_along_axis(block, order, axis=1)
            keep = block < below
            counts.append(keep.sum(axis=1))
            columns.append(order[keep].astype(np.int32))
            values.append(block[keep])
        return cls(_starts(np.concatenate(counts)), np.concatenate(columns), np.concatenate(values))

    @property
    def n(self) -> int:
        return len(self.starts) - 1

    def spread(self, per_row: np.ndarray) -> np.ndarray:
        """Each row's value, repeated for each of its pairs."""
        return np.repeat(per_row, np.diff(self.starts))

    def rows(self) -> Ints:
        """The row of each pair."""
        return self.spread(np.arange(self.n, dtype=np.int32))

    def reduce(self, operation: np.ufunc, values: np.ndarray, empty: float) -> np.ndarray:
        """Combine one value for each pair into one for each row."""
        filled = np.diff(self.starts) > 0
        result = np.full(self.n, empty)
        result[filled] = operation.reduceat(values, self.starts[:-1][filled], dtype=result.dtype)
        return result

    def log_sums(self, logs: Floats) -> Floats:
        """``log Σ exp(logs)`` in each row; −inf for a row with nothing in it."""
        top = self.reduce(np.maximum, logs, -np.inf)
        top[top == -np.inf] = 0.0
        with np.errstate(divide="ignore"):
            return top + np.log(self.reduce(np.add, np.exp(logs - self.spread(top)), 0.0))

    def positions(self, rows: Longs) -> Longs:
        """Where the pairs of these rows are kept."""
        return ranges(self.starts[rows], self.starts[rows + 1])

    def renumbered(self, order: Longs) -> "Pairs":
        """The same pairs, with customer ``order[k]`` now called ``k``."""
        if np.all(np.diff(order) > 0):
            return self
        at = self.positions(order)
        rank = np.argsort(order).astype(np.int32)
        return Pairs(_starts(np.diff(self.starts)[order]), rank[self.columns[at]], self.values[at])

    def topological_order(self) -> Longs | None:
        """An order in which every pair points to an earlier customer, or None if the pairs form a cycle."""
        if np.all(self.reduce(np.maximum, self.columns, -1) < np.arange(self.n)):
            return np.arange(self.n)
        # Peel off the customers whom nobody points to, a layer at a time. A cycle is never peeled.
        followers = np.bincount(self.columns, minlength=self.n)
        layers = [np.flatnonzero(followers == 0)]
        while len(layers[-1]):
            reached, counts = np.unique(self.columns[self.positions(layers[-1])], return_counts=True)
            followers[reached] -= counts
            layers.append(reached[followers[reached] == 0].astype(np.int64))
        order = np.concatenate(layers[::-1])
        return order if len(order) == self.n else None


def ranges(firsts: Longs, ends: Longs) -> Longs:
    """``arange(first, end)`` for each pair of bounds, end to end."""
    starts = _starts(ends - firsts)
    return np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], ends - firsts)


def _starts(counts: np.ndarray) -> Longs:
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))
