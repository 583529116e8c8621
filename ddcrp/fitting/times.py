"""A time that a table spreads over several columns."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from ddcrp.files.dates import MONTH_NAMES
from ddcrp.files.table import Table, name_words

YEAR_NAMES = ("year", "yr", "jahr", "année", "año")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_MONTH_NUMBERS = {name: pd.Timestamp(f"1 {short} 2000").month for name, short in MONTH_NAMES.items()}


class _Part(NamedTuple):
    """A column's names, its range, and the letter that may come before its numbers, as in Q3."""

    names: set[str]
    low: int
    high: int
    letter: str = ""


_MONTH = _Part({"month", "mo", "monat", "period"}, 1, 12, "m")
_QUARTER = _Part({"quarter", "qtr", "period"}, 1, 4, "q")
_WEEK = _Part({"week", "wk"}, 1, 53, "w")
_DAY = _Part({"day", "dy", "tag"}, 1, 31)
_DAY_OF_YEAR = _Part({"doy", "yday", "dayofyear", "day"}, 1, 366)
_TIME_OF_DAY = {
    "h": _Part({"hour", "hr"}, 0, 24),
    "m": _Part({"minute"}, 0, 59),
    "s": _Part({"second"}, 0, 60),
}


class Joined(NamedTuple):
    """Each row's time, and the columns that it came from."""

    times: pd.Series
    names: tuple[str, ...]


def joined_times(table: Table, first: str, values: Collection[str] = ()) -> Joined | None:
    """A year or a date in column ``first``, with the finer parts that columns other than ``values`` hold."""
    parts = _Parts(table, {first, *values})
    if table.kind(first) == "date":
        days = table.frame[first]
    elif table.kind(first) == "number" and name_words(first)[-1:] in ([name] for name in YEAR_NAMES):
        days = _calendar_dates(table.frame[first], parts)
    else:
        return None
    if days is None or not days.equals(days.dt.normalize()):
        return None
    times = days + _time_of_day(parts)
    return Joined(times, (first, *parts.used)) if parts.used and _mostly(times) else None


class _Parts:
    """Finds the columns that hold parts of a time, and remembers which it has handed out."""

    def __init__(self, table: Table, taken: set[str]) -> None:
        self.frame = table.frame
        self.free = {name: "".join(name_words(name)) for name in table.frame.columns if name not in taken}
        self.used: list[str] = []

    def numbers(self, part: _Part) -> pd.Series | None:
        for name in (name for name, word in self.free.items() if word in part.names):
            cells = self.frame[name].astype(str).str.lower()
            # A bare number under "period" could count anything.
            if self.free[name] == "period" and not cells.str.startswith(part.letter).any():
                continue
            numbers = pd.to_numeric(cells.str.removeprefix(part.letter), errors="coerce")
            if part is _MONTH:
                numbers = numbers.fillna(cells.map(_MONTH_NUMBERS))
            numbers = numbers.where(numbers.isin(range(part.low, part.high + 1)))
            if _mostly(numbers):
                self.used.append(name)
                return numbers
        return None

    def clock(self) -> pd.Series | None:
        for name in (name for name, word in self.free.items() if word in ("time", "hour")):
            cells = self.frame[name].astype(str)
            best = max((pd.to_datetime(cells, format=form, errors="coerce") for form in _CLOCKS), key=_count)
            if _mostly(best):
                self.used.append(name)
                return best - best.dt.normalize()
        return None


def _calendar_dates(years: pd.Series, parts: _Parts) -> pd.Series | None:
    def dates(month: pd.Series | int, day: pd.Series | int | None = None) -> pd.Series:
        columns = {"year": years, "month": month, "day": 1 if day is None else day}
        return pd.to_datetime(pd.DataFrame(columns), errors="coerce")

    if (month := parts.numbers(_MONTH)) is not None:
        return dates(month, parts.numbers(_DAY))
    if (week := parts.numbers(_WEEK)) is not None:
        # The first ISO week is the one that holds 4 January.
        return dates(1, 4) + pd.to_timedelta(7 * (week - 1) - dates(1, 4).dt.day_of_week, unit="D")
    if (day := parts.numbers(_DAY_OF_YEAR)) is not None:
        return dates(1) + pd.to_timedelta(day - 1, unit="D")
    quarter = parts.numbers(_QUARTER)
    return None if quarter is None else dates(3 * quarter - 2)


def _time_of_day(parts: _Parts) -> pd.Series | pd.Timedelta:
    if (clock := parts.clock()) is not None:
        return clock
    total = pd.Timedelta(0)
    for unit, part in _TIME_OF_DAY.items():
        if (numbers := parts.numbers(part)) is None:
            break
        total = total + pd.to_timedelta(numbers, unit=unit)
    return total


def _count(cells: pd.Series) -> int:
    return int(cells.count())


def _mostly(cells: pd.Series) -> bool:
    return 2 * _count(cells) >= len(cells)
