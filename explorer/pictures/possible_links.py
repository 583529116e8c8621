"""Every link that customers in a row might draw, as an arch whose width is its probability."""

import numpy as np
from numpy.typing import ArrayLike

from explorer.view.marks import Arrows


def possible_links(chances: ArrayLike, colours: ArrayLike) -> Arrows:
    """`chances` is (frames, N, N), and `colours` is one colour, or one for each dot of "customers"."""
    chances = np.asarray(chances)
    n = chances.shape[-1]
    source, target = np.divmod(np.arange(n * n), n)
    flat = chances.reshape(-1, n * n)
    return Arrows(
        "links",
        "customers",
        target,
        source,
        width=1 + 3.2 * flat,
        opacity=np.minimum(1, 2.6 * np.sqrt(flat)),
        colour=np.broadcast_to(colours, n)[source],
        arch=True,
        loop_angle=-90,
    )
