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
    """(N,) a partition with the least mean variation of information to the draws that a greedy search finds.

    The search starts from the best of several draws. It then merges tables, moves the parts into which
    another good draw cuts them, and moves single customers, so the result need not be one of the draws.
    Past 20 million labels (draws × customers), it uses an evenly spaced sample of the draws.
    """
    draws, shares = distinct_draws(labels, weights)
    if shares.max() > 0.5:
        # By the triangle inequality, nothing beats a partition that holds most of the weight.
        return canonical(draws[shares.argmax()])
    n = draws.shape[1]
    if draws.size > _MAX_LABELS:
        draws, shares = distinct_draws(draws[_spread(shares, max(_MAX_LABELS // n, 1))], None)
    count = np.clip(_SEARCH_LABELS // draws.size, _MIN_CANDIDATES, _MAX_CANDIDATES)
    tried = (
        np.arange(len(draws)) if len(draws) <= count else np.union1d(_spread(shares, count), shares.argmax())
    )
    candidates = [*draws[tried], np.zeros(n, np.int32)]
    losses = [shares @ compare(draws, shares, candidate)[0] for candidate in candidates]
    ranked = [candidates[k] for k in np.argsort(losses, kind="stable")]

    estimate = ranked[0].copy()
    for round_ in range(1, _MAX_ROUNDS + 1):
        gain = move_groups(draws, shares, estimate, estimate)
        gain += move_groups(
            draws, shares, estimate, estimate.astype(np.int64) * n + ranked[round_ % len(ranked)]
        )
        gain += move_groups(draws, shares, estimate, np.arange(n))
        if gain <= _WORTHWHILE_GAIN * min(losses):
            break
    return canonical(estimate)


def _spread(shares: np.ndarray, count: int) -> np.ndarray:
    """The draws at even steps of cumulative weight, which spreads them over the chains."""
    return np.searchsorted(np.cumsum(shares), (np.arange(count) + 0.5) / count)
