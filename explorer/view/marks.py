"""The layers of a picture, in data coordinates. Each class is drawn by its namesake in `player/layers`.

A numeric attribute is one number, an array (marks,), or an array (frames, marks) or (frames, 1). Text is a
string, a list of strings, or one such list a frame. The player moves mark i of a layer smoothly from frame to
frame, and from one view to the next. Sizes are in pixels of a 1280×720 page.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from explorer.view.handles import Adjust, Move, Pick, Relink
from explorer.view.theme import ACCENT, INK

Words = str | Sequence[str] | Sequence[Sequence[str]]


@cache
def _numeric(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.type in (ArrayLike, ArrayLike | None)]


@dataclass
class Layer:
    """`colour` is a number from `theme`. A mark with `born` enters on the way to that frame.

    `names` are shown on hovering over a mark, and spoken when the keyboard reaches it.
    """

    id: str
    _: KW_ONLY
    colour: ArrayLike = INK
    opacity: ArrayLike = 1.0
    born: ArrayLike | None = None
    names: Sequence[str] | None = None
    click: Pick | None = None
    drag: Move | Relink | Adjust | None = None

    def __post_init__(self) -> None:
        kind: type = type(self)
        given = {name: getattr(self, name) for name in _numeric(kind)}
        arrays = {name: np.asarray(value) for name, value in given.items() if value is not None}
        shapes = {name: array.shape for name, array in arrays.items() if array.ndim}
        if any(len(s) > 2 for s in shapes.values()) or len({s[-1] for s in shapes.values()} - {1}) > 1:
            raise TypeError(f"the attributes of layer {self.id!r} do not fit together: {shapes}")
        vars(self).update(arrays)


@dataclass
class Dots(Layer):
    """Customers, points and tables. A table's colour brings its shape, unless `shaped` is off.

    `fit` caps the radius, in units of x. `ring` (0 to 1) highlights, and `hollow` (0 to 1) pales the
    fill to leave an outline. A dot that is `born` walks in from (`enter_x`, `enter_y`).
    """

    x: ArrayLike
    y: ArrayLike
    radius: ArrayLike = 14.0
    fit: ArrayLike | None = None
    text: Words | None = None
    ring: ArrayLike = 0.0
    hollow: ArrayLike = 0.0
    shaped: bool = True
    enter_x: ArrayLike | None = None
    enter_y: ArrayLike | None = None


@dataclass
class Arrows(Layer):
    """Links between the dots of layer `on`. A source that is its own target gets a loop; -1 gets nothing.

    `arch` suits dots in a row: links to the left arch above it, and links to the right below. Otherwise they
    bow by `bend` times their length. `loop_angle` is in degrees, 90 being up.

    Above 300 dots, arrows fade. If they are also long enough to blot each other out, an even sample is
    drawn, with every self-link.
    """

    on: str
    target: ArrayLike
    source: ArrayLike | None = None
    width: ArrayLike = 2.2
    text: Words | None = None
    arch: bool = False
    bend: float = 0.12
    loop_angle: float = 90.0
    head: bool = True
    dashed: bool = False


@dataclass
class Halos(Layer):
    """A pale band around each dot of layer `on` and along its link, which shows a table's territory."""

    on: str
    target: ArrayLike
    margin: float = 9.0


@dataclass
class Rects(Layer):
    """Bars and cells, from (x0, y0) to (x1, y1). `shade` (0 to 1) is how full the colour is."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    shade: ArrayLike = 1.0
    outline: ArrayLike = 0.0
    text: Words | None = None
    size: float = 14.0


@dataclass
class Texts(Layer):
    """Words, or else a `value` that counts smoothly and shows `digits` decimals. Offsets are right and up.

    With `room`, in units of x, text shrinks to fit that width and is left out once it is too small to read.
    """

    x: ArrayLike
    y: ArrayLike
    text: Words | None = None
    value: ArrayLike | None = None
    digits: int = 2
    size: float = 15.0
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"
    dx: float = 0.0
    dy: float = 0.0
    room: float | None = None


@dataclass
class Lines(Layer):
    """A line through points, broken at NaN. Each piece takes the colour and opacity of its first point.

    `fill` is the opacity of the inside of each piece, for outlines on a map or the area under a curve.
    """

    x: ArrayLike
    y: ArrayLike
    width: float = 2.0
    dashed: bool = False
    fill: float = 0.0


@dataclass
class Heat(Layer):
    """A matrix of values from 0 to 1, (rows, columns) or (frames, rows, columns), as shades of `colour`.

    Row 0 is at the top. It fills `box` (x0, y0, x1, y1), or the whole picture.
    """

    matrix: Any
    box: tuple[float, float, float, float] | None = None
    _: KW_ONLY
    colour: ArrayLike = ACCENT

    def __post_init__(self) -> None:
        self.matrix = np.rint(np.clip(self.matrix, 0, 1) * 255).astype(np.uint8)
        if self.matrix.ndim == 2:
            self.matrix = self.matrix[None]
