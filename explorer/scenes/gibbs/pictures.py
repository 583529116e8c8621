"""A Gibbs step's two pictures, column above column: the links, and the working for each candidate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.pictures.link_graph import customer_names
from explorer.pictures.posterior import customers
from explorer.scenes.gibbs.steps import Frame
from explorer.view.chances import chance
from explorer.view.handles import Move
from explorer.view.marks import Arrows, Dots, Layer, Lines, Rects, Texts
from explorer.view.panels import Picture
from explorer.view.theme import BAD, FAINT, INK, MUTED

REACH = 3.0
_LEFT = -1.4
_BEND = 0.13


class Working(NamedTuple):
    """The first three are (frames,), and the others (frames, candidates)."""

    phase: np.ndarray
    who: np.ndarray
    #: The likeliest candidate, and after the draw the one that was drawn.
    focus: np.ndarray
    colours: np.ndarray
    weights: np.ndarray
    ratios: np.ndarray
    probabilities: np.ndarray

    @property
    def weighed(self) -> np.ndarray:
        return np.isin(self.phase, ["weigh", "draw"])


def working(frames: list[Frame], first_weights: np.ndarray) -> Working:
    """Before the first step, only the first customer's prior weights are known."""

    def row(frame: Frame) -> tuple[object, ...]:
        step = frame.step
        if step is None:
            return frame.phase, 0, 0, frame.colours, first_weights, 0 * first_weights, 0 * first_weights
        focus = step.link if frame.phase == "draw" else step.probabilities.argmax()
        return (
            frame.phase,
            step.customer,
            focus,
            frame.pieces,
            step.weights,
            np.exp(step.log_ratios),
            step.probabilities,
        )

    return Working(*map(np.array, zip(*map(row, frames), strict=True)))


def links_picture(values: Sequence[float], frames: list[Frame], work: Working) -> Picture:
    n = len(values)
    colours = np.array([frame.colours for frame in frames])
    active = (np.arange(n) == work.who[:, None]) & (work.phase != "start")[:, None]
    weighing = (work.phase == "weigh")[:, None] & (work.weights > 0)
    dots = customers(values, colours)
    dots.ring = active
    dots.drag = Move("moved", "y")
    options = Arrows(
        "options", "customers", np.arange(n), work.who[:, None], colour=MUTED, head=False, bend=_BEND
    )
    options.width = 1 + 7 * work.probabilities
    options.opacity = 0.45 * weighing
    links = np.array([frame.links for frame in frames])
    arrows = Arrows("links", "customers", links, width=2.4 + 1.4 * active, colour=colours, bend=_BEND)
    return Picture(
        "links",
        "Links",
        [*_value_axis(n), _ghost(frames, work), options, arrows, dots],
        (_LEFT, n - 0.5),
        (-REACH - 0.5, REACH + 1.1),
        hint="Time runs left to right. Drag a customer up or down.",
        size=1.12,
    )


def _ghost(frames: list[Frame], work: Working) -> Arrows:
    """Where the link was, while it is being cut."""
    old = np.array([[frame.step.cut if frame.step else -1] for frame in frames])
    cutting = (work.phase == "cut")[:, None]
    return Arrows(
        "cut", "customers", old, work.who[:, None], bend=_BEND, dashed=True, colour=BAD, opacity=0.7 * cutting
    )


def _value_axis(n: int) -> list[Layer]:
    """Drawn inside the picture, so that its columns line up with those of the working."""
    ticks = np.array([-2.0, 0.0, 2.0])
    return [
        Lines("grid", np.tile([-0.5, n - 0.5, np.nan], 3), np.repeat(ticks, 3), width=1, colour=FAINT),
        Texts("ticks", -0.58, ticks, ["−2", "0", "2"], size=14, align="right", colour=MUTED),
        Texts("axis", -0.58, 3.3, "value", size=14, align="right", colour=MUTED),
    ]


def working_picture(work: Working) -> Picture:
    n = work.weights.shape[1]
    x = np.arange(n)
    names = customer_names(n)
    known = work.weighed[:, None] & (work.weights > 0)
    drawn = (work.phase == "draw")[:, None]
    chosen = drawn & (x == work.focus[:, None])
    heights = (
        2.0 * work.probabilities / np.maximum(work.probabilities.max(axis=1, keepdims=True), 0.5) * known
    )
    labels = ["weight", "× ratio", "= product", "probability"]
    layers = [
        Texts("rows", -0.58, [5.1, 4.15, 3.2, 0.45], labels, size=14, align="right", room=1.0, colour=MUTED),
        Dots("candidates", x, 6.2, 11, 0.25, names, colour=work.colours, ring=x == work.who[:, None]),
        Texts("self", work.who[:, None], 6.2, "itself", size=13, align="left", dx=19, room=0.4, colour=MUTED),
        _cells("weights", 5.1, work.weights, np.ones_like(known), work.colours),
        _cells("ratios", 4.15, work.ratios, known, work.colours),
        _cells("products", 3.2, work.weights * work.ratios, known, work.colours),
        Lines("floor", [-0.5, n - 0.5], [0, 0], width=1, colour=FAINT),
        Rects("bars", x - 0.3, 0, x + 0.3, heights * 0.95, 1 - 0.6 * (drawn & ~chosen), colour=work.colours),
        Texts(
            "chances",
            x,
            heights * 0.95,
            value=work.probabilities,
            digits=3,
            bold=True,
            dy=10,
            room=0.9,
            opacity=known,
        ),
        Rects("drawn", x - 0.49, -0.12, x + 0.49, 5.65, shade=0, outline=2, colour=INK, opacity=chosen),
    ]
    titles = [f"Where can {names[i]} link?" for i in work.who]
    return Picture(
        "working", titles, layers, (_LEFT, n - 0.5), (0, 6.6), hint="prior weight × likelihood ratio"
    )


def _cells(id: str, y: float, values: np.ndarray, known: np.ndarray, colours: np.ndarray) -> Rects:
    """A row of numbers, each shaded by its share of the row's largest."""
    x = np.arange(values.shape[1])
    shown = values * known
    shade = 0.05 + 0.35 * shown / np.maximum(shown.max(axis=1, keepdims=True), 1e-300)
    rows = zip(values.tolist(), known.tolist(), strict=True)
    text = [[chance(value) if seen else "" for value, seen in zip(*row, strict=True)] for row in rows]
    return Rects(id, x - 0.46, y - 0.43, x + 0.46, y + 0.43, shade, text=text, size=15, colour=colours)
