"""Made-up data whose groups are known, to see whether inference finds them."""

from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ddcrp.datasets.dataset import Dataset

if TYPE_CHECKING:
    from ddcrp.prior import Prior


def segments(
    n: int = 200, groups: int = 5, *, dimensions: int = 1, separation: float = 6.0, seed: int | None = None
) -> Dataset:
    """Equal stretches of the times ``0 … n − 1``, each with its own mean and unit Gaussian noise.

    The means come in random order.

    Parameters
    ----------
    n : int
        The number of rows.
    groups : int
    dimensions : int
        The number of columns of values.
    separation : float
        The least distance between two groups' means, in standard deviations of the noise.
    seed : int, optional

    Returns
    -------
    Dataset
        Its ``truth`` has each row's group.

    Examples
    --------
    >>> from ddcrp import datasets
    >>> datasets.segments(6, groups=2, seed=0).truth.tolist()
    [0, 0, 0, 1, 1, 1]
    """
    _check_sizes(n, groups, dimensions)
    rng = np.random.default_rng(seed)
    truth = np.arange(n) * groups // n
    means = rng.permutation(_spaced_means(groups, dimensions, separation))
    return _observe("Segments in time", means, truth, rng)


def blobs(
    n: int = 150, groups: int = 3, *, dimensions: int = 2, separation: float = 8.0, seed: int | None = None
) -> Dataset:
    """Equal groups with unit Gaussian noise, in shuffled order, so that time says nothing about them.

    Parameters
    ----------
    n : int
        The number of rows.
    groups : int
    dimensions : int
        The number of columns of values.
    separation : float
        The least distance between two groups' means, in standard deviations of the noise.
    seed : int, optional

    Returns
    -------
    Dataset
        Its ``truth`` has each row's group.
    """
    _check_sizes(n, groups, dimensions)
    rng = np.random.default_rng(seed)
    truth = pd.factorize(rng.permutation(np.arange(n) % groups))[0]
    return _observe("Blobs in shuffled order", _spaced_means(groups, dimensions, separation), truth, rng)


def from_model(
    prior: "Prior", *, dimensions: int = 1, prior_sd: float = 5.0, seed: int | None = None
) -> Dataset:
    """Draw data from the model of ``GaussianKnownVariance(1, prior_sd=prior_sd)``.

    Parameters
    ----------
    prior : Prior
        The tables are drawn from it.
    dimensions : int
        The number of columns of values.
    prior_sd : float
        Each table's mean is drawn from N(0, prior_sd²). Its rows add unit noise.
    seed : int, optional

    Returns
    -------
    Dataset
        Its ``truth`` has each row's table. Its ``time`` is the row number, whatever the prior's distance is.
    """
    _check_sizes(prior.n, 1, dimensions)
    if not 0 < prior_sd < np.inf:
        raise ValueError(f"prior_sd must be positive and finite, not {prior_sd!r}")
    rng = np.random.default_rng(seed)
    truth = prior.sample(1, seed=int(rng.integers(2**32))).labels[0]
    means = rng.normal(0.0, prior_sd, (truth.max() + 1, dimensions))
    return _observe("Simulated from the model", means, truth, rng)


def _check_sizes(n: int, groups: int, dimensions: int) -> None:
    for name, size in {"n": n, "groups": groups, "dimensions": dimensions}.items():
        if not isinstance(size, Integral) or size < 1:
            raise ValueError(f"{name} must be a whole number of at least 1, not {size!r}")
    if groups > n:
        raise ValueError(f"groups ({groups}) cannot exceed n ({n})")


def _spaced_means(groups: int, dimensions: int, separation: float) -> np.ndarray:
    """Means ``separation`` from their neighbours: along a line, or round a circle in the first two axes."""
    if not 0 <= separation < np.inf:
        raise ValueError(f"separation must be finite and not negative, not {separation!r}")
    means = np.zeros((groups, dimensions))
    if dimensions == 1 or groups == 1:
        means[:, 0] = separation * (np.arange(groups) - (groups - 1) / 2)
    else:
        angles = 2 * np.pi * np.arange(groups) / groups
        radius = separation / (2 * np.sin(np.pi / groups))
        means[:, :2] = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return means


def _observe(title: str, means: np.ndarray, truth: np.ndarray, rng: np.random.Generator) -> Dataset:
    x = rng.normal(means[truth])
    names = ("value",) if x.shape[1] == 1 else tuple(f"value_{k + 1}" for k in range(x.shape[1]))
    frame = pd.DataFrame(x, columns=names)
    frame.insert(0, "time", np.arange(len(x)))
    return Dataset(title, "Simulated", "", frame, values=names, time="time", truth=truth)
