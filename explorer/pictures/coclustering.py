"""Heat maps of the probability that two customers share a table."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.pictures.link_graph import customer_names
from explorer.pictures.posterior import COMPUTING, waiting_note
from explorer.view.marks import Heat, Layer, Lines, Texts
from explorer.view.panels import Picture, Text
from explorer.view.theme import FAINT, MUTED

TITLE = "Who sits together"


def heat(id: str, together: ArrayLike, left: float = 0.0, lettered: bool = True) -> list[Layer]:
    """A co-clustering in the unit square at `left`, with each customer's letter if there is room."""
    n = np.shape(together)[-1]
    box = Lines(f"{id}-box", left + np.array([0, 1, 1, 0, 0]), [0, 0, 1, 1, 0], width=1, colour=FAINT)
    layers: list[Layer] = [Heat(id, together, (left, 0, left + 1, 1)), box]
    if lettered and n <= 10:
        middles = (np.arange(n) + 0.5) / n
        style: dict[str, Any] = {"size": 13, "room": 0.85 / n, "colour": MUTED}
        layers += [
            Texts(f"{id}-columns", left + middles, -0.07, customer_names(n), **style),
            Texts(f"{id}-rows", left - 0.06, 1 - middles, customer_names(n), **style),
        ]
    return layers


def heat_picture(
    id: str,
    together: ArrayLike | None,
    title: str = TITLE,
    hint: Text = "",
    lettered: bool = True,
    waiting: str = COMPUTING,
) -> Picture:
    """One co-clustering, or one a frame, with a key to its shades. Until there is one, it says `waiting`."""
    if together is None:
        return Picture(id, title, [waiting_note(waiting)], (0, 1), (0, 1))
    layers = [
        *heat(id, together, lettered=lettered),
        Heat("key", np.linspace(1, 0, 32)[:, None], (1.15, 0.14, 1.21, 0.86)),
        Texts("key-words", 1.18, [0.94, 0.06], ["always", "never"], size=13, colour=MUTED),
    ]
    edge = -0.1 if lettered else 0
    return Picture(id, title, layers, (edge, 1.33), (edge, 1), equal=True, hint=hint)
