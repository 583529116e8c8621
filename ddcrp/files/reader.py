"""The one reader: a path or bytes in, a ``Table`` out. Nothing is written to disk."""

import os
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ddcrp._runtime import checks
from ddcrp.files.cells import Grid
from ddcrp.files.columns import Column
from ddcrp.files.errors import counted, on_lines, quoted
from ddcrp.files.layout import Layout, distinct_names, find_table, is_period
from ddcrp.files.limits import MAX_BYTES, check_bytes
from ddcrp.files.table import Table
from ddcrp.files.text import text_grid
from ddcrp.files.workbook import workbook_grid

Source = str | os.PathLike[str] | bytes

_SENTINELS = (-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0, -99999.0)


def read_table(
    source: Source,
    *,
    date_order: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    strict: bool = True,
) -> Table:
    """Read a CSV, TSV, text or xlsx file, from its path or its bytes.

    ``date_order`` ("dmy" or "mdy") and ``decimal`` ("point" or "comma") are needed only after an
    ``AmbiguousError``. With ``strict=False``, a column with a typo or an ambiguity stays text, and its error
    waits in ``Table.faults`` for whoever wants to use that column.
    """
    checks.choice("date_order", date_order, (None, "dmy", "mdy"))
    checks.choice("decimal", decimal, (None, "point", "comma"))
    grid = read_grid(source, sheet)
    layout = _with_time_downwards(find_table(grid))
    columns = [Column(name, layout.columns[j], layout.lines_in(j)) for j, name in enumerate(layout.names)]
    orders = _agreed(c.dates[0].order for c in columns if len(c.dates) == 1)
    marks = _agreed(next(iter(c.numbers)) for c in columns if len(c.numbers) == 1 and not c.dates)
    series, faults = {}, {}
    for column in columns:
        order = date_order or (orders if len(column.dates) > 1 else None)
        try:
            series[column.name] = column.read(order, decimal or _decimal_mark(column, grid.separator, marks))
        except ValueError as fault:
            if strict:
                raise
            series[column.name], faults[column.name] = column.as_text(), fault.with_traceback(None)
    frame, lines = pd.DataFrame(series), np.array(layout.lines)
    notes = [*grid.notes, *layout.notes, *(note for column in columns for note in column.notes)]
    faulty_dates = tuple(column.name for column in columns if column.name in faults and column.dates)
    return Table(frame, (*notes, *_sentinel_notes(frame, lines)), faults, faulty_dates, lines, grid.sheets)


def read_grid(source: Source, sheet: str | None = None) -> Grid:
    """The content decides whether a file is a workbook, whatever its name."""
    if not isinstance(source, bytes):
        with open(os.fspath(source), "rb") as file:
            source = file.read(MAX_BYTES + 1)
    check_bytes(len(source))
    if not source:
        raise ValueError("The file is empty")
    if source.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("The file is an old xls workbook, or has a password. Save it as plain xlsx or CSV")
    return workbook_grid(source, sheet) if source.startswith(b"PK\x03\x04") else text_grid(source)


def _agreed(evidence: Iterable[str]) -> str | None:
    """The convention that the unambiguous columns share, if they share one."""
    found = set(evidence) - {"", "either"}
    return found.pop() if len(found) == 1 else None


def _decimal_mark(column: Column, separator: str, elsewhere: str | None) -> str | None:
    """Settle a column of cells like 1.234 or 1,234, if the rest of the file can."""
    if len(column.numbers) < 2:
        return None
    mark = "point" if any("." in text for text in column.texts) else "comma"
    if mark == "point" and separator in (",", ""):
        return "point"
    if elsewhere or separator == ",":
        return elsewhere or "point"
    # Three decimals in every cell is a format. In only some of them, it is as likely to be thousands.
    in_every_cell = all("." in text or "," in text for text in column.texts)
    return mark if in_every_cell and (mark == "point" or separator == ";") else None


def _with_time_downwards(layout: Layout) -> Layout:
    """Turn a table with years across the top, so that each of its rows becomes a column."""
    periods = [j for j, name in enumerate(layout.names) if is_period(name)]
    if len(periods) < 3 or 2 * len(periods) < len(layout.names):
        return layout
    labels = [cells for j, cells in enumerate(layout.columns) if j not in periods]
    label = max(labels, key=lambda cells: len(set(cells)), default=[f"line {k}" for k in layout.lines])
    times = tuple(layout.names[j] for j in periods)
    names = distinct_names(["year" if times[0].isdecimal() else "date", *label])
    series = zip(*(layout.columns[j] for j in periods), strict=True)
    note = f"Time runs across the file, so each of its {counted(len(times), 'period')} became a row."
    lines = list(range(2, len(times) + 2))
    return Layout(names, [times, *series], lines, [*layout.notes, note], [layout.lines[0] - 1, *layout.lines])


def _sentinel_notes(frame: pd.DataFrame, lines: np.ndarray) -> Iterable[str]:
    for name, column in frame.select_dtypes("number").items():
        values = column.to_numpy()
        lowest = np.fmin.reduce(values)
        if lowest in _SENTINELS and not ((values > lowest) & (values < lowest / 2)).any():
            where = on_lines(lines[values == lowest].tolist())
            yield f"{quoted(name)} has {lowest:g} ({where}). If that means missing, empty those cells."
