"""Co-clustering: the probability that each pair of customers shares a table."""

import numpy as np
from numpy.typing import ArrayLike

from ddcrp._runtime.jit import compiled
from ddcrp.laws import MAX_COCLUSTERING
from ddcrp.summaries.draws import distinct_draws


def check_coclustering_size(n: int) -> None:
    """Refuse a matrix of more than ``MAX_COCLUSTERING`` rows."""
    if n > MAX_COCLUSTERING:
        raise ValueError(
            f"co-clustering is an N×N matrix, and is limited to {MAX_COCLUSTERING:,} customers, not {n:,}; "
            "use the point estimate and its confidence, or the labels of fewer customers"
        )


def coclustering(labels: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """(N, N) the share of the draws in which each pair sits together, for up to 5,000 customers."""
    check_coclustering_size(np.atleast_1d(labels).shape[-1])
    draws, shares = distinct_draws(labels, weights)
    n = draws.shape[1]
    together = np.zeros((n, n))
    _add_pairs(draws, shares, np.full(draws.shape, -1, np.int16), together)
    together += together.T
    np.fill_diagonal(together, 1.0)
    return np.minimum(together, 1.0, out=together)


@compiled
def _add_pairs(draws: np.ndarray, shares: np.ndarray, firsts: np.ndarray, together: np.ndarray) -> None:
    """Fill the lower triangle, looking back only as far as the first customer of each table."""
    for i in range(draws.shape[1]):
        for s in range(len(draws)):
            table, share = draws[s, i], shares[s]
            if firsts[s, table] < 0:
                firsts[s, table] = i
            others, row = draws[s, firsts[s, table] : i], together[i, firsts[s, table] : i]
            for j in range(len(row)):
                row[j] += share if others[j] == table else 0.0
