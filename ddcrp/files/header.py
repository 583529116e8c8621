"""Finding the columns' names, and the row on which the data starts.

Throughout, ``valued`` lists the columns that hold numbers or dates, and ``filled`` is how many cells the
usual row fills.
"""

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ddcrp.files.cells import filled_cells, is_missing, is_period, is_value
from ddcrp.files.grid import Grid
from ddcrp.files.overrules import Overrules

_UNIT = re.compile(
    r"[(\[].*[)\]]|[%‰$€£]|°\w?|[kcmµn]?[mgsl][23²³]?(/\w+)?|[ymdhs:/. -]{8,}|deg(rees)?( ?\w+)?|utc|units?"
    r"|met(re|er)s|per ?cent|ppm|h?pa|ft|usd|eur|years|days|hours|minutes|seconds",
    re.IGNORECASE,
)
# A column's width and type, such as 10d, F8.2 or %5.1f.
_FORMAT = re.compile(r"\d+[a-zA-Z]|[AFI]\d+(\.\d+)?|%[\d.]*[a-z]")
_LONGEST_PREAMBLE = 200


class Header(NamedTuple):
    """The ``names``, the indices of the ``rows`` that they came from, and that of the first row of data."""

    names: list[str]
    rows: list[int]
    start: int


def find_header(grid: Grid, valued: list[int], overrules: Overrules) -> Header:
    if overrules.header == 0:
        return Header([], [], 0)
    top = grid.rows[:_LONGEST_PREAMBLE]
    widths = Counter(sum(map(bool, row)) for row in top)
    filled = max(widths, key=lambda width: (widths[width], width))
    first = _first_data(top, valued, filled)
    if overrules.header:
        # The lines above the header have been left out already.
        return _header_at(grid, 0, first, valued)
    first_kept = bisect_left(grid.lines, min(overrules.keep)) if overrules.keep else len(grid.rows)
    first = min(first, first_kept)
    if not valued:
        widest = next(k for k, row in enumerate(top) if sum(map(bool, row)) >= filled)
        return _header_at(grid, widest, 0, valued) if widest < first_kept else Header([], [], first_kept)
    if stacked := _stacked_header(top, first):
        return stacked
    ranks = {k: _rank_as_header(top[k], valued, filled) for k in range(first)}
    best = max(ranks, key=lambda k: (ranks[k], k), default=None)
    too_narrow = best is None or sum(map(bool, top[best])) < filled - 1
    if too_narrow and first < first_kept and _counts_along(top[first], valued):
        return _header_at(grid, first, first, valued)
    if best is None or not ranks[best][0] or _is_only_a_comment(top[best], top[first], grid.separator):
        return Header([], [], first)
    return _header_at(grid, best, first, valued)


def _header_at(grid: Grid, k: int, first: int, valued: list[int]) -> Header:
    """Row ``k`` has the names. The rows between it and row ``first`` may say more about the columns."""
    start = k + 1
    while start < first and _describes_columns(grid.rows[start], valued):
        start += 1
    return Header(_uncommented(grid.rows[k], grid.separator), [k], start)


def _first_data(top: list[list[str]], valued: list[int], filled: int) -> int:
    """The first row that is plainly data."""
    first = next((k for k, row in enumerate(top) if _is_data(row, valued, filled)), min(1, len(top) - 1))
    # Formats such as 15s pass for numbers with a unit, but then the next row would look the same.
    if first + 1 < len(top) and _is_formats(top[first]) and not _is_formats(top[first + 1]):
        return first + 1
    return first


def _is_data(row: list[str], valued: list[int], filled: int) -> bool:
    cells = filled_cells(row, valued)
    wide = 2 * sum(map(bool, row)) > filled or len(cells) > 1
    return wide and bool(cells) and all(map(is_value, cells)) and not row[0].startswith("# ")


def _stacked_header(top: list[list[str]], first: int) -> Header | None:
    """Several full rows of names over a row that names only the first column, as pandas writes them."""
    last = first - 1
    if last < 2 or any(top[last][1:]) or is_value(top[last][0]) or _describes_columns(top[last], []):
        return None
    width = len(top[first])
    start = last
    while start > 0 and len(top[start - 1]) == width and all(top[start - 1][1:]):
        start -= 1
    levels = [row[1:] for row in top[start:last]]
    if len(levels) < 2 or len(top[last]) != width or any(map(_is_units, levels)):
        return None
    telling = [level for level in levels if len(set(level)) > 1] or levels[:1]
    names = [" ".join(parts) for parts in zip(*telling, strict=True)]
    return Header([top[last][0], *names], list(range(start, first)), first)


def _rank_as_header(row: list[str], valued: list[int], filled: int) -> tuple[bool, ...]:
    """What speaks for a row as the header, weightiest first. Of rows that tie, the last is taken."""
    cells = [row[j] for j in valued if j < len(row) and row[j]]
    values = sum(map(is_value, cells))
    counts_along = _counts_along(row, valued)
    merits = {
        "is wide": bool(cells) and sum(map(bool, row)) >= min(2, filled, max(valued) + 1 - (not row[0])),
        "is not units": not _is_units(row),
        "is no comment": not row[0].startswith("#"),
        "is mostly names": 2 * values < len(cells) or counts_along,
        "names every column": len(cells) >= len(valued) - (not row[0]),
        "has words": not all(re.search(r"\d[.,]|[.,]\d|^\d", cell) for cell in cells) or counts_along,
        "is only names": values == 0 or counts_along,
        "has different names": len(set(row[1:])) > 1 or len(row) < 3,
    }
    return tuple(merits.values())


def _counts_along(row: list[str], valued: list[int]) -> bool:
    """Whether the row's values are successive periods, or 0, 1, 2, …, and so are the columns' names."""
    cells = filled_cells(row, valued)
    if len(cells) < 3 or len(set(cells)) < len(cells):
        return False
    if not all(cell.isdecimal() for cell in cells):
        return all(map(is_period, cells))
    steps = {int(b) - int(a) for a, b in pairwise(cells)}
    if all(map(is_period, cells)):
        return all(0 < step <= 10 for step in steps) or all(-10 <= step < 0 for step in steps)
    return cells[0] == "0" and steps == {1}


def _describes_columns(row: list[str], valued: list[int]) -> bool:
    """A row of units, of formats, or of further names."""
    cells = filled_cells(row, valued)
    more_names = len(cells) > 1 and not re.search(r"\d", "".join(cells)) and not any(map(is_value, cells))
    return _is_units(row) or _is_formats(row) or more_names


def _is_units(row: list[str]) -> bool:
    return all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in row)


def _is_formats(row: list[str]) -> bool:
    return len(row) > 1 and all(map(_FORMAT.fullmatch, row))


def _is_only_a_comment(row: list[str], data: list[str], separator: str) -> bool:
    """A comment can be the header only if it has a name for each column."""
    names = _uncommented(row, separator)
    too_many = separator == " " and len(names) > len(data)
    return row[0].startswith("#") and (len(names) < sum(map(bool, data)) or too_many)


def _uncommented(row: list[str], separator: str) -> list[str]:
    if row[0] == "#" and separator == " ":
        return row[1:]
    return [row[0].removeprefix("# "), *row[1:]]
