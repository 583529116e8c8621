"""Customers who trade places along the time axis. Their times are 1 to N."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explorer.view.handles import Move
from explorer.view.marks import Dots
from explorer.view.panels import Axis


@dataclass
class Swap(Move):
    """Dragging one of the `Hoppers` to another's place writes everyone's places, those two exchanged."""


@dataclass
class Hoppers(Dots):
    """Dots that leap over one another when their `place` changes."""

    place: ArrayLike = 0


def hoppers(times: ArrayLike, names: Sequence[str], colours: ArrayLike, id: str = "customers") -> Hoppers:
    """`times` is (frames, N)."""
    return Hoppers(id, times, 0, 16, 0.42, names, place=times, colour=colours, names=names)


def time_axis(n: int) -> Axis:
    return Axis(ticks=np.arange(1, n + 1), names=[f"time {t}" for t in range(1, n + 1)])
