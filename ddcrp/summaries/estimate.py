"""The one partition that best stands for many."""

import numpy as np
from numpy.typing import ArrayLike

from ddcrp.partitions import canonical
from ddcrp.summaries.comparison import compare
from ddcrp.summaries.draws import distinct_draws
from ddcrp.summaries.greedy import move_groups

# Scoring every draw against every other is quadratic, so only as many as this many labels allow are tried.
_SEARCH_LABELS = 10_000_000
_MIN_CANDIDATES = 6
_MAX_CANDIDATES = 64
_MAX_LABELS = 20_000_000
_MAX_ROUNDS = 12
_WORTHWHILE_GAIN = 1e-3


def point_estimate(labels: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    """Find the partition nearest the draws, in mean variation of information.

    A greedy search starts from the best of several draws. It merges tables, moves the parts into which
    another good draw cuts them, and moves single customers. So the result is a local optimum, and need not be
    one of the draws. Past 20 million labels (draws × customers), evenly spaced draws are used.

    Parameters
    ----------
    labels : (..., N) array_like
        The draws. Leading axes, such as chains, are flattened to S draws.
    weights : (S,) array_like, optional
        They need not sum to 1. By default they are equal.

    Returns
    -------
    labels : (N,) array of int
        Numbered from 0 by first appearance.

    Examples
    --------
    >>> from ddcrp import summaries
    >>> summaries.point_estimate([[0, 0, 1, 1], [1, 1, 0, 0], [0, 0, 0, 1]]).tolist()
    [0, 0, 1, 1]
    """
    draws, shares = distinct_draws(labels, weights)
    if shares.max() > 0.5:
        # By the triangle inequality, nothing beats a partition that holds most of the weight.
        return canonical(draws[shares.argmax()])
    n = draws.shape[1]
    if draws.size > _MAX_LABELS:
        draws, shares = distinct_draws(draws[_spread(shares, max(_MAX_LABELS // n, 1))], None)
    candidates, least_loss = _candidates(draws, shares)

    estimate = candidates[0].copy()
    for turn in range(1, _MAX_ROUNDS + 1):
        other = candidates[turn % len(candidates)]
        # Move whole tables, then the parts into which another candidate cuts them, then single customers.
        gain = move_groups(draws, shares, estimate, keys=estimate)
        gain += move_groups(draws, shares, estimate, keys=estimate.astype(np.int64) * n + other)
        gain += move_groups(draws, shares, estimate, keys=np.arange(n))
        if gain <= _WORTHWHILE_GAIN * least_loss:
            break
    return canonical(estimate)


def _candidates(draws: np.ndarray, shares: np.ndarray) -> tuple[list[np.ndarray], float]:
    """Some of the draws and the partition with one table, best first, and the loss of the best."""
    count = np.clip(_SEARCH_LABELS // draws.size, _MIN_CANDIDATES, _MAX_CANDIDATES)
    tried = draws if len(draws) <= count else draws[np.union1d(_spread(shares, count), shares.argmax())]
    candidates = [*tried, np.zeros(draws.shape[1], np.int32)]
    losses = [shares @ compare(draws, shares, candidate).distances for candidate in candidates]
    return [candidates[k] for k in np.argsort(losses, kind="stable")], min(losses)


def _spread(shares: np.ndarray, count: int) -> np.ndarray:
    """The draws at even steps of cumulative weight, which spreads them over the chains."""
    return np.searchsorted(np.cumsum(shares), (np.arange(count) + 0.5) / count)
