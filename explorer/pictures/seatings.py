"""The restaurant laid out afresh in each frame, for frames whose tables have little in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddcrp.arrays import Floats
from explorer.pictures.restaurant import restaurant
from explorer.view.panels import Picture

LEGIBLE = 0.7  # Counts are sized for the last frame, and would spill over tables smaller than this.


def seatings(colours: ArrayLike, names: Sequence[str], *, aspect: float) -> Picture:
    """`colours` is (frames, N). Every frame's tables fill the room, so they move as well as the customers."""
    rooms = [restaurant(frame, names, aspect=aspect) for frame in np.asarray(colours)]
    depths = np.array([2 * max(room.x[1] / aspect, room.y[1]) for room in rooms])
    zoom = (depths[-1] / depths)[:, None]
    picture = rooms[-1]
    for index, layer in enumerate(picture.layers):
        frames = [vars(room.layers[index]) for room in rooms]
        for name in ("x", "y", "fit", "value", "opacity"):
            if frames[0].get(name) is not None:
                values = _stack([frame[name] for frame in frames], 0.0 if name == "opacity" else np.nan)
                setattr(layer, name, values * zoom if name in ("x", "y", "fit") else values)
    tops, counts, guests = picture.layers
    tops.colour = np.arange(np.shape(tops.opacity)[1])
    counts.opacity = counts.opacity * (zoom > LEGIBLE)
    guests.colour = np.asarray(colours)
    vars(guests).update(enter_x=None, enter_y=None)
    picture.x = (-depths[-1] * aspect / 2, depths[-1] * aspect / 2)
    picture.y = (-depths[-1] / 2, depths[-1] / 2)
    return picture


def _stack(frames: Sequence[Any], filler: float) -> Floats:
    """(frames, marks), filled out where a frame has fewer tables than another."""
    rows = [np.ravel(frame) for frame in frames]
    stacked = np.full((len(rows), max(map(len, rows))), filler)
    for line, row in zip(stacked, rows, strict=True):
        line[: len(row)] = row
    return stacked
