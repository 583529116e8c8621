"""The distance between a table's rows, and a decay to suit it."""

import numpy as np
import pandas as pd

from ddcrp import decays, distances
from ddcrp._runtime.checks import MAX_CELLS
from ddcrp.files.errors import bad_cell, listed
from ddcrp.files.table import Table
from ddcrp.fitting.choices import DECAYS, Choices
from ddcrp.fitting.columns import Columns
from ddcrp.fitting.times import joined_times
from ddcrp.weights import runs_on_sums

# Every sweep visits every pair that has weight, so the default stops well short of the library's limit.
MAX_ROWS_FOR_ALL_PAIRS = 500
_NEIGHBOURS_IN_A_WINDOW = 10
#: Under regions, each place can link to this many of the nearest.
NEAREST_PLACES = 6
# The most that a window may reach when the user has not given its width: in all, or else for each row.
_PAIRS_IN_A_WINDOW = 4_000_000
_PAIRS_A_ROW_IN_A_WINDOW = 50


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


def neighbours(distance: distances.Distance) -> distances.Distance:
    """The network itself, or one that joins each place to its nearest others."""
    if isinstance(distance, distances.Euclidean | distances.Haversine):
        return distance.nearest(NEAREST_PLACES)
    return distance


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
    return DECAYS[name](parameter), notes  # type: ignore[call-arg]


def check_pairs(distance: distances.Distance, decay: decays.Decay, most: float, *, learned: bool) -> None:
    """Refuse a decay that would be too costly, before any of its pairs is stored."""
    most = min(most, MAX_CELLS)
    # Past this, a learned window could not leave each row's own place, and would only give the places back.
    most_tied = min(most, _pairs_for_a_window(distance)) if learned and decay.reach < np.inf else most
    if runs_on_sums(distance, decay) or distance.n**2 <= most_tied:
        return
    if (tied := distance.estimate_pairs(np.finfo(float).tiny)) > most_tied:
        raise ValueError(
            f"Too many rows share a place or time: they make about {tied:,.0f} pairs, and the limit here is "
            f"{most_tied:,.0f}. Average the rows that share one, take a sample of them, "
            "or let links go back in time under the exponential decay"
        )
    if (pairs := distance.estimate_pairs(decay.reach)) > most:
        raise ValueError(
            f"The decay reaches about {pairs:,.0f} pairs of rows, and the limit here is {most:,.0f}. "
            "Choose a narrower window"
        )


def _pairs_for_a_window(distance: distances.Distance) -> int:
    return max(_PAIRS_IN_A_WINDOW, _PAIRS_A_ROW_IN_A_WINDOW * distance.n)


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
    width = np.median(np.nanmax(nearest, axis=1)) + step / 2
    # Where many rows share each place, even the nearest other places may bring too many pairs.
    if distance.estimate_pairs(width) > _pairs_for_a_window(distance):
        width = nearest.min() / 2
    return float(f"{step:.3g}"), float(f"{width:.3g}")
