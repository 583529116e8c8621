"""Values that would give confident tables for a dull reason."""

from collections.abc import Callable

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.files.errors import first_few, listed, quoted
from ddcrp.files.table import Table

_LEAST_ROWS = 20
_FAR_IN_SPREADS = 10
_FEW_LEVELS = 7
_MOST_VARIANCE_OVER_MEAN = 3


def cautions(table: Table, values: tuple[str, ...], likelihood: str) -> list[str]:
    """What the user should know about these columns under ``likelihood``, a key of ``LIKELIHOODS``."""
    if likelihood not in _CAUTIONS:
        return []
    columns = {name: table.frame[name].dropna().to_numpy(float) for name in values}
    notes = []
    for applies, describe in _CAUTIONS[likelihood]:
        if names := [name for name, x in columns.items() if len(x) >= _LEAST_ROWS and applies(x)]:
            notes += describe(table, names)
    return notes


def _has_far_value(x: Floats) -> bool:
    low, high = np.quantile(x, [0.05, 0.95], method="nearest")
    return bool(0 < _FAR_IN_SPREADS * (high - low) < max(x.max() - high, low - x.min()))


def _has_few_levels(x: Floats) -> bool:
    return len(np.unique(x)) <= min(_FEW_LEVELS, len(x) // 10)


def _is_overdispersed(x: Floats) -> bool:
    """Differences between successive rows leave out most of what a change of rate adds to the variance."""
    return bool(np.mean(np.diff(x) ** 2) / 2 > _MOST_VARIANCE_OVER_MEAN * x.mean())


def _far_values(table: Table, names: list[str]) -> list[str]:
    notes = []
    for name in names:
        x = table.frame[name].to_numpy(float)
        row = np.nanargmax(np.abs(x - np.nanmedian(x)))
        line = table.column_lines.get(name) or table.lines_of(np.arange(len(x)) == row)[0]
        notes.append(
            f"The value {x[row]:.12g} in {quoted(name)} (line {line}) is so far from the rest that it can "
            "hide the differences among them. Check it, or take logarithms."
        )
    return first_few(notes, most=2)


def _few_levels(table: Table, names: list[str]) -> list[str]:
    return [f"There are only a few different values in {listed(names)}, and each may get a table of its own."]


def _overdispersion(table: Table, names: list[str]) -> list[str]:
    return [
        f"The counts in {listed(names)} vary from row to row more than a Poisson allows, "
        "so the tables may only part high counts from low."
    ]


# Each rule is a test of one column, and the notes about the columns that fail it.
_Rules = list[tuple[Callable[[Floats], bool], Callable[[Table, list[str]], list[str]]]]
_MEASURED: _Rules = [(_has_far_value, _far_values), (_has_few_levels, _few_levels)]
_COUNTED: _Rules = [(_is_overdispersed, _overdispersion)]
_CAUTIONS = {"gaussian": _MEASURED, "diagonal": _MEASURED, "poisson": _COUNTED}
