"""A page with every kind of panel, mark, handle and control. Running this module serves it."""

import itertools
import sys
import time
from tempfile import SpooledTemporaryFile

import numpy as np
import pandas as pd
import streamlit as st

from explorer import app
from explorer.session.page import Page
from explorer.view import Readout, Timeline, View, theme
from explorer.view.controls import Button, Drawer, Group, Hint, Inline
from explorer.view.figures import figure, literal
from explorer.view.handles import Adjust, Draw, Move, Pick
from explorer.view.marks import Arrows, Dots, Halos, Heat, Lines, Rects, Texts
from explorer.view.panels import Axis, Chart, Column, Note, Picture, Row, Table
from explorer.view.settings import Choice, Edits, Integer, Number, Numbers, SceneSettings, Toggle

SPILLED = []
PLACES = np.array([[1.0, 1.0], [3.0, 2.0], [2.0, 4.0], [4.5, 4.0]])


class Settings(SceneSettings):
    preset = Choice("Preset", "slow", {"slow": "Slow", "quick": "Quick", "bad": "Refused"}, resets=["pause"])
    pause = Number("Seconds a step", lambda s: {"slow": 0.2}.get(s.preset, 0.0), 0, 1, step=0.05)
    who = Integer("Chosen", 0, 0, 3, names=list("ABCD"))
    halos = Toggle("Halos", True)
    arrows = Choice("Arrows", "straight", {"straight": "Nearly straight lines", "arched": "High arches"})
    tab = Choice("View", "plot", {"plot": "Chart", "words": "Words"})
    moved = Edits("Moved points", 0, 5, width=2)
    weights = Numbers("Weights", [0, 1, 2, 0], 0, 5, count=4)
    drawn = Numbers("Drawn points", [], 0, 1, width=2, most=5)


def inputs():
    words, file = st.text_input("Your words"), st.file_uploader("Your file")
    assert words != "break", "a fault in the page's own widgets"
    return f"{file.size} bytes; on disk: {bool(SPILLED)}" if file else words


def squares(pause):
    for step in itertools.count():
        time.sleep(pause)
        yield step**2


def view(s, visit):
    if s.preset == "bad":
        raise ValueError("this preset is refused")
    steps = visit.stream("squares", s.pause, lambda: squares(s.pause), steps=20, limit=40) or [0]
    frames = np.arange(len(steps))
    words = s.inputs or "Nothing typed"
    line = {"y": np.array(steps), "name": literal(words), "line": {"color": theme.css(theme.WARM)}}
    bars = {"type": "bar", "x": ["a", "b"], "marker": {"color": theme.css(0)}}
    charts = [
        Chart("trace", "Squares", figure(line, x="Step", y=words), cursor=frames, reveal=True),
        Chart("bars", "Bars", figure(bars), frames={0: {"y": np.column_stack([frames, steps])}}),
    ]
    texts = [
        Note("note", words, words),
        Table("table", "Rows", [words, "Step"], [[words, frames.astype(str)]], [1]),
    ]
    return View(
        idea="Everything that the player can draw.",
        controls=[
            *["preset", "pause", "who", "halos", "arrows"],
            Inline([Button("Clear", {"drawn": None}), Drawer("Your data")]),
            Group("More", [Hint("A hint")]),
        ],
        tabs="tab",
        panels=Column([Row(pictures(s, len(steps))), Row(charts if s.tab == "plot" else texts)]),
        timeline=Timeline(len(steps), 0.2, key=s.pause),
        readouts=[Readout("Steps", str(len(steps))), Readout("Square", [str(v) for v in steps], "good")],
        private=bool(s.inputs),
        results=(lambda: pd.DataFrame({"square": steps})) if len(steps) >= 20 else None,
    )


def pictures(s, frames):
    x, y = s.moved.over(PLACES).T
    links, colours, names = [1, 0, 1, 3], [0, 0, 0, 1], list("ABCD")
    dots = Dots("points", x, y, text=names, names=names, colour=colours, ring=np.arange(4) == s.who)
    dots.click, dots.drag = Pick("who"), Move("moved")
    plane = [
        Halos("halos", "points", links, colour=colours, opacity=s.halos),
        Arrows("links", "points", links, arch=s.arrows == "arched"),
        dots,
    ]
    row, column = np.divmod(np.arange(4), 2)
    cells = Rects(
        "cells", column, row, column + 0.95, row + 0.95, np.array(s.weights) / 5, 1, colour=theme.ACCENT
    )
    cells.text, cells.drag = [f"{w:g}" for w in s.weights], Adjust("weights", [np.nan, *s.weights[1:]])
    ink = [
        Heat("heat", np.eye(4) * np.linspace(0, 1, frames)[:, None, None], (0, 0, 0.4, 0.4)),
        Lines("outline", [0.5, 0.9, 0.7, 0.5], [0.1, 0.1, 0.4, 0.1], fill=0.2, colour=2),
        Texts("count", 0.5, 0.9, value=np.arange(frames)[:, None], digits=0),
        Dots("drawn", s.drawn[::2], s.drawn[1::2], 5),
    ]
    return [
        Picture(
            "plane",
            "Plane",
            plane,
            (0, 5),
            (0, 5),
            x_axis=Axis("East"),
            y_axis=Axis("North"),
            legend={"One": 1},
        ),
        Picture("matrix", "Matrix", [cells], (0, 2), (2, 0), equal=True),
        Picture("paper", "Paper", ink, (0, 1), (0, 1), draw=Draw("drawn")),
    ]


if __name__ == "__main__":
    sys.modules["explorer.scenes.gallery"] = sys.modules[__name__]
    app.PAGES.append(Page("gallery", "Gallery"))
    SpooledTemporaryFile.rollover = lambda file: SPILLED.append(file)
    app.main()
