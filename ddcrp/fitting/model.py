"""A table and a user's choices, as a prior, a likelihood and data."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

import ddcrp
from ddcrp.files.errors import counted, listed, on_lines
from ddcrp.files.table import Table
from ddcrp.fitting.cautions import cautions
from ddcrp.fitting.choices import LIKELIHOODS, Choices
from ddcrp.fitting.columns import Columns, check_columns, choose_columns
from ddcrp.fitting.distance import check_pairs, choose_decay, make_distance, positions, unit_of
from ddcrp.fitting.likelihood import choose_likelihood
from ddcrp.likelihoods import Likelihood
from ddcrp.prior import Prior
from ddcrp.weights import RunningWeights

_STARTING_ALPHA = 0.1
_KINDS = {
    "time": "time in {}",
    "coords": "straight lines in {}",
    "latlon": "great circles from {}",
    "graph": "hops along the edges",
    "order": "the order of the rows",
}


@dataclass(frozen=True, eq=False)
class Model:
    """What inference needs. Customers are the table's rows that ``kept`` marks: those with a time or place.

    ``x`` is ``(N, D)``, and ``places`` has each customer's time or coordinates. Distances are in ``unit``.
    ``notes`` are for the user, and ``missing_notes`` are those of them about missing values and places.
    """

    prior: Prior
    likelihood: Likelihood
    x: np.ndarray
    learn_alpha: bool
    learn_decay: bool
    columns: Columns
    places: pd.DataFrame
    unit: str
    kept: np.ndarray
    notes: tuple[str, ...]
    missing_notes: tuple[str, ...]

    @property
    def learning(self) -> dict[str, Any]:
        """The keywords that tell ``gibbs`` and ``Sampler`` what to learn."""
        return {"learn_alpha": self.learn_alpha, "learn_decay": self.learn_decay}

    @property
    def pairs(self) -> int:
        """How many pairs of rows the prior keeps, each of which a sweep may visit."""
        return 0 if isinstance(self.prior.store, RunningWeights) else len(self.prior.log_weights.columns)

    def describe(self) -> list[str]:
        """The choices that were made, a line each."""
        return [
            f"Distance: {_KINDS[self.columns.kind].format(listed(self.columns.distance))}",
            f"Values: {listed(self.columns.values, 12)}",
            f"Model: {type(self.prior.decay).__name__} decay, {type(self.likelihood).__name__} likelihood",
        ]

    def gibbs(self, **options: Any) -> "ddcrp.Fit":
        """``ddcrp.gibbs``, learning whatever was not given."""
        return ddcrp.gibbs(self.prior, self.likelihood, self.x, **self.learning, **options)

    def check_variational(self) -> None:
        if not self.prior.sequential:
            raise ValueError("The variational method needs links that only go back in time. Use Gibbs")

    def for_variational(self, seed: int | None = None) -> "Model":
        """This model with nothing left to learn: a short Gibbs run supplies what was not given."""
        self.check_variational()
        if not (self.learn_alpha or self.learn_decay):
            return self
        fit = self.gibbs(draws=100, warmup=150, chains=2, seed=seed, progress=False)
        return replace(self, prior=fit.learned_prior(), learn_alpha=False, learn_decay=False)


def build_model(
    table: Table,
    choices: Choices | None = None,
    edges: np.ndarray | None = None,
    *,
    most_pairs: float = np.inf,
) -> Model:
    """With ``edges`` (pairs of row numbers), distance is hops along them unless ``choices`` names another.

    A decay that reaches more than ``most_pairs`` pairs of rows is refused before they are stored.
    """
    choices = choices or Choices()
    columns = choose_columns(table, choices, graph=edges is not None)
    check_columns(table, columns)
    places, place_notes = positions(table, columns)
    kept, kept_notes = _placed_rows(table, columns, places)
    places = places[kept].reset_index(drop=True)
    distance = make_distance(columns.kind, places, edges, choices.two_way)
    decay, decay_notes = choose_decay(distance, choices)
    check_pairs(distance, decay, most_pairs)
    likelihood, value_notes = choose_likelihood(table, columns.values, choices.likelihood)
    return Model(
        prior=Prior(distance, decay, choices.alpha or _STARTING_ALPHA),
        likelihood=LIKELIHOODS[likelihood](),
        x=table.frame[list(columns.values)].to_numpy(float)[kept],
        learn_alpha=choices.alpha is None,
        learn_decay=choices.scale is None and decay.parameter is not None,
        columns=columns,
        places=places,
        unit=unit_of(columns.kind, places),
        kept=kept,
        notes=(
            *columns.notes,
            *place_notes,
            *kept_notes,
            *value_notes,
            *cautions(table, columns.values, likelihood),
            *_ties(columns, places),
            *decay_notes,
        ),
        missing_notes=(*kept_notes, *value_notes),
    )


def _placed_rows(table: Table, columns: Columns, places: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Which rows have a time or place, and what the user should know about the others."""
    kept = places.notna().all(axis=1).to_numpy()
    if len(places[kept].drop_duplicates()) < 2:
        raise ValueError(
            f"Distance needs two different {columns.noun}s, but {listed(columns.distance)} has fewer"
        )
    if kept.all():
        return kept, []
    where = f"{counted((~kept).sum(), 'row')} ({on_lines(table.lines_of(~kept))})"
    return kept, [f"There is no {columns.noun} for {where}. Such rows stay in the results, with no table."]


def _ties(columns: Columns, places: pd.DataFrame) -> list[str]:
    repeats = int(places.duplicated().sum())
    return [f"An earlier row's {columns.noun} comes again in {counted(repeats, 'row')}."] if repeats else []
