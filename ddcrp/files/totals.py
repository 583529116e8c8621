"""Telling a row of totals from a row of data that only starts with a word such as "Average".

A row that is wrongly dropped is lost, so the word alone is never enough.
"""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ddcrp.files.cells import is_missing
from ddcrp.files.dates import looks_like_date
from ddcrp.files.numbers import number_readings

_SUM = r"(?:grand |sub-?)?totals?|sum|summe|gesamt|(?:gesamt)?ergebnis"
# In order of preference, since "Grand Total" fits the first two.
_FORMS = {
    "alone": re.compile(rf"({_SUM}|average|mean)(?::| \(.*\))?", re.IGNORECASE),
    "after a name": re.compile(rf".{{1,80}} ({_SUM}):?", re.IGNORECASE),
    "before a name": re.compile(rf"({_SUM}):? .{{1,80}}", re.IGNORECASE),
}
_MEANS = {"average", "mean"}
# Total is a company and a kind of eclipse, and Average is a rating.
_ALSO_NAMES = {"total", "average"}
# A total is often taken before its parts are rounded.
_TOLERANCE = 0.002
_MOST_COLUMNS_ADDED = 5
_MOST_DECIMALS = 12


class Totals(NamedTuple):
    """The indices of the rows that are ``shown`` to sum up others, and of those that only seem to."""

    shown: set[int]
    doubtful: set[int]


class _Label(NamedTuple):
    column: int
    word: str
    form: str


def find_totals(rows: list[list[str]], valued: list[int]) -> Totals:
    """``valued`` are the columns of numbers or dates."""
    groups: dict[_Label, list[int]] = defaultdict(list)
    for k, row in enumerate(rows if valued else []):
        if label := _label(row):
            groups[label].append(k)
    totals = Totals(set(), set())
    evidence = _Evidence(rows, valued, [k for group in groups.values() for k in group])
    for label, group in groups.items():
        if evidence.shows_totals(group, label):
            totals.shown.update(group)
        else:
            totals.doubtful.update(evidence.unlike_a_category(group, label.column))
    return totals


def _label(row: list[str]) -> _Label | None:
    first = row[0] or next(filter(None, row))
    for form, pattern in _FORMS.items():
        if match := pattern.fullmatch(first):
            return _Label(row.index(first), match[1].casefold(), form)
    return None


class _Evidence:
    """Compares a ``group`` of rows that share a label with the ordinary rows, which have no such label."""

    def __init__(self, rows: list[list[str]], valued: list[int], labelled: list[int]) -> None:
        self.rows = rows
        self.valued = valued
        self.is_ordinary = np.ones(len(rows), bool)
        self.is_ordinary[labelled] = False
        self.ordinary = np.flatnonzero(self.is_ordinary)

    def shows_totals(self, group: list[int], label: _Label) -> bool:
        if label.form != "alone":
            # Many names hold such a word, as "Total protein" does, so only arithmetic can tell.
            return not self._is_lone_insider(group) and self._add_up(group, label)
        is_undated = not self._has_date(group[0])
        return (
            (is_undated and label.column in self.valued)
            or (is_undated and label.word not in _ALSO_NAMES and self._ends_a_list(group, label.column))
            or (not self._is_lone_insider(group) and self._leave_a_column_empty(group))
            # Any ordinary value may lie near the mean, so a row with its own date is never taken for one.
            or ((is_undated or label.word not in _MEANS) and self._add_up(group, label))
        )

    def unlike_a_category(self, group: list[int], column: int) -> list[int]:
        """The rows with no date, and a label that no other row has."""
        counts = Counter(self._cell(k, column) for k in group)
        return [k for k in group if counts[self._cell(k, column)] == 1 and not self._has_date(k)]

    def _is_lone_insider(self, group: list[int]) -> bool:
        """One row, with ordinary rows both above and below it."""
        return len(group) == 1 and len(self.ordinary) > 0 and self.ordinary[0] < group[0] < self.ordinary[-1]

    def _ends_a_list(self, group: list[int], column: int) -> bool:
        """One row at the top or the bottom of a column that has a different name for every row."""
        if len(group) > 1 or self._is_lone_insider(group):
            return False
        names = [self._cell(k, column) for k in self.ordinary.tolist()]
        return len(set(names)) == len(names)

    def _leave_a_column_empty(self, group: list[int]) -> bool:
        """The rows all lack something, such as a date, that every ordinary row has."""
        if not len(self.ordinary):
            return False
        columns = range(len(self.rows[self.ordinary[0]]))
        empty = [j for j in columns if all(is_missing(self._cell(k, j)) for k in group)]
        return any(not any(is_missing(self._cell(k, j)) for k in self.ordinary.tolist()) for j in empty)

    def _add_up(self, group: list[int], label: _Label) -> bool:
        """In some column, each row has the sum or the mean of a block of other rows."""
        is_mean = label.word in _MEANS
        ends_a_list = is_mean and self._ends_a_list(group, label.column)
        for column in self._numbers:
            decimals = _decimals(column[group])
            # A row that is rated Average is apt to hold the mean, but not with more decimals than the rest.
            if label.word == "average" and not ends_a_list and decimals <= _decimals(column[self.ordinary]):
                continue
            sums, counts = self._blocks(np.array(group), column)
            figures = sums / np.maximum(counts, 1) if is_mean else sums
            rounding = 0.5 * 10.0 ** -max(decimals, 1) if ends_a_list else 0
            agrees = np.isclose(column[group], figures, rtol=_TOLERANCE, atol=rounding) & (counts > 0)
            # A copy of one row, or a zero, may be a subtotal among others, but proves nothing.
            if agrees.any(axis=0).all() and (agrees & (counts > 1) & (sums != 0)).any():
                return True
        return False

    def _blocks(self, group: np.ndarray, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sum and the count of each block (axis 0) that each row of the group (axis 1) could sum up."""
        n = len(self.rows)
        run_starts = np.flatnonzero(np.diff(self.is_ordinary, prepend=False) & self.is_ordinary)
        edges = np.concatenate([[0], run_starts, [n]])
        following = np.searchsorted(run_starts, group) + 1
        spans = [
            # The run of ordinary rows above, and the one below.
            (edges[following - 1], group),
            (group, edges[np.minimum(following + 1, len(edges) - 1)]),
            # Back to the last row with the same label, and on to the next, past any lesser subtotals.
            (np.append(0, group[:-1]), group),
            (group, np.append(group[1:], n)),
            # The whole table.
            (np.zeros_like(group), np.full_like(group, n)),
        ]

        def added(values: np.ndarray) -> np.ndarray:
            running = np.append(0, np.cumsum(values * self.is_ordinary))
            in_spans = [running[stop] - running[start] for start, stop in spans]
            # Rows with other labels may be data too.
            all_others = values.sum() - values[group]
            return np.array([*in_spans, all_others])

        is_known = np.isfinite(column)
        return added(np.where(is_known, column, 0)), added(is_known.astype(int))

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


def _decimals(numbers: np.ndarray) -> int:
    """The fewest decimal places that can write all of the numbers."""
    enough = (d for d in range(_MOST_DECIMALS) if np.array_equal(numbers.round(d), numbers, equal_nan=True))
    return next(enough, _MOST_DECIMALS)
