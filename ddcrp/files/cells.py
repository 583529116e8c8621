"""What a single cell looks like. These glances find the table, whose columns are then parsed whole."""

import re

from ddcrp.files.dates import looks_like_date
from ddcrp.files.flags import without_flag
from ddcrp.files.numbers import looks_like_number

_MISSING = re.compile(
    r"|n\.?/?a\.?|n\.?d\.?|nan|nat|null|none|nil|missing|unknown|no data|<na>|[(\[](?:na|x)[)\]]|[-–—.*?:…]+"
    r"|: [a-z]{1,3}|#(?:n/a|na|div/0!|value!|ref!|num!|name\?|null!)|#{2,}",
    re.IGNORECASE,
)
_LONGEST_VALUE = 400
YES_OR_NO = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Whether the cell could be a number, a date, or a yes or no."""
    if len(cell) > _LONGEST_VALUE:
        return False
    is_answer = len(cell) > 1 and cell.lower() in YES_OR_NO
    return looks_like_number(without_flag(cell)) or looks_like_date(cell) or is_answer


def is_period(cell: str) -> bool:
    """A year or a date, such as heads a column in a table with time across the top."""
    is_year = re.fullmatch(r"(1[5-9]|2[01])\d\d", without_flag(cell))
    return bool(is_year) or (looks_like_date(cell) and "." not in cell)


def filled_cells(row: list[str], columns: list[int]) -> list[str]:
    """The row's cells in these columns, without those that are missing."""
    return [row[j] for j in columns if j < len(row) and not is_missing(row[j])]
