"""The panels of a view, and their arrangement. `size` is a panel's share of its row or column."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from numpy.typing import ArrayLike

from explorer.view.handles import Draw
from explorer.view.marks import Layer

# One string, or one for each frame of the timeline. It is always shown as plain text.
Text = str | Sequence[str]


@dataclass
class Panel:
    """`id` lets a panel carry over from one view to the next. `hint` is a quiet note beside the title."""

    id: str
    title: Text
    _: KW_ONLY
    hint: Text = ""
    size: float = 1.0
    legend: Mapping[str, int] = field(default_factory=dict)


@dataclass
class Axis:
    """Ticks fall on round numbers unless they are given."""

    label: str = ""
    ticks: ArrayLike | None = None
    names: Sequence[str] | None = None


@dataclass
class Picture(Panel):
    """A canvas that shows `x` from left to right and `y` from bottom to top. Later layers lie on top."""

    layers: Sequence[Layer]
    x: tuple[float, float]
    y: tuple[float, float]
    equal: bool = False
    x_axis: Axis | None = None
    y_axis: Axis | None = None
    draw: Draw | None = None


@dataclass
class Chart(Panel):
    """A Plotly figure, which can follow the playhead in two ways.

    `cursor` is an x for each frame, drawn as a line; with `reveal`, what lies beyond it is veiled.
    `frames` maps a trace's number to attributes with a leading frame axis: `{0: {"y": heights}}`.
    """

    figure: Any
    cursor: ArrayLike | None = None
    reveal: bool = False
    frames: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)


@dataclass
class Table(Panel):
    """Rows of text. `colours` puts a table's swatch before each row."""

    header: Sequence[str]
    rows: Sequence[Sequence[Text]]
    colours: Sequence[int] | None = None


@dataclass
class Note(Panel):
    """Prose, one paragraph to a line."""

    text: Text


@dataclass
class Row:
    panels: Sequence[Arrangement]
    size: float = 1.0


@dataclass
class Column:
    panels: Sequence[Arrangement]
    size: float = 1.0


Arrangement = Panel | Row | Column
