"""Telling a row of totals from a row of data that only starts with a word such as "Average"."""

import re
from collections import defaultdict
from functools import cached_property

import numpy as np

from ddcrp.files.cells import is_missing
from ddcrp.files.dates import looks_like_date
from ddcrp.files.numbers import number_readings

_LABEL = re.compile(
    r"(?P<word>(?:grand |sub-?)?totals?|sum|summe|gesamt|(?P<mean>average|mean))(?::| \(.*\))?", re.IGNORECASE
)
# A total is often taken before its parts are rounded.
_TOLERANCE = 0.002
_MOST_COLUMNS_ADDED = 5
_MOST_ROWS_CHECKED = 20


def total_rows(rows: list[list[str]], valued: list[int]) -> set[int]:
    """The indices of the rows that sum up the others. ``valued`` are the columns of numbers or dates."""
    labelled: dict[tuple[int, str, bool], list[int]] = defaultdict(list)
    for k, row in enumerate(rows if valued else []):
        first = row[0] or next(filter(None, row))
        if label := _LABEL.fullmatch(first):
            labelled[row.index(first), label["word"].casefold(), bool(label["mean"])].append(k)
    if not labelled:
        return set()
    evidence = _Evidence(rows, valued, [k for group in labelled.values() for k in group])
    totals: set[int] = set()
    for (column, _, is_mean), group in labelled.items():
        if (
            evidence.stand_among_values(group, column)
            or evidence.is_one_name_among_many(group, column)
            or evidence.leave_a_column_empty(group)
            or evidence.add_up(group, is_mean)
        ):
            totals.update(group)
    return totals


class _Evidence:
    """Compares a ``group`` of rows that share a label with the ordinary rows, which have no such label."""

    def __init__(self, rows: list[list[str]], valued: list[int], labelled: list[int]) -> None:
        self.rows = rows
        self.valued = valued
        self.ordinary = np.setdiff1d(np.arange(len(rows)), labelled)

    def stand_among_values(self, group: list[int], column: int) -> bool:
        """The label stands where other rows have a date or a number, and the row has no date of its own."""
        return column in self.valued and not self._has_date(group[0])

    def is_one_name_among_many(self, group: list[int], column: int) -> bool:
        """The column names each row, and so is no category that "Average" could belong to."""
        if len(group) > 1 or self._has_date(group[0]):
            return False
        names = [self._cell(k, column) for k in self.ordinary]
        return len(set(names)) == len(names)

    def leave_a_column_empty(self, group: list[int]) -> bool:
        """The rows all lack something, such as a date, that every ordinary row has."""
        if not len(self.ordinary) or (len(group) == 1 and self.ordinary[0] < group[0] < self.ordinary[-1]):
            return False
        columns = range(len(self.rows[self.ordinary[0]]))
        empty = [j for j in columns if all(is_missing(self._cell(k, j)) for k in group)]
        return any(not any(is_missing(self._cell(k, j)) for k in self.ordinary) for j in empty)

    def add_up(self, group: list[int], is_mean: bool) -> bool:
        """In some column, each row has the sum or the mean of the rows above it, below it, or all round."""
        # Any ordinary value may lie near the mean, so a row with a date of its own is never taken for one.
        if is_mean and self._has_date(group[0]):
            return False
        checked = group[:_MOST_ROWS_CHECKED]
        return any(all(self._adds_up(k, column, is_mean) for k in checked) for column in self._numbers)

    def _adds_up(self, k: int, column: np.ndarray, is_mean: bool) -> bool:
        above = self.ordinary[self.ordinary < k]
        below = self.ordinary[self.ordinary > k]
        all_others = np.delete(np.arange(len(self.rows)), k)
        blocks = (_last_run(above), _last_run(below[::-1]), self.ordinary, all_others)
        parts = (column[block][np.isfinite(column[block])] for block in blocks)
        figures = (part.mean() if is_mean else part.sum() for part in parts if len(part) > 1 and part.any())
        return any(np.isclose(column[k], figure, rtol=_TOLERANCE, atol=0) for figure in figures)

    @cached_property
    def _numbers(self) -> list[np.ndarray]:
        """The last few columns of values that vary, under each way of reading them."""
        everyone = range(len(self.rows))
        columns = ([self._cell(k, j) for k in everyone] for j in self.valued[-_MOST_COLUMNS_ADDED:])
        varying = (cells for cells in columns if len(set(cells)) > 1)
        return [values for cells in varying for values in number_readings(cells).values()]

    def _has_date(self, k: int) -> bool:
        cells = self.rows[k]
        return any(looks_like_date(cell) and not re.fullmatch(r"\d+[.,]\d+", cell) for cell in cells)

    def _cell(self, k: int, column: int) -> str:
        return self.rows[k][column] if column < len(self.rows[k]) else ""


def _last_run(indices: np.ndarray) -> np.ndarray:
    """The indices at the end that follow one another without a gap."""
    gaps = np.flatnonzero(abs(np.diff(indices)) > 1)
    return indices[gaps[-1] + 1 :] if len(gaps) else indices
