"""Room for customers who have been dragged close together. In time, the undragged stand at 1 to N."""

import numpy as np
from numpy.typing import ArrayLike

from ddcrp.arrays import Flags, Floats

# In a picture whose top is at y = 0.8 or more.
TIER = 0.45
HIGHEST = 0.62

# In the plane, in radii of a dot. The second leaves room for the arrows between two dots.
TOUCHING = 2.2
APART = 3.6
# The steps that a dot may take, as x + iy in units of APART, with the shortest first.
STEPS = np.outer(np.arange(1, 25) / 3, np.exp(2j * np.pi * np.arange(12) / 12)).ravel()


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


def stepped_aside(points: Floats, dragged: Flags, radius: float, side: float) -> Floats:
    """Where to draw `points` in a square. A dragged dot that would touch another takes the nearest gap."""
    spots = points @ [1, 1j]
    placed = ~dragged
    apart = APART * radius
    for i in np.flatnonzero(dragged):
        if (np.abs(spots[placed] - spots[i]) < TOUCHING * radius).any():
            near = spots[i] + apart * STEPS
            near = np.clip(near.real, 0, side) + 1j * np.clip(near.imag, 0, side)
            room = np.abs(near[:, None] - spots[placed]).min(axis=1)
            spots[i] = near[np.minimum(room, 0.99 * apart).argmax()]
        placed[i] = True
    return np.column_stack([spots.real, spots.imag])
