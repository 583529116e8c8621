"""An edge list, matched to the rows of a table."""

import unicodedata

import numpy as np
import pandas as pd

from ddcrp.files.errors import quoted
from ddcrp.files.reader import Source, read_grid
from ddcrp.files.table import Table

_HEADINGS = ({"source", "from"}, {"target", "to"})


def read_edges(source: Source, table: Table, key: str | None = None) -> np.ndarray:
    """Read pairs of names as ``(E, 2)`` row numbers of ``table``.

    The ends are the columns headed source and target (or from and to), or else the first two. They are looked
    up in the column ``key``, by default the one that holds the most of them.
    """
    grid = read_grid(source)
    wide = [k for k, row in enumerate(grid.rows) if len(row) > 1 and not row[0].startswith("#")]
    while wide and sum(map(bool, grid.rows[wide[0]])) < 2:
        wide.pop(0)
    if not wide:
        raise ValueError("The edge list needs two columns: a source and a target")
    first, second = _end_columns(grid.rows[wide[0]])
    body = [k for k in range(wide[0], len(grid.rows)) if not grid.rows[k][0].startswith("#")]
    cells = [[(grid.rows[k][j : j + 1] or [""])[0] for j in (first, second)] for k in body]
    ends = [_as_key(cell) for pair in cells for cell in pair]
    key, index = _best_key(table, key, set(ends))
    rows = index.get_indexer(ends).reshape(-1, 2)
    header = int((rows[0] < 0).all())
    for edge, end in np.argwhere(rows[header:] < 0)[:1] + np.array([header, 0]):
        name = quoted(cells[edge][end])
        raise ValueError(
            f"The edge list, line {grid.lines[body[edge]]}: {name} is not in column {quoted(key)}"
        )
    if len(rows) == header:
        raise ValueError("The edge list has no edge between rows of the table")
    return rows[header:]


def _end_columns(header: list[str]) -> list[int]:
    named = [[j for j, cell in enumerate(header) if cell.casefold() in words] for words in _HEADINGS]
    return [found[0] for found in named] if all(named) else [j for j, cell in enumerate(header) if cell][:2]


def _as_key(cell: object) -> str:
    text = unicodedata.normalize("NFC", str(cell)).casefold()
    return text.removesuffix(".0") if text[:-2].isdecimal() else text


def _best_key(table: Table, key: str | None, ends: set[str]) -> tuple[str, pd.Index]:
    names = list(table.frame.columns) if key is None else [table.find(key)]
    indexes = {name: pd.Index(table.frame[name].map(_as_key)) for name in names}
    best = max(indexes, key=lambda name: (len(ends.intersection(indexes[name])), indexes[name].is_unique))
    if ends.isdisjoint(indexes[best]):
        raise ValueError("No column of the table holds the names in the edge list")
    if not indexes[best].is_unique:
        twice = table.frame[best][indexes[best].duplicated()].iloc[0]
        raise ValueError(f"Column {quoted(best)} has {quoted(str(twice))} twice, so edges cannot tell which")
    return best, indexes[best]
