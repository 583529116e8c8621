"""Covariates for `Regression`."""

from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats


def season(times: Any, period: float, harmonics: int = 1) -> Floats:
    """Make the covariates of a pattern that repeats: a sine and a cosine for each harmonic.

    Parameters
    ----------
    times : array_like, shape (N,)
        Numbers.
    period : float
        The time after which the pattern repeats.
    harmonics : int
        One gives a plain wave. For whole times, ``period // 2`` can give any pattern at all.

    Returns
    -------
    ndarray, shape (N, 2 * harmonics)

    Examples
    --------
    >>> from ddcrp import likelihoods
    >>> likelihoods.season([0, 3, 6], period=12).round().tolist()
    [[0.0, 1.0], [1.0, 0.0], [0.0, -1.0]]
    """
    turns = checks.finite_numbers("times", times) / checks.positive("period", period)
    angles = 2 * np.pi * (np.outer(turns, np.arange(1, checks.count("harmonics", harmonics) + 1)) % 1)
    # Rounding makes a wave that is met only at its zeros exactly zero, and not rounding noise.
    return np.hstack((np.sin(angles), np.cos(angles))).round(12)
