"""Co-clustering: the probability that each pair of customers shares a table."""

import numpy as np
from numpy.typing import ArrayLike

from ddcrp._runtime.jit import compiled
from ddcrp.summaries.draws import check_coclustering_size, distinct_draws


def coclustering(labels: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """The share of the draws in which each pair sits together, for up to 5,000 customers.

    Parameters
    ----------
    labels : (..., N) array_like
        The draws. Leading axes, such as chains, are flattened to S draws.
    weights : (S,) array_like, optional
        They need not sum to 1. By default they are equal.

    Returns
    -------
    together : (N, N) array of float

    Examples
    --------
    >>> from ddcrp import summaries
    >>> summaries.coclustering([[0, 0, 1], [0, 1, 1]])[0].tolist()
    [1.0, 0.5, 0.0]
    """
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
            table = draws[s, i]
            share = shares[s]
            if firsts[s, table] < 0:
                firsts[s, table] = i
            others = draws[s, firsts[s, table] : i]
            row = together[i, firsts[s, table] : i]
            for j in range(len(row)):
                row[j] += share if others[j] == table else 0.0
