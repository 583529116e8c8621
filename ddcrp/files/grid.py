"""A file as rows of cells, before anything is known about what they mean."""

from collections.abc import Iterable
from typing import NamedTuple

from ddcrp.files.limits import check_shape


class Grid(NamedTuple):
    """A file's non-empty rows, and the line on which each starts.

    ``typed`` has the cells as they are in the file, and ``rows`` has them without spaces at either end.
    ``separator`` is " " for columns aligned with spaces, and "" for a format that has none.
    """

    rows: list[list[str]]
    typed: list[list[str]]
    lines: list[int]
    separator: str
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def make_grid(numbered_rows: Iterable[tuple[int, list[str]]], separator: str = "") -> Grid:
    """Gather rows, each with its line. A file that is too large is refused as soon as that shows."""
    grid = Grid([], [], [], separator)
    width = 0
    for line, typed in numbered_rows:
        row = [cell.strip() for cell in typed]
        if any(row):
            grid.rows.append(row)
            grid.typed.append(row if row == typed else typed)
            grid.lines.append(line)
            width = max(width, len(row))
            check_shape(len(grid.rows), width)
    return grid
