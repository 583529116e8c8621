"""What a single cell looks like. These glances find the table, whose columns are then parsed whole."""

import re
from typing import NamedTuple

from ddcrp.files.dates import looks_like_date
from ddcrp.files.numbers import looks_like_number

_MISSING = re.compile(
    r"|n\.?/?a\.?|n\.?d\.?|nan|nat|null|none|nil|missing|unknown|no data|<na>|[(\[](?:na|x)[)\]]|[-–—.*?:…]+"
    r"|#(?:n/a|na|div/0!|value!|ref!|num!|name\?|null!)|#{2,}",
    re.IGNORECASE,
)
YES_OR_NO = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}


class Grid(NamedTuple):
    """A file's non-empty rows of trimmed cells, the line on which each starts, and what separated the cells.

    The separator is "" for a workbook and " " for columns aligned with spaces.
    """

    rows: list[list[str]]
    lines: list[int]
    separator: str
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Whether the cell could be a number, a date, or a yes or no."""
    return looks_like_number(cell) or looks_like_date(cell) or (len(cell) > 1 and cell.lower() in YES_OR_NO)
