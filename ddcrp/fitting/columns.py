"""Which columns give the distance, and which are the values to cluster."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ddcrp.files.errors import listed, quoted
from ddcrp.files.table import Table, name_words
from ddcrp.fitting.choices import Choices
from ddcrp.fitting.likelihood import suggest
from ddcrp.fitting.times import YEAR_NAMES, joined_times

# Coarsest first, since "year" beside "day" is the better clock.
_CALENDAR = ("date", "datetime", "timestamp", *YEAR_NAMES, "time", "t", "period")
_TIMES = (*_CALENDAR, "quarter", "month", "week", "day", "hour", "minute", "second", "step")
_LATITUDES, _LONGITUDES = {"lat", "latitude"}, {"lon", "long", "lng", "longitude"}
_LABELS = {"id", "code", "zip"}
_RESULTS = {"table", "confidence"}


class Columns(NamedTuple):
    """``kind`` is "time", "coords", "latlon", "graph" or "order", and ``distance`` the columns it uses."""

    kind: str
    distance: tuple[str, ...]
    values: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @property
    def noun(self) -> str:
        """What a row's position is called."""
        return "time" if self.kind in ("time", "order") else "place"


def choose_columns(table: Table, choices: Choices, *, graph: bool = False) -> Columns:
    """Take the columns that ``choices`` names, and choose the rest. Faulty columns are not passed over."""
    named = _found(table, choices.values)
    kind, distance = _named_distance(table, choices) or (("graph", ()) if graph else _guess(table, named))
    joined = joined_times(table, distance[0], named) if kind == "time" else None
    placing = joined.names if joined else _node_numbers(table) if kind == "graph" else distance
    candidates = named or _without_flags(table, _measurements(table, placing), choices.likelihood)
    flat = [name for name in candidates if table.kind(name) == "number" and _is_flat(table, name)]
    values = tuple(name for name in candidates if name not in flat)
    notes = [f"Left out, for being empty or the same in every row: {listed(flat)}."] if flat else []
    unused = [name for name in table.frame.columns if name not in {*candidates, *placing}]
    if unused and not named:
        notes.append(f"Not used: {listed(unused)}.")
    if kind == "order" and not choices.row_order:
        notes.append("No column of times or places was found, so the order of the rows stands for time.")
    return Columns(kind, distance, values, tuple(notes))


def check_columns(table: Table, columns: Columns) -> None:
    for name in (*columns.distance, *columns.values):
        kind = table.kind(name)
        if kind == "faulty":
            raise table.faults[name]
        is_clock = columns.kind == "time" and name not in columns.values
        if kind != "number" and not (kind == "date" and is_clock):
            example = str(table.frame[name].dropna().iloc[0])
            wanted = "numbers or dates" if is_clock else "numbers"
            raise ValueError(f"Column {quoted(name)} must hold {wanted}, but has {quoted(example)}")
    if len(table.frame) == 1:
        raise ValueError("The table has only one row, and it takes at least two to find clusters")
    if not columns.values:
        raise ValueError(" ".join(["There is no column of numbers to cluster.", *columns.notes[:1]]))


def _found(table: Table, names: Sequence[str] | None) -> tuple[str, ...]:
    names = [names] if isinstance(names, str) else names or ()
    return tuple(dict.fromkeys(map(table.find, names)))


def _named_distance(table: Table, choices: Choices) -> tuple[str, tuple[str, ...]] | None:
    for kind in ("time", "coords", "latlon"):
        if names := _found(table, getattr(choices, kind)):
            if kind == "latlon" and len(names) < 2:
                raise ValueError("The latitude and the longitude must be different columns")
            return kind, names
    return ("order", ()) if choices.row_order else None


def _guess(table: Table, values: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    free = [name for name in table.frame.columns if name not in values and table.kind(name) != "text"]
    free = [name for name in free if table.kind(name) == "faulty" or _tells_rows_apart(table, name, values)]
    clocks = [name for name in free if table.kind(name) == "date" or name in table.faulty_dates]
    clocks += [name for word in _TIMES for name in free if _is_called(name, {word})]
    clocks += [name for name in free if _holds_years(table, name)]
    if clocks:
        return "time", (clocks[0],)
    for kind, axes in (("latlon", (_LATITUDES, _LONGITUDES)), ("coords", ({"x"}, {"y"}))):
        pair = tuple(next((name for name in free if _is_called(name, words)), "") for words in axes)
        if all(pair) and (values or _measurements(table, pair)):
            return kind, pair
    counters = [name for name in free if _is_counter(table, name)]
    return ("time", (counters[0],)) if counters else ("order", ())


def _is_called(name: str, words: set[str]) -> bool:
    """The name is one of the words, perhaps with a unit: "Time (s)" and "lat_deg", but not "time spent".

    A latitude or longitude may also say whose it is, as "pickup_latitude" does.
    """
    first, *rest = name_words(name.partition("(")[0].partition("[")[0]) or [""]
    units = {"s", "ms", "sec", "min", "h", "days", "utc", "deg", "dd", "m", "km", "n", "e", "period"}
    ends_as_place = words & set(rest[-1:]) & (_LATITUDES | _LONGITUDES) - {"long"}
    return bool(ends_as_place) or (first in words and set(rest) <= units)


def _holds_years(table: Table, name: str) -> bool:
    """A name such as "survey_year" or "Fiscal Year", over numbers that can be years."""
    called = table.kind(name) == "number" and not set(name_words(name)).isdisjoint(YEAR_NAMES)
    return called and bool(table.frame[name].dropna().isin(range(1500, 2200)).all())


def _tells_rows_apart(table: Table, name: str, values: tuple[str, ...]) -> bool:
    """One year or one date throughout still does, with its months or hours."""
    if not _is_flat(table, name):
        return True
    joined = joined_times(table, name, values)
    return joined is not None and joined.times.nunique() > 1


def _node_numbers(table: Table) -> tuple[str, ...]:
    """The first column, if it is whole numbers that could be an edge list's names for the rows."""
    name = table.frame.columns[0]
    cells = table.frame[name]
    return (name,) if table.kind(name) == "number" and cells.is_unique and (cells % 1 == 0).all() else ()


def _is_flat(table: Table, name: str) -> bool:
    return table.frame[name].nunique() < 2


def _is_counter(table: Table, name: str) -> bool:
    """Whether the column only numbers the rows, in equal steps."""
    if table.kind(name) != "number" or len(table.frame) < 4 or len(table.frame.columns) < 2:
        return False
    steps = np.diff(table.frame[name].to_numpy(float))
    return bool(steps[0] != 0 and np.allclose(steps, steps[0], atol=0))


def _without_flags(table: Table, names: tuple[str, ...], likelihood: str | None) -> tuple[str, ...]:
    """Beside measurements, a yes/no column would only cut every table in two."""
    varying = [name for name in names if table.kind(name) == "number" and not _is_flat(table, name)]
    x = table.frame[varying].to_numpy(float)
    is_flag = (np.isin(x, (0, 1)) | np.isnan(x)).all(axis=0)
    if is_flag.all() or (likelihood or suggest(x)) not in ("gaussian", "diagonal"):
        return names
    flags = set(itertools.compress(varying, is_flag))
    return tuple(name for name in names if name not in flags)


def _measurements(table: Table, distance: tuple[str, ...]) -> tuple[str, ...]:
    """The numbers that are not times, places, labels or the results of an earlier fit."""
    earlier = _RESULTS if set(table.frame.columns) >= _RESULTS else set()
    taken = {*distance, *earlier, *table.faulty_dates}
    numbers = [n for n in table.frame.columns if n not in taken and table.kind(n) in ("number", "faulty")]
    return tuple(
        name
        for name in numbers
        if not _is_called(name, {*_TIMES, *_LATITUDES, *_LONGITUDES} - {"t"})
        and not _holds_years(table, name)
        and not _LABELS.intersection(name_words(name)[-1:])
        and not (len(numbers) > 1 and _is_counter(table, name))
    )
