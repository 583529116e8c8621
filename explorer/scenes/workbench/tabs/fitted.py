"""A series' fitted values and flagged rows, drawn over its picture."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.scenes.workbench.progress import Outcome
from explorer.scenes.workbench.study import Study
from explorer.view.marks import Dots, Layer, Lines
from explorer.view.panels import Picture
from explorer.view.theme import BAD, INK


def with_fitted(picture: Picture, study: Study, outcome: Outcome) -> Picture:
    if study.chosen is None or "flagged" not in outcome.answer.columns:
        return picture
    columns = pd.DataFrame(dict(outcome.answer.columns)).astype(float).iloc[study.shown]
    flagged = np.flatnonzero(columns["flagged"] == 1)
    names = study.model.columns.values
    x = study.canvas.x
    order = np.lexsort((x, study.chosen.entities[study.shown]))
    # No two entities share a table, so the line also breaks between entities.
    breaks = np.flatnonzero(np.diff(outcome.labels[study.shown][order])) + 1
    lines: list[Layer] = []
    rings: list[Layer] = []
    for band, height in enumerate(study.canvas.bands):
        fitted = columns.get("fitted" if len(names) == 1 else f"fitted_{names[band]}")
        # A random walk's fitted values are only where it started, so they would look like a poor fit.
        if fitted is not None and names[band] not in study.chosen.walks:
            along = np.insert(x[order], breaks, np.nan)
            heights = np.insert(height(fitted.to_numpy())[order], breaks, np.nan)
            lines.append(Lines(f"fitted {band}", along, heights, 1.6, colour=INK, opacity=0.8))
        if len(flagged):
            heights = height(study.model.x[study.shown[flagged], band])
            radius = study.canvas.radius + 4
            rings.append(Dots(f"flagged {band}", x[flagged], heights, radius, hollow=1.0, colour=BAD))
    legend = ({"Fitted": INK} if lines else {}) | ({"Flagged": BAD} if rings else {})
    return replace(picture, layers=[*rings, *picture.layers, *lines], legend=legend)
