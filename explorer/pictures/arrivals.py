"""Customers arriving in order: each weighs its links, draws one, and takes its seat."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ONE_BY_ONE = 26
WAVES = 40


@dataclass
class Arrivals:
    """Frame 0 is the empty room, and the last frame is the finished picture.

    `enters` and `sits` give a frame for each customer. `customer` gives the latest to enter in each frame,
    and `choosing` says whether that customer has yet to draw.
    """

    enters: NDArray[np.int64]
    sits: NDArray[np.int64]
    customer: NDArray[np.int64]
    choosing: NDArray[np.bool_]

    @property
    def frames(self) -> int:
        return len(self.customer)

    def seated(self) -> NDArray[np.int64]:
        """How many are seated in each frame."""
        return np.searchsorted(self.sits, np.arange(self.frames), side="right")


def arrivals(n: int) -> Arrivals:
    """When there are few customers, each takes two frames. A crowd comes in waves."""
    order = np.arange(n)
    if n <= ONE_BY_ONE:
        enters, sits = 2 * order + 1, 2 * order + 2
    else:
        enters = sits = 1 + order * min(n, WAVES) // n
    frames = np.arange(sits[-1] + 2)
    customer = np.maximum(np.searchsorted(enters, frames, side="right") - 1, 0)
    return Arrivals(enters, sits, customer, (frames >= enters[customer]) & (frames < sits[customer]))
