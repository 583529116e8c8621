"""Room for customers who have been dragged close together in time. Undragged, their times are 1 to N."""

import numpy as np
from numpy.typing import ArrayLike

from ddcrp.arrays import Floats

# In a picture whose top is at y = 0.8 or more.
TIER = 0.45
HIGHEST = 0.62


def tiers(times: ArrayLike, width: float) -> Floats:
    """Each dot's y. It is 0, unless the dot was dragged to within `width` of another: then it steps up."""
    times = np.asarray(times)
    dragged = times != np.arange(1, len(times) + 1)
    tier = np.where(dragged, -1, 0)
    for i in np.flatnonzero(dragged):
        taken = tier[np.abs(times - times[i]) < width]
        tier[i] = np.setdiff1d(np.arange(len(times)), taken)[0]
    return tier * min(TIER, HIGHEST / max(tier.max(), 1))


def spaced(places: Floats, gap: float, low: float, high: float) -> Floats:
    """Rising `places`, pushed `gap` apart, or as far apart as there is room for between `low` and `high`."""
    offsets = np.arange(len(places)) * min(gap, (high - low) / max(len(places) - 1, 1))
    # Places are far enough apart exactly when, less these offsets, they never fall.
    rest = places - offsets
    pushed_right = np.maximum.accumulate(rest)
    pushed_left = np.minimum.accumulate(rest[::-1])[::-1]
    return offsets + np.clip((pushed_left + pushed_right) / 2, low, high - offsets[-1])
