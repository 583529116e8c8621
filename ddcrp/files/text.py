"""Separated text, such as CSV, as a grid of cells."""

import io
import re

from ddcrp.files.cells import is_value
from ddcrp.files.errors import on_lines
from ddcrp.files.grid import Grid, make_grid
from ddcrp.files.overrules import Overrules
from ddcrp.files.separators import IN_QUOTES, guess_separator, split

_LINE_BREAK = re.compile(r"[\r\n]")


def text_grid(text: str, overrules: Overrules) -> Grid:
    if overrules.skip or overrules.header:
        # These lines are emptied first, so that nothing in them can mislead the splitting of the rest.
        lines = enumerate(io.StringIO(text, newline=""), 1)
        text = "".join("\r\n" if overrules.leaves_out(number) else line for number, line in lines)
    separator = overrules.separator or guess_separator(text)
    well_quoted = _is_well_quoted(text, separator[0])
    grid = make_grid(split(io.StringIO(text, newline=""), separator, padded=not well_quoted), separator[0])
    numbered_rows = zip(grid.lines, grid.typed, strict=True) if '"' in text else ()
    suspects = [line for line, row in numbered_rows if _holds_rows(row, grid.separator)]
    if not suspects:
        return grid
    if not well_quoted:
        raise ValueError(f"Line {suspects[0]} has a quote that is not closed, which hides the rows after it")
    note = (
        f"Quotes that open on {on_lines(suspects)} enclose what look like rows of the table, "
        "which were read as part of one cell. If they are rows, remove the quotes."
    )
    return grid._replace(notes=(note,))


def _is_well_quoted(text: str, separator: str) -> bool:
    """Whether every quote opens a cell, closes one, or is doubled inside one, as RFC 4180 asks."""
    inside_a_cell = rf"[^{re.escape(separator)}\r\n]"
    return bool(re.fullmatch(rf'(?:[^"]++|(?<!{inside_a_cell}){IN_QUOTES}(?!{inside_a_cell}))*+', text))


def _holds_rows(row: list[str], separator: str) -> bool:
    """A cell may hold line breaks, but one that holds rows of data probably began with a stray quote.

    The row is put back as the lines that it came from, since the quotes may open and close in any column.
    """
    if not _LINE_BREAK.search("".join(row)):
        return False
    cells = (cell if _LINE_BREAK.search(cell) else cell.replace(separator, "") for cell in row)
    lines = [line.split(separator) for line in _LINE_BREAK.split(separator.join(cells)) if line]
    like_rows = sum(len(line) >= len(row) and any(map(is_value, line)) for line in lines)
    return like_rows > 1 and 2 * like_rows > len(lines)
