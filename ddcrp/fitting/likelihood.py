"""The likelihood that a table's values suggest."""

import numpy as np

from ddcrp.files.errors import bad_cell, counted, on_lines
from ddcrp.files.table import Table

_MOST_COLUMNS_FOR_A_COVARIANCE = 10


def suggest(x: np.ndarray) -> str:
    """A key of ``LIKELIHOODS`` for values of shape ``(N, D)``, with NaN where they are missing."""
    seen = x[~np.isnan(x)]
    wide = x.shape[1] > _MOST_COLUMNS_FOR_A_COVARIANCE
    if np.isin(seen, (0, 1)).all():
        return "bernoulli"
    # Whole numbers far from zero are usually measurements, more spread out than a Poisson allows.
    if _are_counts(seen).all() and (x == 0).any(axis=0).mean() > 0.5:
        if wide and np.mean(seen == 0) > 0.25:
            return "multinomial"
        if np.nanmean(x, axis=0).max() <= 15:
            return "poisson"
    return "diagonal" if wide else "gaussian"


def choose_likelihood(table: Table, values: tuple[str, ...], asked: str | None) -> tuple[str, list[str]]:
    x = table.frame[list(values)].to_numpy(float)
    name, missing = asked or suggest(x), np.isnan(x)
    _check_support(table, values, x, name)
    empty = missing.all(axis=1)
    partial = missing.any(axis=1) & ~empty
    notes = []
    if empty.any():
        where = f"{counted(empty.sum(), 'row')} ({on_lines(table.lines_of(empty))})"
        notes.append(f"Values are missing in {where}. They are kept as unobserved, and seated by distance.")
    if partial.any():
        where = f"{counted(partial.sum(), 'row')} ({on_lines(table.lines_of(partial))})"
        notes.append(f"Some values are missing in {where}. Their other values still count.")
        if name in ("gaussian", "multinomial"):
            name, family = ("diagonal", "DiagonalGaussian") if name == "gaussian" else ("poisson", "Poisson")
            notes[-1] += f" So the likelihood is {family}, which takes each column on its own."
    return name, notes


def _are_counts(x: np.ndarray) -> np.ndarray:
    return (x >= 0) & (x == np.round(x))


def _check_support(table: Table, values: tuple[str, ...], x: np.ndarray, name: str) -> None:
    if name == "multinomial" and len(values) < 2:
        raise ValueError("The multinomial likelihood needs two or more columns of counts")
    if name in ("gaussian", "diagonal"):
        return
    fits, wanted = (np.isin(x, (0, 1)), "0 or 1") if name == "bernoulli" else (_are_counts(x), "a count")
    for row, column in np.argwhere(~fits & ~np.isnan(x))[:1]:
        line = table.lines_of(np.arange(len(x)) == row)[0]
        raise bad_cell(values[column], line, f"{x[row, column]:g}", f"is not {wanted}, as {name} needs")
