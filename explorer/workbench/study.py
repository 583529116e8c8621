"""A source and the settings, as a model and the picture to draw it on."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ddcrp import files, fitting
from explorer.timelines.natural.canvas import Canvas
from explorer.timelines.thinning import spread
from explorer.workbench.canvases import natural_canvas
from explorer.workbench.limits import MOST_DOTS, MOST_PAIRS
from explorer.workbench.loading import load, source_key
from explorer.workbench.settings import Settings
from explorer.workbench.source import Source


@dataclass(frozen=True)
class Study:
    """`shown` is the customers that `canvas` draws: all of them, or an even spread of a great many."""

    source: Source
    choices: fitting.Choices
    model: fitting.Model
    shown: np.ndarray
    canvas: Canvas
    key: Hashable

    @property
    def rows(self) -> pd.DataFrame:
        """The table, without a column for every word."""
        frame = self.source.table.frame
        return frame.iloc[:, : frame.shape[1] - len(self.source.words)]

    def shown_links(self, links: np.ndarray) -> np.ndarray:
        """Links between the dots, or -1 for a link to a customer that is not drawn."""
        dots = np.full(self.model.prior.n, -1)
        dots[self.shown] = np.arange(len(self.shown))
        return dots[links[..., self.shown]]

    def results(self, labels: np.ndarray, confidence: np.ndarray) -> pd.DataFrame:
        return fitting.results_table(files.Table(self.rows), self.model, labels, confidence)


def study_key(s: Settings) -> Hashable:
    given = None if s.learning else (s.alpha, s.scale)
    return source_key(s), s.distance, s.decay, s.likelihood, given


def prepare(s: Settings) -> Study:
    source = load(s)
    choices = replace(
        source.choices,
        **s.reach.columns,
        decay=s.decay,
        scale=None if s.learning or s.decay == "constant" else s.scale,
        alpha=None if s.learning else s.alpha,
        likelihood=None if s.likelihood == "suggested" else s.likelihood,
    )
    model = fitting.build_model(source.table, choices, source.edges, most_pairs=MOST_PAIRS)
    shown = spread(model.prior.n, MOST_DOTS)
    return Study(source, choices, model, shown, natural_canvas(s, source, model, shown), study_key(s))
