"""Finding the table in a grid, among the titles, comments, totals and footnotes around it."""

import re
from itertools import islice, zip_longest
from typing import NamedTuple

from ddcrp.files.cells import filled_cells, is_missing, is_value
from ddcrp.files.errors import MisreadError, on_lines, quoted
from ddcrp.files.grid import Grid
from ddcrp.files.header import Header, find_header
from ddcrp.files.names import distinct_names
from ddcrp.files.overrules import Overrules
from ddcrp.files.totals import find_totals

_REMARK = re.compile(r"[#*†‡©]|```|//|[(\[]\w[)\]] |(sources?|notes?|footnotes?|quelle)\b.*:", re.IGNORECASE)
_MOST_ROWS_QUOTED = 3


class Layout(NamedTuple):
    """Column ``names``, each column's cells as they were typed, and the line of each row.

    In a table that was turned on its side, ``column_lines`` is the line that each column came from.
    """

    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]
    notes: list[str]
    header_line: int
    column_lines: list[int] | None = None

    def lines_in(self, column: int) -> list[int]:
        """The line in the file of each cell of a column."""
        return [self.column_lines[column]] * len(self.lines) if self.column_lines else self.lines


def find_table(grid: Grid, overrules: Overrules) -> Layout:
    grid = _without_lines_left_out(grid, overrules)
    valued = _value_columns(grid.rows)
    header = find_header(grid, valued, overrules)
    body, doubtful = _body(grid, header, valued, overrules)
    if not body:
        remedies = {"header": ["LINE"], "keep": ["LINES"]}
        raise MisreadError("The file has no rows of data under its header", remedies)
    width = len(header.names or grid.rows[body[0]])
    remarked = {k for k in body if _ends_in_a_remark(grid.rows[k], width, valued)}
    rows = []
    for k in body:
        if k in remarked:
            rows.append([*grid.typed[k][:width], " ".join(filter(None, grid.rows[k][width:]))])
        else:
            _check_width(grid.rows[k], grid.lines[k], width, grid.separator)
            rows.append(grid.typed[k])
    names, columns = _named_columns(header.names, rows)
    notes = _notes(grid, header, body)
    if doubtful:
        where = on_lines([grid.lines[k] for k in doubtful])
        kept = f"Kept as data, since nothing but a word suggests a total: {where}."
        notes.append(f"{kept} {_start(grid, doubtful[0])} If it is a total, skip its line.")
    if remarked:
        where = on_lines([grid.lines[k] for k in sorted(remarked)])
        notes.append(f"Words after the last column were put in a column of their own: {where}.")
    header_line = grid.lines[header.rows[0]] if header.rows else 0
    return Layout(names, columns, [grid.lines[k] for k in body], notes, header_line)


def _without_lines_left_out(grid: Grid, overrules: Overrules) -> Grid:
    if overrules.header and overrules.header not in grid.lines:
        raise ValueError(f"Line {overrules.header} cannot be the header, because no row starts there")
    left = [k for k, line in enumerate(grid.lines) if not overrules.leaves_out(line)]
    if not left:
        raise ValueError("The file is empty" + (", once those lines are skipped" if overrules.skip else ""))
    return grid._replace(
        rows=[grid.rows[k] for k in left],
        typed=[grid.typed[k] for k in left],
        lines=[grid.lines[k] for k in left],
    )


def _value_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold numbers or dates, judged on rows from all through the file."""
    wanted = max(8, min(60, 6000 // len(rows[len(rows) // 2])))
    sample = rows[:: len(rows) // wanted + 1] + rows[-1:]
    rows = [row for row in sample if not _REMARK.match(row[0]) or any(map(is_value, row[1:]))]
    verdicts = [
        [is_value(c) for c in cells if not is_missing(c)] for cells in zip_longest(*rows, fillvalue="")
    ]
    return [j for j, votes in enumerate(verdicts) if any(votes) and 3 * sum(votes) >= len(votes)]


def _body(grid: Grid, header: Header, valued: list[int], overrules: Overrules) -> tuple[list[int], list[int]]:
    """The indices of the rows of data, and of those among them that may be totals."""
    end = len(grid.rows)
    while end > header.start and _is_footnote(grid, end - 1, valued):
        end -= 1
    body = [k for k in range(header.start, end) if not _is_aside(grid.rows[k], header.names, valued)]
    totals = find_totals([grid.rows[k] for k in body], valued)
    shown = {body[position] for position in totals.shown}
    doubtful = {body[position] for position in totals.doubtful}
    kept = {k for k, line in enumerate(grid.lines) if line in overrules.keep}
    return sorted((set(body) - shown) | kept), sorted(doubtful - kept)


def _is_footnote(grid: Grid, k: int, valued: list[int]) -> bool:
    """Whether a row at the end is prose, rather than a row of data with its values missing or mistyped."""
    row = grid.rows[k]
    text = " ".join(filter(None, row))
    cells = filled_cells(row, valued)
    opening = text if grid.separator == " " else next(filter(None, row)) + " "
    if _REMARK.match(opening) and not text.startswith("#"):
        is_complete = len(cells) >= max(1, len(valued)) and all(map(is_value, cells))
        has_several_values = sum(map(is_value, row[1:])) > 1 and grid.separator != " "
        return not has_several_values and (not is_complete or ":" in row[0])
    if not valued or (cells and 2 * sum(map(is_value, cells)) >= len(cells)):
        return False
    if not re.search(r"[^\W\d_]{4}", text):
        return False
    if 0 in valued:
        return not is_value(row[0]) or (grid.separator == " " and len(row) != len(grid.rows[k // 2]))
    set_apart = grid.lines[k] > grid.lines[k - 1] + 1
    return (set_apart or ":" in row[0] or row[0].count(" ") > 4) and not any(map(str.isdigit, "".join(cells)))


def _is_aside(row: list[str], names: list[str], valued: list[int]) -> bool:
    """A comment, a rule or the header again, among the rows."""
    first = row[0] or next(filter(None, row))
    if first[0] == "#" and not is_missing(first):
        return first.startswith("# ") or not any(map(is_value, filled_cells(row, valued)))
    if first.startswith(("---", ":--", "===")):
        return len(row) > 1 and not "".join(row).strip("-=:+")
    return row == names


def _ends_in_a_remark(row: list[str], width: int, valued: list[int]) -> bool:
    """Whether a whole row of values is followed by words, such as "Provisional"."""
    if not any(row[width:]) or width - 1 not in valued:
        return False
    has_more_numbers = re.search(r"\d", "".join(row[width:]))
    return not has_more_numbers and all(map(is_value, filled_cells(row[:width], valued)))


def _check_width(row: list[str], line: int, width: int, separator: str) -> None:
    if any(row[width:]):
        hint = "Put quotes round any cell that holds the separator, and give every column a name"
    elif len(row) < width and separator == " ":
        hint = "Where spaces separate the columns, write NA for a missing value"
    else:
        return
    raise MisreadError(
        f"Line {line} has {len(row)} cells, but the table has {width} columns. {hint}",
        {"skip": [str(line)], "separator": ["CHARACTER"], "header": ["LINE"]},
    )


def _named_columns(names: list[str], rows: list[list[str]]) -> tuple[list[str], list[tuple[str, ...]]]:
    """The names and cells of every column that has either."""
    columns = list(zip_longest(*rows, fillvalue=""))
    columns += [("",) * len(rows)] * (len(names) - len(columns))
    names = names + [""] * (len(columns) - len(names))
    used = [j for j, name in enumerate(names) if name or any(map(str.strip, columns[j]))]
    return distinct_names([names[j] for j in used]), [columns[j] for j in used]


def _notes(grid: Grid, header: Header, body: list[int]) -> list[str]:
    used = {*header.rows, *body}
    skipped = [k for k in range(len(grid.rows)) if k not in used]
    notes = [] if header.rows else ["The file has no header, so its columns are numbered."]
    lines_spanned = grid.lines[body[-1]] - grid.lines[body[0]] + 1
    if len(grid.rows[body[0]]) == 1 and lines_spanned > len(body) + len(skipped):
        notes.append("Empty lines were skipped. In a file of one column, write NA for a missing value.")
    if skipped:
        where = on_lines([grid.lines[k] for k in skipped])
        # The rows that could be data are quoted, those under the header first.
        in_turn = sorted(skipped, key=lambda k: k < header.start)
        with_values = (k for k in in_turn if any(map(is_value, grid.rows[k])))
        starts = [_start(grid, k) for k in islice(with_values, _MOST_ROWS_QUOTED)]
        notes.append(
            " ".join([f"Skipped as titles, units, comments, totals or footnotes: {where}.", *starts])
        )
    return notes


def _start(grid: Grid, k: int) -> str:
    return f"Line {grid.lines[k]} reads {quoted(', '.join(filter(None, grid.rows[k])))}."
