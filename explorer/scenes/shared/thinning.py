"""Which customers to draw when there are too many."""

import numpy as np

from ddcrp.arrays import Longs


def spread(n: int, most: int) -> Longs:
    """All of `n` customers, or `most` of them evenly spaced."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(np.int64)
