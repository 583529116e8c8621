"""Finding the table in a grid: its header, and the titles, comments, totals and footnotes around it."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ddcrp.files.cells import Grid, is_missing, is_value
from ddcrp.files.dates import looks_like_date
from ddcrp.files.errors import on_lines

_UNIT = re.compile(
    r"[(\[].*[)\]]|[%‰$€£]|°\w?|[kcmµn]?[mgsl][23²³]?(/\w+)?|[ymdhs:/. -]{8,}|deg(rees)?( ?\w+)?|utc|units?"
    r"|met(re|er)s|per ?cent|ppm|h?pa|ft|usd|eur|years|days|hours|minutes|seconds",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|average|mean)(:| \(.*\))?", re.IGNORECASE)
_REMARK = re.compile(r"[#*†‡©]|```|//|[(\[]\w[)\]] |(sources?|notes?|footnotes?|quelle)\b.*:", re.IGNORECASE)
_LONGEST_PREAMBLE = 200


class Layout(NamedTuple):
    """Column ``names``, each column's cells, and the line of each row.

    In a table that was turned on its side, ``column_lines`` is the line that each column came from.
    """

    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]
    notes: list[str]
    column_lines: list[int] | None = None

    def lines_in(self, column: int) -> list[int]:
        """The line in the file of each cell of a column."""
        return [self.column_lines[column]] * len(self.lines) if self.column_lines else self.lines


def find_table(grid: Grid) -> Layout:
    if not grid.rows:
        raise ValueError("The file is empty")
    valued = _value_columns(grid.rows)
    header, start = _find_header(grid.rows, valued)
    names = [] if header is None else _uncommented(grid.rows[header], grid.separator)
    end = len(grid.rows)
    while end > start and _is_footnote(grid, end - 1, valued):
        end -= 1
    body = [k for k in range(start, end) if not _is_aside(grid.rows[k], names, valued)]
    if not body:
        raise ValueError("The file has no rows of data under its header")
    rows, lines = [grid.rows[k] for k in body], [grid.lines[k] for k in body]
    _check_widths(rows, lines, len(names or rows[0]), grid.separator)
    notes = _notes(grid, header, body)
    columns = list(zip_longest(*rows, fillvalue=""))
    pairs = [pair for pair in zip_longest(names, columns) if pair[0] or any(pair[1] or ())]
    names = distinct_names([name or "" for name, _ in pairs])
    return Layout(names, [cells or ("",) * len(rows) for _, cells in pairs], lines, notes)


def distinct_names(names: list[str]) -> list[str]:
    """Tidy names that differ whatever their letter case."""
    taken: dict[str, str] = {}
    repeats: Counter[str] = Counter()
    for k, given in enumerate(names):
        name = base = unicodedata.normalize("NFC", " ".join(given.split())) or f"column {k + 1}"
        while name.casefold() in taken:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        taken[name.casefold()] = name
    return list(taken.values())


def is_period(cell: str) -> bool:
    """A year or a date, such as heads a column in a table with time across the top."""
    return bool(re.fullmatch(r"(1[5-9]|2[01])\d\d", cell)) or (looks_like_date(cell) and "." not in cell)


def _value_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold numbers or dates, judged on rows from all through the file."""
    wanted = max(8, min(60, 6000 // len(rows[len(rows) // 2])))
    sample = rows[:: len(rows) // wanted + 1] + rows[-1:]
    rows = [row for row in sample if not _REMARK.match(row[0]) or any(map(is_value, row[1:]))]
    verdicts = [
        [is_value(c) for c in cells if not is_missing(c)] for cells in zip_longest(*rows, fillvalue="")
    ]
    return [j for j, votes in enumerate(verdicts) if any(votes) and 3 * sum(votes) >= len(votes)]


def _pick(row: list[str], columns: list[int]) -> list[str]:
    return [row[j] for j in columns if j < len(row) and not is_missing(row[j])]


def _find_header(rows: list[list[str]], valued: list[int]) -> tuple[int | None, int]:
    """The header's index, if there is one, and that of the first row of data."""
    top = rows[:_LONGEST_PREAMBLE]
    widths = Counter(sum(map(bool, row)) for row in top)
    filled = max(widths, key=lambda width: (widths[width], width))
    if not valued:
        first = next(k for k, row in enumerate(top) if sum(map(bool, row)) >= filled)
        return first, first + 1
    first = next((k for k, row in enumerate(top) if _is_data(row, valued, filled)), min(1, len(top) - 1))
    ranks = {k: _rank_as_header(top[k], valued, filled) for k in range(first)}
    header = max(ranks, key=lambda k: (ranks[k], k), default=None)
    if (header is None or sum(map(bool, top[header])) < filled - 1) and _counts_along(top[first], valued):
        return first, first + 1
    if header is None or not ranks[header][0]:
        return None, first
    start = header + 1
    while start < first and (_is_units(top[start]) or _is_second_heading(top[start], valued)):
        start += 1
    return header, start


def _is_data(row: list[str], valued: list[int], filled: int) -> bool:
    cells = _pick(row, valued)
    wide = 2 * sum(map(bool, row)) > filled or len(cells) > 1
    return wide and bool(cells) and all(map(is_value, cells)) and not row[0].startswith("# ")


def _rank_as_header(row: list[str], valued: list[int], filled: int) -> tuple[bool, ...]:
    """A header is wide and holds words. Of rows that tie, the one nearest the data is taken."""
    cells = [row[j] for j in valued if j < len(row) and row[j]]
    return (
        bool(cells) and sum(map(bool, row)) >= min(2, filled, max(valued) + 1 - (not row[0])),
        not _is_units(row),
        not row[0].startswith("#"),
        2 * sum(map(is_value, cells)) < len(cells) or _counts_along(row, valued),
        len(cells) >= len(valued) - (not row[0]),
        not all(re.search(r"\d[.,]|[.,]\d|^\d", cell) for cell in cells),
    )


def _counts_along(row: list[str], valued: list[int]) -> bool:
    """Whether the row's values are successive periods, or 0, 1, 2, …, and so are the columns' names."""
    cells = _pick(row, valued)
    if len(cells) < 3 or len(set(cells)) < len(cells):
        return False
    if not all(cell.isdecimal() for cell in cells):
        return all(map(is_period, cells))
    steps = {int(b) - int(a) for a, b in pairwise(cells)}
    if all(map(is_period, cells)):
        return all(0 < step <= 10 for step in steps) or all(-10 <= step < 0 for step in steps)
    return cells[0] == "0" and steps == {1}


def _is_units(row: list[str]) -> bool:
    return all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in row)


def _is_second_heading(row: list[str], valued: list[int]) -> bool:
    cells = _pick(row, valued)
    return len(cells) > 1 and not re.search(r"\d", "".join(cells)) and not any(map(is_value, cells))


def _uncommented(header: list[str], separator: str) -> list[str]:
    if header[0] == "#" and separator == " ":
        return header[1:]
    return [header[0].removeprefix("# "), *header[1:]]


def _is_footnote(grid: Grid, k: int, valued: list[int]) -> bool:
    """Whether a row at the end is prose, rather than a row of data with its values missing or mistyped."""
    row = grid.rows[k]
    text = " ".join(filter(None, row))
    cells = _pick(row, valued)
    if _REMARK.match(text) and not text.startswith("#"):
        return 0 in valued or len(cells) < max(1, len(valued)) or not all(map(is_value, cells)) or ":" in text
    if not valued or (cells and 2 * sum(map(is_value, cells)) >= len(cells)):
        return False
    if not re.search(r"[^\W\d_]{4}", text):
        return False
    if 0 in valued:
        return not is_value(row[0]) or (grid.separator == " " and len(row) != len(grid.rows[k // 2]))
    set_apart = grid.lines[k] > grid.lines[k - 1] + 1
    return (set_apart or ":" in row[0] or row[0].count(" ") > 4) and not any(map(str.isdigit, "".join(cells)))


def _is_aside(row: list[str], names: list[str], valued: list[int]) -> bool:
    """A comment, a rule, a total or the header again, among the rows."""
    first = row[0] or next(filter(None, row))
    if first[0].isdigit():
        return row == names
    if first[0] == "#" and not is_missing(first):
        return first.startswith("# ") or not any(map(is_value, _pick(row, valued)))
    if first.startswith(("---", ":--", "===")):
        return len(row) > 1 and not "".join(row).strip("-=:+")
    return row == names or (bool(valued) and _TOTAL.fullmatch(first) is not None)


def _check_widths(rows: list[list[str]], lines: list[int], width: int, separator: str) -> None:
    for row, line in zip(rows, lines, strict=True):
        if len(row) > width and any(row[width:]):
            hint = "Put quotes round any cell that holds the separator, and give every column a name"
        elif len(row) < width and separator == " ":
            hint = "Where spaces separate the columns, write NA for a missing value"
        else:
            continue
        raise ValueError(f"Line {line} has {len(row)} cells, but the table has {width} columns. {hint}")


def _notes(grid: Grid, header: int | None, body: list[int]) -> list[str]:
    used = {header, *body}
    skipped = [line for k, line in enumerate(grid.lines) if k not in used]
    notes = ["The file has no header, so its columns are numbered."] if header is None else []
    if len(grid.rows[body[0]]) == 1 and grid.lines[body[-1]] - grid.lines[body[0]] >= len(body) + len(
        skipped
    ):
        notes.append("Empty lines were skipped. In a file of one column, write NA for a missing value.")
    if skipped:
        notes.append(f"Skipped as titles, units, comments, totals or footnotes: {on_lines(skipped)}.")
    return notes
