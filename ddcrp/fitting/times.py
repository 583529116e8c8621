"""A time that a table spreads over several columns."""

import pandas as pd

from ddcrp.files.dates import MONTH_NAMES
from ddcrp.files.errors import listed
from ddcrp.files.table import Table

_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")


def joined_times(table: Table, first: str) -> tuple[pd.DataFrame, list[str]] | None:
    """A year with its month and day, or a date with its time of day; and a note that says so."""
    by_name = {name.casefold(): name for name in table.frame.columns}
    if first.casefold() == "year" and "month" in by_name and table.kind(first) == "number":
        names = [by_name[part] for part in ("year", "month", "day") if part in by_name]
        times = _calendar_dates(table, names)
    elif table.kind(first) == "date" and "time" in by_name and table.kind(by_name["time"]) == "text":
        names = [first, by_name["time"]]
        times = table.frame[first].dt.normalize() + _times_of_day(table.frame[names[1]])
    else:
        return None
    if 2 * times.isna().sum() > len(times):
        return None
    return times.reset_index(drop=True).to_frame("date"), [f"Joined {listed(names)} into one time."]


def _calendar_dates(table: Table, names: list[str]) -> pd.Series:
    parts = pd.DataFrame({"day": 1, **{name.casefold(): table.frame[name] for name in names}})
    if table.kind(names[1]) == "text":
        parts["month"] = pd.to_datetime(parts["month"].str.lower().map(MONTH_NAMES), format="%b").dt.month
    return pd.to_datetime(parts.apply(pd.to_numeric, errors="coerce"), errors="coerce")


def _times_of_day(cells: pd.Series) -> pd.Series:
    clocks = [pd.to_datetime(cells, format=form, errors="coerce") for form in _CLOCKS]
    best = max(clocks, key=lambda clock: clock.count())
    return best - best.dt.normalize()
