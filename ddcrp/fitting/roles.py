"""What a column is for, judged by its name and its content: a time, a place, an identifier or a counter."""

import numpy as np
import pandas as pd

from ddcrp.files.names import PLACE_WORDS, name_words
from ddcrp.files.table import Table
from ddcrp.fitting.times import YEAR_NAMES, are_years, unnamed_parts

# Coarsest first, since "year" beside "day" is the better clock.
_CALENDAR = ("date", "datetime", "timestamp", *YEAR_NAMES, "time", "t", "period")
TIME_WORDS = (*_CALENDAR, "quarter", "month", "week", "day", "hour", "minute", "second", "step")
_ANY_FORM_OF_TIME = {*TIME_WORDS, "julian", "jd", "mjd", "unix", "epoch"}
_UNITS = {"s", "ms", "sec", "min", "h", "days", "utc", "deg", "dd", "m", "km", "n", "e", "period"}

# The last word of an identifier's name: always, over whole numbers, or over numbers that look issued.
_IDENTIFIERS = {"id", "code", "cd", "zip", "zipcode", "postcode"}
_SHORT_FOR_NUMBER = {"no", "nr", "ref"}
_ISSUED = {
    "number",
    "num",
    "reference",
    "key",
    "node",
    "serial",
    "account",
    "invoice",
    "order",
    "transaction",
}
_ISSUED |= {"ticket", "phone", "barcode", "sku", "isbn", "ean", "upc", "gtin", "card", *_SHORT_FOR_NUMBER}

_LEAST_ROWS_FOR_A_PATTERN = 4
_IN_STEP = 0.9999


def is_called(name: str, words: set[str]) -> bool:
    """The name is one of the words, perhaps with a unit: "Time (s)" and "lat_deg", but not "time spent".

    A latitude or longitude may also say whose it is, as "pickup_latitude" does.
    """
    first, *rest = name_words(name.partition("(")[0].partition("[")[0]) or [""]
    ends_as_place = words & set(rest[-1:]) & PLACE_WORDS - {"long"}
    return bool(ends_as_place) or (first in words and set(rest) <= _UNITS)


def holds_years(table: Table, name: str) -> bool:
    """Years under a name such as "survey_year", or years with fractions under one such as "decimal date"."""
    if table.kind(name) != "number":
        return False
    words = set(name_words(name))
    numbers = table.frame[name].dropna()
    if "date" in words or ("decimal" in words and not words.isdisjoint(YEAR_NAMES)):
        return are_years(np.floor(numbers))
    if not words.isdisjoint(YEAR_NAMES):
        return are_years(numbers)
    return name == table.frame.columns[0] and name in unnamed_parts(table)


def repeats_the_time(table: Table, name: str, times: pd.Series) -> bool:
    """Whether the column is the same time in another form, such as years with fractions or Julian days."""
    if table.kind(name) != "number" or times.dtype.kind not in "Mfiu":
        return False
    # A measurement, such as a population, can grow almost as evenly as time does.
    is_named_as_time = not _ANY_FORM_OF_TIME.isdisjoint(name_words(name))
    if not is_named_as_time and not 1500 <= table.frame[name].min() <= table.frame[name].max() < 2200:
        return False
    is_known = times.notna() & table.frame[name].notna()
    numbers = table.frame[name][is_known]
    times = times[is_known]
    if min(numbers.nunique(), times.nunique()) < _LEAST_ROWS_FOR_A_PATTERN:
        return False
    elapsed = (times - times.min()) / (times.max() - times.min())
    return bool(abs(np.corrcoef(numbers, elapsed)[0, 1]) > _IN_STEP)


def is_identifier(table: Table, name: str) -> bool:
    """Whether the column names things, as "Transaction No." does and "Sunspot number" does not."""
    words = name_words(name.replace("#", " no")) or [""]
    if words[-1] in _IDENTIFIERS or words[0] == "id":
        return True
    if table.kind(name) != "number":
        return False
    numbers = table.frame[name].dropna()
    if numbers.empty or (numbers % 1 != 0).any() or numbers.min() < 0:
        return False
    if _are_too_exact_to_be_measured(numbers):
        return True
    if words[-1] not in _ISSUED:
        return False
    # "NO" alone may be nitric oxide.
    if len(words) > 1 and words[-1] in _SHORT_FOR_NUMBER:
        return True
    are_long_alike = len(str(int(numbers.min()))) == len(str(int(numbers.max()))) >= 5
    return bool(are_long_alike or (numbers.is_unique and numbers.is_monotonic_increasing))


def _are_too_exact_to_be_measured(numbers: pd.Series) -> bool:
    """Whole numbers of 15 or 16 digits, as on cards. An amount that large is rounded, and ends in zeros."""
    return bool(numbers.between(1e14, 1e16).all() and (numbers % 1000 == 0).mean() < 0.5)


def is_counter(table: Table, name: str) -> bool:
    """Whether the column goes up or down in equal steps."""
    if table.kind(name) != "number" or len(table.frame) < _LEAST_ROWS_FOR_A_PATTERN:
        return False
    steps = np.diff(table.frame[name].to_numpy(float))
    return bool(table.frame.shape[1] > 1 and steps[0] != 0 and np.allclose(steps, steps[0], atol=0))


def is_row_numbers(table: Table, name: str) -> bool:
    """Whether the column counts 0, 1, 2, … or 1, 2, 3, …"""
    return is_counter(table, name) and table.frame[name].iloc[:2].tolist() in ([0, 1], [1, 2])


def is_flat(table: Table, name: str) -> bool:
    return table.frame[name].nunique() < 2
