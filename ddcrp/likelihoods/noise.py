"""The size of the noise, judged from the data."""

from typing import Any

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.likelihoods.bound import read_rows

# For Gaussian noise this many upper quartiles is 4.6 standard deviations, so only jumps are cut.
_LARGEST_STEP = 4.0


def noise_scale(x: Any) -> Floats:
    """Estimate each column's noise from the steps between neighbouring rows.

    A column's standard deviation grows with its changes of level, so a prior that is set from it lets a
    huge step hide a small one. This estimate hardly feels either. The rows must be in an order, such as
    time, in which most of them share a table with the row before.

    Parameters
    ----------
    x : array_like, shape (N,) or (N, D)
        The data, with NaN for what was not observed.

    Returns
    -------
    ndarray, shape (D,)
        The noise's standard deviation, in the data's units. It is 0 for a column that never changes.

    Examples
    --------
    >>> import numpy as np
    >>> from ddcrp import likelihoods
    >>> x = np.repeat([10, 16, 1000], 200) + np.random.default_rng(0).normal(0, 0.6, 600)
    >>> likelihoods.noise_scale(x).round(1).tolist()
    [0.6]
    """
    return np.array([_column_noise(column[~np.isnan(column)]) for column in read_rows("x", x).T])


def _column_noise(values: Floats) -> float:
    sizes = np.abs(np.diff(values))
    if not sizes.any():
        return 0.0
    largest = _LARGEST_STEP * np.quantile(sizes, 0.75) or sizes.max()
    return float(largest * np.sqrt(np.mean(np.minimum(sizes / largest, 1) ** 2) / 2))
