"""Numbers that stand for a missing value, such as −999. One that could be real is kept, with a note."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ddcrp.files.errors import first_few, on_lines, quoted
from ddcrp.files.names import PLACE_WORDS, name_words
from ddcrp.files.numbers import number_readings
from ddcrp.files.table import Table

_NINES = re.compile(r"-?9\.?9[9.]*")
# These are common as real values too, so they must lie much further out than a row of nines.
_SHORT_CODES = (-1, -9)
_FAR_IN_SDS = 2
_PLAINLY_FAR_IN_SDS = 5
_PLAINLY_FAR_IN_TIMES = 100
_TAKEN = "It was taken to mean missing. To keep it, give 'none' as the mark for missing values."
_KEPT = "It was kept as a number. If it means missing, give it as a mark for missing values."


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
        for mark, is_plain in _suspects(column.dropna().to_numpy()):
            if is_plain and not _is_a_place(name, table):
                frame[name] = frame[name].mask(column == mark)
                advice = _TAKEN
            elif _is_nines(mark) or not _is_a_place(name, table):
                advice = _KEPT
            else:
                continue
            where = on_lines(table.only([name]).lines_of((column == mark).to_numpy()))
            notes.append(f"{quoted(name)} has {mark:.10g} ({where}). {advice}")
    return replace(table, frame=frame, notes=(*table.notes, *first_few(notes)))


def _suspects(values: np.ndarray) -> Iterator[tuple[float, bool]]:
    """The lowest and the highest value, if they may be marks, each with whether it plainly is one."""
    if not len(values):
        return
    lowest = float(values.min())
    sds = _sds_below_the_rest(lowest, values)
    is_code = _is_nines(lowest) or (lowest in _SHORT_CODES and sds > _PLAINLY_FAR_IN_SDS)
    # A refund of −9.99 has its sale of 9.99.
    if sds and is_code and -lowest not in values:
        yield lowest, True
    elif sds > _FAR_IN_SDS or (sds and is_code) or (lowest < 0 and _are_lone_nines(lowest, values)):
        yield lowest, False
    highest = float(values.max())
    if highest > 0 and _are_lone_nines(highest, values):
        rest = values[(values != highest) & (values != lowest)]
        is_repeated = (values == highest).sum() > 1
        is_far = len(np.unique(rest)) > 1 and highest / _PLAINLY_FAR_IN_TIMES > abs(rest).max()
        yield highest, bool(is_repeated and is_far)


def _sds_below_the_rest(lowest: float, values: np.ndarray) -> float:
    """How far below the rest the number is, or 0 unless it is repeated and is the only negative one."""
    negative = values[values < 0]
    if len(negative) < 2 or (negative != lowest).any():
        return 0
    others = values[values >= 0]
    levels = np.unique(others)
    # In a scale such as −1, 0, 1, the negative number is only the next step.
    if len(levels) < 3 or levels[0] - lowest <= 2 * np.diff(levels).min():
        return 0
    with np.errstate(all="ignore"):
        return float((levels[0] - lowest) / others.std())


def _are_lone_nines(number: float, values: np.ndarray) -> bool:
    """A number such as 99 or −999.9, with no other value even half as far out."""
    return abs(number) >= 99 and _is_nines(number) and not (values[values != number] / number > 0.5).any()


def _is_nines(number: float) -> bool:
    return _NINES.fullmatch(f"{number:.10g}") is not None


def _is_a_place(name: str, table: Table) -> bool:
    """One station in the west, among others in the east, is a repeated negative number too."""
    axes = {"x", "y"}
    is_axis = name.casefold() in axes and axes <= {other.casefold() for other in table.frame.columns}
    return is_axis or not PLACE_WORDS.isdisjoint(name_words(name))
