"""Ways to change a setting from inside a picture. Each works by pointer and by keyboard."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike


@dataclass
class Pick:
    """Clicking mark i sets an `Integer` to i, or any setting to `values[i]`."""

    setting: str
    values: ArrayLike | None = None


@dataclass
class Move:
    """Dragging mark i writes its position to item i of a `Numbers` or an `Edits`, in multiples of `step`."""

    setting: str
    axes: Literal["x", "y", "xy"] = "xy"
    step: float = 0.1


@dataclass
class Relink:
    """Dragging from dot i, or from its arrow, to dot j writes j to item i of a `Numbers` or an `Edits`.

    `links` is where each dot points now. With `earlier`, j may not be above i.
    """

    setting: str
    links: ArrayLike
    earlier: bool = False


@dataclass
class Adjust:
    """Dragging mark i up or down changes `values[i]`, and a click switches it between 0 and `on`.

    The result goes to item i of a `Numbers` or an `Edits`. A mark whose value is NaN is locked.
    """

    setting: str
    values: ArrayLike
    step: float = 0.1
    on: float = 1.0


@dataclass
class Draw:
    """Clicking, or sweeping across, empty space appends points to a `Numbers` of width 2."""

    setting: str
    step: float = 0.01
