"""Partitions checked and arranged for compiled code, which has no bounds checks."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ddcrp._runtime import checks

MAX_COCLUSTERING = 5_000
# A result that can make independent draws summarises enough to make this many labels, within these limits.
_SUMMARY_LABELS = 2_000_000
_FEWEST_DRAWS = 40
_MOST_DRAWS = 1000


class Groups(NamedTuple):
    """Customers in groups: group g is ``members[bounds[g]:bounds[g + 1]]``."""

    members: np.ndarray
    bounds: np.ndarray


def group_by(keys: np.ndarray) -> Groups:
    """One group for each distinct key, in increasing order."""
    members = np.argsort(keys, kind="stable")
    changes = np.flatnonzero(np.diff(keys[members])) + 1
    return Groups(members, np.concatenate([[0], changes, [len(keys)]]))


def as_draws(labels: ArrayLike, name: str = "labels") -> np.ndarray:
    """A contiguous, writable (S, N) int32 array with values in [0, N), from labels of any kind."""
    draws = np.asarray(labels)
    if draws.ndim == 0 or draws.size == 0:
        raise ValueError(f"{name} must hold at least one partition of at least one customer")
    draws = draws.reshape(-1, draws.shape[-1])
    if draws.dtype.kind not in "iu" or draws.min() < 0 or draws.max() >= draws.shape[1]:
        if checks.missing(draws).any():
            raise ValueError(f"{name} has a missing value, and every customer needs a table")
        draws = np.array([np.unique(draw, return_inverse=True)[1] for draw in draws])
    return np.require(draws, np.int32, ["C", "W"])


def as_partition(labels: ArrayLike, name: str, n: int | None = None) -> np.ndarray:
    """One partition, in the form that ``as_draws`` gives, of ``n`` customers if that is given."""
    if np.ndim(labels) != 1 or n not in (None, np.size(labels)):
        raise ValueError(f"{name} must have shape ({n or 'N'},), not {np.shape(labels)}")
    return as_draws(labels, name)[0]


def as_shares(weights: ArrayLike | None, count: int) -> np.ndarray:
    """One weight for each of ``count`` draws, summing to 1."""
    shares = np.ones(count) if weights is None else np.asarray(weights, dtype=float).ravel()
    if len(shares) != count:
        raise ValueError(f"weights has {len(shares)} values for {count} partitions")
    if not ((shares >= 0).all() and 0 < shares.sum() < math.inf):
        raise ValueError("weights must be finite and not negative, and at least one must be positive")
    return shares / shares.sum()


def distinct_draws(labels: ArrayLike, weights: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """Each different draw of positive weight once, in order of appearance, with its share of the weight."""
    draws = as_draws(labels)
    seen: dict[bytes, int] = {}
    firsts = [seen.setdefault(draw.tobytes(), s) for s, draw in enumerate(draws)]
    del seen
    shares = np.bincount(firsts, as_shares(weights, len(draws)), len(draws))
    kept = shares > 0
    return (draws, shares) if kept.all() else (draws[kept], shares[kept])


def summary_draws(n: int) -> int:
    return int(np.clip(_SUMMARY_LABELS // n, _FEWEST_DRAWS, _MOST_DRAWS))


def check_coclustering_size(n: int) -> None:
    """Refuse a matrix of more than ``MAX_COCLUSTERING`` rows."""
    if n > MAX_COCLUSTERING:
        raise ValueError(
            f"co-clustering is an N×N matrix, and is limited to {MAX_COCLUSTERING:,} customers, not {n:,}; "
            "use the point estimate and its confidence, or the labels of fewer customers"
        )


def size_entropies(n: int) -> np.ndarray:
    """k log k for each table size k from 0 to n."""
    sizes = np.arange(n + 1.0)
    return sizes * np.log(np.maximum(sizes, 1))
