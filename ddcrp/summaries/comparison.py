"""How far partitions are from a reference partition, in time linear in the number of customers."""

import numpy as np
from numpy.typing import ArrayLike

from ddcrp._runtime.jit import compiled
from ddcrp.summaries.draws import as_draws, as_partition, as_shares, group_by


def variation_of_information(labels: ArrayLike, reference: ArrayLike) -> np.ndarray:
    """(S,) each draw's distance to ``reference``, H(a | b) + H(b | a) in nats: 0 if equal, log N at most."""
    draws = as_draws(labels)
    return compare(draws, np.zeros(len(draws)), as_partition(reference, "reference", draws.shape[1]))[0]


def confidence(labels: ArrayLike, estimate: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """(N,) each customer's mean probability of sitting with the others at its table in ``estimate``.

    For a customer alone in ``estimate``, it is the probability of sitting alone.
    """
    draws = as_draws(labels)
    reference = as_partition(estimate, "estimate", draws.shape[1])
    return np.minimum(compare(draws, as_shares(weights, len(draws)), reference)[1], 1.0)


def adjusted_rand_index(a: ArrayLike, b: ArrayLike) -> float:
    """Agreement on pairs of customers, less chance: 1 for equal partitions, near 0 for unrelated ones."""
    first = as_partition(a, "a").astype(np.int64)
    n = len(first)
    second = as_partition(b, "b", n)
    in_first, in_second, in_both = map(_pairs_together, (first, second, first * n + second))
    if in_first == in_second == in_both:
        return 1.0
    chance = in_first * in_second / (n * (n - 1) / 2)
    return (in_both - chance) / ((in_first + in_second) / 2 - chance)


def compare(draws: np.ndarray, shares: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each draw's variation of information and each customer's confidence, from checked arrays."""
    n = draws.shape[1]
    distances, confidences = np.zeros(len(draws)), np.zeros(n)
    logs = np.log(np.maximum(np.arange(n + 1), 1))
    _compare(draws, shares, *group_by(reference), logs, np.zeros((2, n), np.int32), distances, confidences)
    return distances, confidences


def _pairs_together(labels: np.ndarray) -> int:
    sizes = np.unique_counts(labels).counts
    return int((sizes * (sizes - 1) // 2).sum())


@compiled
def _compare(
    draws: np.ndarray,
    shares: np.ndarray,
    members: np.ndarray,
    bounds: np.ndarray,
    logs: np.ndarray,
    scratch: np.ndarray,
    distances: np.ndarray,
    confidences: np.ndarray,
) -> None:
    """Count one row of each contingency table at a time, so that no table is ever stored."""
    n = draws.shape[1]
    sizes, overlaps = scratch[0], scratch[1]
    for s in range(len(draws)):
        draw, total = draws[s], 0.0
        for i in range(n):
            sizes[i] = 0
        for i in range(n):
            sizes[draw[i]] += 1
        for table in range(len(bounds) - 1):
            start, stop = bounds[table], bounds[table + 1]
            size = stop - start
            for k in range(start, stop):
                overlaps[draw[members[k]]] += 1
            each = shares[s] / (size - 1) if size > 1 else 0.0
            for k in range(start, stop):
                i = members[k]
                overlap, drawn = overlaps[draw[i]], sizes[draw[i]]
                total += logs[size] + logs[drawn] - 2 * logs[overlap]
                confidences[i] += each * (overlap - 1)
            if size == 1 and sizes[draw[members[start]]] == 1:
                confidences[members[start]] += shares[s]
            for k in range(start, stop):
                overlaps[draw[members[k]]] = 0
        distances[s] = total / n
