"""Numbers that stand for a missing value, such as −999."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ddcrp.files.errors import first_few, on_lines, quoted
from ddcrp.files.names import PLACE_WORDS, name_words
from ddcrp.files.numbers import number_readings
from ddcrp.files.table import Table

_NINES = re.compile(r"-9\.?9[9.]*")
_FAR_IN_SDS = 2


def without_marks(table: Table, marks: Sequence[str] | None) -> Table:
    """Empty the cells that equal the user's ``marks`` or, if those are None, a number that is plainly one."""
    frame = table.frame.copy(deep=False)
    numbers = frame.select_dtypes("number")
    if marks is not None:
        # They are compared as numbers too, so that -999 matches -999.0.
        marked = [values[0] for mark in marks for values in number_readings([mark]).values()]
        frame[numbers.columns] = numbers.mask(numbers.isin(marked))
        return replace(table, frame=frame)
    notes = []
    for name, column in numbers.items():
        values = column.to_numpy()
        lowest = float(np.fmin.reduce(values))
        if _is_plainly_a_mark(lowest, values) and not _is_a_place(name, table):
            frame[name] = column.mask(values == lowest)
            advice = "It was taken to mean missing. To keep it, give 'none' as the mark for missing values."
        elif _may_be_a_mark(lowest, values):
            advice = "If that means missing, give it as a mark for missing values."
        else:
            continue
        where = on_lines(table.only([name]).lines_of(values == lowest))
        notes.append(f"{quoted(name)} has {lowest:g} ({where}). {advice}")
    return replace(table, frame=frame, notes=(*table.notes, *first_few(notes)))


def _is_plainly_a_mark(lowest: float, values: np.ndarray) -> bool:
    """The number is repeated, it is the only negative one, and it is far below the rest."""
    negative = values[values < 0]
    if len(negative) < 2 or (negative != lowest).any():
        return False
    others = values[values >= 0]
    levels = np.unique(others)
    # In a scale such as −1, 0, 1, the negative number is only the next step.
    if len(levels) < 3 or levels[0] - lowest <= 2 * np.diff(levels).min():
        return False
    with np.errstate(over="ignore"):
        return _is_nines(lowest) or levels[0] - lowest > _FAR_IN_SDS * others.std()


def _may_be_a_mark(lowest: float, values: np.ndarray) -> bool:
    return lowest <= -99 and _is_nines(lowest) and not ((values > lowest) & (values < lowest / 2)).any()


def _is_nines(number: float) -> bool:
    return _NINES.fullmatch(f"{number:.10g}") is not None


def _is_a_place(name: str, table: Table) -> bool:
    """One station in the west, among others in the east, is a repeated negative number too."""
    axes = {"x", "y"}
    is_axis = name.casefold() in axes and axes <= {other.casefold() for other in table.frame.columns}
    return is_axis or not PLACE_WORDS.isdisjoint(name_words(name))
