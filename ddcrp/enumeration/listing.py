"""Every partition of n customers, in one fixed order: one table first, everyone alone last."""

from functools import cache

import numpy as np

from ddcrp.partitions import canonical


@cache
def all_partitions(n: int) -> np.ndarray:
    """(partitions, n) read-only labels, in lexicographic order."""
    labels = np.zeros((1, 1), np.int32)
    for size in range(1, n):
        # The next customer joins each table of each partition, or opens a new one.
        rows, seats = np.nonzero(np.arange(size + 1) <= labels.max(axis=1, keepdims=True) + 1)
        labels = np.column_stack([labels[rows], seats.astype(np.int32)])
    labels.flags.writeable = False
    return labels


@cache
def table_sets(n: int) -> np.ndarray:
    """(n, partitions) the bit mask of each partition's k-th table, or 0 if it has fewer."""
    labels = all_partitions(n)
    sets = np.zeros((n, len(labels)), np.int16)
    columns = np.arange(len(labels))
    for customer, tables in enumerate(labels.T):
        sets[tables, columns] += 1 << customer
    return sets


def sum_over_tables(scores: np.ndarray) -> np.ndarray:
    """Each partition's total of its tables' scores, (2**n, ...) → (partitions, ...); ``scores[0]`` is 0."""
    first, *others = table_sets(len(scores).bit_length() - 1)
    totals = scores[first]
    for sets in others:
        totals += scores[sets]
    return totals


def position(labels: np.ndarray) -> np.ndarray:
    """The row of ``all_partitions`` for each partition in (..., n) ``labels``."""
    n = labels.shape[-1]
    # Read as numbers in base n, the partitions are in increasing order.
    digits = n ** np.arange(n - 1, -1, -1, dtype=np.int64)
    return np.searchsorted(all_partitions(n) @ digits, canonical(labels) @ digits)
