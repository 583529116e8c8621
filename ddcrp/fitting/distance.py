"""The distance between a table's rows, and a decay to suit it."""

import numpy as np
import pandas as pd

from ddcrp import decays, distances
from ddcrp.files.errors import bad_cell, listed
from ddcrp.files.table import Table
from ddcrp.fitting.choices import Choices
from ddcrp.fitting.columns import Columns
from ddcrp.fitting.times import joined_times
from ddcrp.weights import runs_on_sums

# Every sweep visits every pair that has weight, so the default stops well short of the library's limit.
MAX_ROWS_FOR_ALL_PAIRS = 500
_NEIGHBOURS_IN_A_WINDOW = 10


def positions(table: Table, columns: Columns) -> tuple[pd.DataFrame, list[str]]:
    """Each row's time or place, with NaN where it has none; and notes."""
    if not columns.distance:
        return pd.DataFrame({"row": np.arange(len(table.frame)) + 1}), []
    places = table.frame[list(columns.distance)].reset_index(drop=True)
    if columns.kind == "latlon":
        for name, limit in zip(columns.distance, (90, 360), strict=True):
            if (outside := (places[name].abs() > limit).to_numpy()).any():
                cell = f"{places[name][outside].iloc[0]:g}"
                raise bad_cell(
                    name, table.only([name]).lines_of(outside)[0], cell, f"is not within ±{limit} degrees"
                )
    if columns.kind == "time" and (joined := joined_times(table, columns.distance[0], columns.values)):
        note = f"Joined {listed(joined.names)} into one time. Distances are in days."
        return joined.times.reset_index(drop=True).to_frame("date"), [note]
    return places, []


def make_distance(
    kind: str, places: pd.DataFrame, edges: np.ndarray | None, two_way: bool
) -> distances.Distance:
    if kind == "graph":
        return distances.Graph(edges, len(places))
    if kind == "latlon":
        return distances.Haversine(places.iloc[:, 0], places.iloc[:, 1])
    if kind == "coords":
        return distances.Euclidean(places)
    return distances.Time(places.iloc[:, 0], sequential=not two_way)


def unit_of(kind: str, places: pd.DataFrame) -> str:
    """What distances are measured in, or "" if the table does not say."""
    if kind == "time":
        years = str(places.columns[0]).casefold() == "year"
        return "days" if places.dtypes.iloc[0].kind == "M" else "years" if years else ""
    return {"latlon": "km", "graph": "hops", "order": "rows"}.get(kind, "")


def choose_decay(distance: distances.Distance, choices: Choices) -> tuple[decays.Decay, list[str]]:
    """The decay asked for, or else the exponential wherever it is affordable. Learning starts from it."""
    name, notes = choices.decay or "exponential", []
    if (
        choices.decay is None
        and not runs_on_sums(distance, decays.Constant())
        and distance.n > MAX_ROWS_FOR_ALL_PAIRS
    ):
        name = "window"
        notes = [f"With {distance.n:,} rows, weighing every pair would be slow, so the decay is a window."]
    if name == "constant":
        return decays.Constant(), notes
    given = choices.scale is not None and name != "logistic"
    step, neighbourhood = (np.nan, np.nan) if given else _spacing(distance)
    parameter = choices.scale or (neighbourhood if name == "window" else 2 * step)
    if name == "logistic":
        return decays.Logistic(parameter, softness=step), notes
    return decays.Window(parameter) if name == "window" else decays.Exponential(parameter), notes


def check_pairs(distance: distances.Distance, decay: decays.Decay, most: float) -> None:
    if runs_on_sums(distance, decay) or distance.n**2 <= most:
        return
    if (pairs := distance.estimate_pairs(decay.reach)) > most:
        raise ValueError(
            f"The decay reaches about {pairs:,.0f} pairs of rows, and the limit here is {most:,.0f}. "
            "Choose a narrower window"
        )


def _spacing(distance: distances.Distance) -> tuple[float, float]:
    """The usual distance to the nearest other place, and a width that takes in a few neighbours."""
    if isinstance(distance, distances.Graph):
        return 1.0, 2.0
    gaps = distance.survey()
    gaps[gaps == 0] = np.inf
    nearest = np.sort(gaps, axis=1)[:, :_NEIGHBOURS_IN_A_WINDOW]
    nearest = np.where(np.isfinite(nearest), nearest, np.nan)[np.isfinite(nearest[:, 0])]
    if not len(nearest):
        return 1.0, 2.0
    step = np.median(nearest[:, 0])
    return float(f"{step:.3g}"), float(f"{np.median(np.nanmax(nearest, axis=1)) + step / 2:.3g}")
