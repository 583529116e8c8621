"""Separated text, such as CSV, as a grid of cells."""

import io
import re

from ddcrp.files.cells import is_value
from ddcrp.files.grid import Grid, make_grid
from ddcrp.files.overrules import Overrules
from ddcrp.files.separators import IN_QUOTES, guess_separator, split


def text_grid(text: str, overrules: Overrules) -> Grid:
    if overrules.skip or overrules.header:
        # These lines are emptied first, so that nothing in them can mislead the splitting of the rest.
        lines = enumerate(io.StringIO(text, newline=""), 1)
        text = "".join("\r\n" if overrules.leaves_out(number) else line for number, line in lines)
    separator = overrules.separator or guess_separator(text)
    well_quoted = _is_well_quoted(text, separator[0])
    grid = make_grid(split(io.StringIO(text, newline=""), separator, padded=not well_quoted), separator[0])
    line = _line_of_stray_quote(grid) if '"' in text else None
    if line is None:
        return grid
    if not well_quoted:
        raise ValueError(f"Line {line} has a quote that is not closed, which hides the rows after it")
    note = f"A quoted cell on line {line} holds what look like rows. If they are rows, remove the quotes."
    return grid._replace(notes=(note,))


def _is_well_quoted(text: str, separator: str) -> bool:
    """Whether every quote opens a cell, closes one, or is doubled inside one, as RFC 4180 asks."""
    inside_a_cell = rf"[^{re.escape(separator)}\r\n]"
    return bool(re.fullmatch(rf'(?:[^"]++|(?<!{inside_a_cell}){IN_QUOTES}(?!{inside_a_cell}))*+', text))


def _line_of_stray_quote(grid: Grid) -> int | None:
    """A cell may hold line breaks, but one that holds rows of data probably began with a stray quote."""
    for row, line in zip(grid.typed, grid.lines, strict=True):
        for cell in row:
            if "\n" not in cell and "\r" not in cell:
                continue
            swallowed = [part.split(grid.separator) for part in cell.splitlines()[1:] if part]
            if swallowed and all(len(part) >= len(row) and any(map(is_value, part)) for part in swallowed):
                return line
    return None
