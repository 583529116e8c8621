"""Values that would give confident tables for a dull reason."""

from collections.abc import Callable

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.files.errors import listed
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
    for applies, note in _CAUTIONS[likelihood]:
        if names := [name for name, x in columns.items() if len(x) >= _LEAST_ROWS and applies(x)]:
            notes.append(note.format(listed(names)))
    return notes


def _has_far_value(x: Floats) -> bool:
    low, high = np.quantile(x, [0.05, 0.95], method="nearest")
    return bool(0 < _FAR_IN_SPREADS * (high - low) < max(x.max() - high, low - x.min()))


def _has_few_levels(x: Floats) -> bool:
    return len(np.unique(x)) <= min(_FEW_LEVELS, len(x) // 10)


def _is_overdispersed(x: Floats) -> bool:
    """Differences between successive rows leave out most of what a change of rate adds to the variance."""
    return bool(np.mean(np.diff(x) ** 2) / 2 > _MOST_VARIANCE_OVER_MEAN * x.mean())


_Rules = list[tuple[Callable[[Floats], bool], str]]
_MEASURED: _Rules = [
    (
        _has_far_value,
        "A value in {} is so far from the rest that it can hide the differences among them. "
        "Check it, or take logarithms.",
    ),
    (_has_few_levels, "There are only a few different values in {}, and each may get a table of its own."),
]
_COUNTED: _Rules = [
    (
        _is_overdispersed,
        "The counts in {} vary from row to row more than a Poisson allows, "
        "so the tables may only part high counts from low.",
    )
]
_CAUTIONS = {"gaussian": _MEASURED, "diagonal": _MEASURED, "poisson": _COUNTED}
