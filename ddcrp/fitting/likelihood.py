"""The likelihood that a table's values suggest."""

import numpy as np

from ddcrp.files.errors import bad_cell, counted, on_lines
from ddcrp.files.table import Table
from ddcrp.fitting.choices import LIKELIHOODS
from ddcrp.likelihoods.columns import are_counts

_MOST_COLUMNS_FOR_A_COVARIANCE = 10
# What stands in for a family that needs whole rows, where some cells are missing.
_COLUMN_BY_COLUMN = {"gaussian": "diagonal", "multinomial": "poisson"}


def suggest(x: np.ndarray) -> str:
    """A key of ``LIKELIHOODS`` for values of shape ``(N, D)``, with NaN where they are missing."""
    seen = x[~np.isnan(x)]
    wide = x.shape[1] > _MOST_COLUMNS_FOR_A_COVARIANCE
    if np.isin(seen, (0, 1)).all():
        return "bernoulli"
    # Whole numbers far from zero are usually measurements, more spread out than a Poisson allows.
    if are_counts(seen).all() and (x == 0).any(axis=0).mean() > 0.5:
        if wide and np.mean(seen == 0) > 0.25:
            return "multinomial"
        if np.nanmean(x, axis=0).max() <= 15:
            return "poisson"
    return "diagonal" if wide else "gaussian"


def choose_likelihood(table: Table, values: tuple[str, ...], asked: str | None) -> tuple[str, list[str]]:
    """The key of ``LIKELIHOODS`` to use, and notes on any missing values."""
    x = table.frame[list(values)].to_numpy(float)
    name = asked or suggest(x)
    _check_support(table, values, x, name)
    notes = missing_values(table.only(values))
    missing = np.isnan(x)
    if np.any(missing.any(axis=1) & ~missing.all(axis=1)):
        if name in _COLUMN_BY_COLUMN:
            name = _COLUMN_BY_COLUMN[name]
            notes[-1] += f" So the likelihood is the {name} one, which takes each column on its own."
        elif not LIKELIHOODS[name].takes_missing_cells:
            raise ValueError(f"{notes[-1].partition('. ')[0]}, and the {name} likelihood needs whole rows")
    return name, notes


def missing_values(values: Table) -> list[str]:
    """Notes on the rows that lack all of these columns, and then on those that lack some."""
    missing = values.frame.isna().to_numpy()
    empty = missing.all(axis=1)
    notes = {
        "Values are missing in {}. They are kept as unobserved, and seated by distance.": empty,
        "Some values are missing in {}. Their other values still count.": missing.any(axis=1) & ~empty,
    }
    return [
        note.format(f"{counted(rows.sum(), 'row')} ({on_lines(values.lines_of(rows))})")
        for note, rows in notes.items()
        if rows.any()
    ]


def _check_support(table: Table, values: tuple[str, ...], x: np.ndarray, name: str) -> None:
    if name == "multinomial" and len(values) < 2:
        raise ValueError("The multinomial likelihood needs two or more columns of counts")
    family = LIKELIHOODS[name]()
    for row, column in np.argwhere(~family.accepts(x) & ~np.isnan(x))[:1]:
        line = table.only([values[column]]).lines_of(np.arange(len(x)) == row)[0]
        reason = f"does not suit the {name} likelihood, which takes {family.takes}"
        raise bad_cell(values[column], line, f"{x[row, column]:g}", reason)
