"""The link graph of customers in a row, with each link as an arch."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from explorer.view.marks import Arrows, Dots


def customer_names(n: int) -> list[str]:
    """Letters while they last, and numbers from 1 for a larger crowd."""
    return list(ascii_uppercase[:n]) if n <= len(ascii_uppercase) else [str(i + 1) for i in range(n)]


def link_graph(
    x: ArrayLike,
    links: ArrayLike,
    colours: ArrayLike,
    names: Sequence[str] | None = None,
    *,
    spacing: float = 1.0,
) -> tuple[Arrows, Dots]:
    """Layers "links" and "customers", on the line y = 0. `spacing` is the usual gap between customers.

    Leave room above for the arches and a little below for self-links: y = (-0.4, 1) does.
    """
    crowd = np.shape(links)[-1]
    width = float(np.clip(60 / crowd, 1, 2.6))
    arrows = Arrows("links", "customers", links, width=width, arch=True, loop_angle=-90, colour=colours)
    return arrows, Dots("customers", x, 0, 18, 0.4 * spacing, names, colour=colours, names=names)
