"""How far partitions are from a reference partition, in time linear in the number of customers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ddcrp._runtime.jit import compiled
from ddcrp.arrays import Floats, Ints
from ddcrp.summaries.draws import as_draws, as_partition, as_shares, group_by


class Agreement(NamedTuple):
    """Each draw's variation of information to a reference, and each customer's confidence in it."""

    distances: Floats
    confidences: Floats


def variation_of_information(labels: ArrayLike, reference: ArrayLike) -> Floats:
    """The distance from each draw to one partition: ``H(a | b) + H(b | a)``, in nats.

    Parameters
    ----------
    labels : (..., N) array_like
        The draws. Leading axes, such as chains, are flattened to S draws.
    reference : (N,) array_like

    Returns
    -------
    distances : (S,) array of float
        0 for an equal partition, and log N at most.
    """
    draws = as_draws(labels)
    partition = as_partition(reference, "reference", draws.shape[1])
    return compare(draws, np.zeros(len(draws)), partition).distances


def confidence(labels: ArrayLike, estimate: ArrayLike, weights: ArrayLike | None = None) -> Floats:
    """How well the draws support each customer's place in an estimate.

    Parameters
    ----------
    labels : (..., N) array_like
        The draws. Leading axes, such as chains, are flattened to S draws.
    estimate : (N,) array_like
    weights : (S,) array_like, optional
        They need not sum to 1. By default they are equal.

    Returns
    -------
    confidence : (N,) array of float
        The customer's mean probability of sitting with the others at its table in ``estimate``. For a
        customer who is alone there, it is the probability of sitting alone.

    Examples
    --------
    >>> from ddcrp import summaries
    >>> summaries.confidence([[0, 0, 1], [0, 0, 0]], estimate=[0, 0, 1]).tolist()
    [1.0, 1.0, 0.5]
    """
    draws = as_draws(labels)
    partition = as_partition(estimate, "estimate", draws.shape[1])
    return np.minimum(compare(draws, as_shares(weights, len(draws)), partition).confidences, 1.0)


def adjusted_rand_index(a: ArrayLike, b: ArrayLike) -> float:
    """How far two partitions agree on which pairs sit together, beyond what chance would give.

    Parameters
    ----------
    a, b : (N,) array_like

    Returns
    -------
    float
        1 for equal partitions, and near 0 for unrelated ones.

    Examples
    --------
    >>> from ddcrp import summaries
    >>> summaries.adjusted_rand_index([0, 0, 1], ["dry", "dry", "wet"])
    1.0
    """
    first = as_partition(a, "a").astype(np.int64)
    n = len(first)
    second = as_partition(b, "b", n)
    in_first = _pairs_together(first)
    in_second = _pairs_together(second)
    in_both = _pairs_together(first * n + second)
    if in_first == in_second == in_both:
        return 1.0
    by_chance = in_first * in_second / (n * (n - 1) / 2)
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)


def compare_blocks(blocks: Iterable[tuple[Ints, Floats]], reference: Ints) -> Agreement:
    """`compare`, for draws and their shares that come a block at a time."""
    distances = []
    confidences = np.zeros(len(reference))
    for labels, shares in blocks:
        agreement = compare(as_draws(labels), shares, reference)
        distances.append(agreement.distances)
        confidences += agreement.confidences
    return Agreement(np.concatenate(distances), confidences)


def compare(draws: Ints, shares: Floats, reference: Ints) -> Agreement:
    """Compare draws with a reference. All three arrays must have been checked by `summaries.draws`."""
    n = draws.shape[1]
    agreement = Agreement(distances=np.zeros(len(draws)), confidences=np.zeros(n))
    logs = np.log(np.maximum(np.arange(n + 1), 1))
    sizes = np.zeros(n, np.int32)
    overlaps = np.zeros(n, np.int32)
    _compare(draws, shares, *group_by(reference), logs, sizes, overlaps, *agreement)
    return agreement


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
    sizes: np.ndarray,
    overlaps: np.ndarray,
    distances: np.ndarray,
    confidences: np.ndarray,
) -> None:
    """Fill ``distances`` and ``confidences``, taking one table of the reference at a time.

    ``sizes`` counts the customers at each of a draw's tables. ``overlaps`` counts those of them who are also
    at the reference's table, so that the whole contingency table is never stored.
    """
    n = draws.shape[1]
    for s in range(len(draws)):
        draw = draws[s]
        for i in range(n):
            sizes[i] = 0
        for i in range(n):
            sizes[draw[i]] += 1
        total = 0.0
        for table in range(len(bounds) - 1):
            start = bounds[table]
            stop = bounds[table + 1]
            size = stop - start
            for k in range(start, stop):
                overlaps[draw[members[k]]] += 1
            share_of_a_mate = shares[s] / (size - 1) if size > 1 else 0.0
            for k in range(start, stop):
                i = members[k]
                overlap = overlaps[draw[i]]
                total += logs[size] + logs[sizes[draw[i]]] - 2 * logs[overlap]
                confidences[i] += share_of_a_mate * (overlap - 1)
            if size == 1 and sizes[draw[members[start]]] == 1:
                confidences[members[start]] += shares[s]
            for k in range(start, stop):
                overlaps[draw[members[k]]] = 0
        distances[s] = total / n
