"""Checks and scalings of data columns that several families share."""

from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats

# Rounding a term this large changes a probability by about 2%.
_LARGEST_TERM = 1e14


def centre(rows: Floats) -> Floats:
    """Each column's mean over its observed cells; 0 if it has none."""
    return np.nansum(rows, axis=0) / np.maximum(np.sum(~np.isnan(rows), axis=0), 1)


def standardiser(rows: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. One that is constant, to rounding, has its value and 1."""
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    varies = high - low > 4 * np.spacing(np.abs(low))
    mean, span = np.where(varies, centre(rows), np.nan_to_num(low)), np.where(varies, high - low, 1.0)
    return mean, np.where(varies, span * np.sqrt(centre(((rows - mean) / span) ** 2)), 1.0)


def per_column(name: str, value: Any, columns: int) -> Floats:
    array = checks.finite_numbers(name, value, (0, 1))
    if array.size not in (1, columns):
        raise ValueError(f"{name} has {array.size} values, but x has {columns} columns")
    return np.broadcast_to(array, columns)


def check_positive(name: str, value: Any) -> None:
    array = checks.finite_numbers(name, value, (0, 1))
    checks.positive(name, array.min())


def check_counts(name: str, cells: Floats, owners: np.ndarray | None = None) -> None:
    good = np.isnan(cells) | (cells >= 0) & (cells < np.inf) & (cells == np.round(cells))
    checks.every(name, cells, good, "counts (0, 1, 2, …)", owners)


def check_digits(name: str, size: float, cause: str) -> None:
    """Refuse data whose log density is the small difference of terms of this ``size``."""
    if not size < _LARGEST_TERM:
        raise ValueError(f"{name} {cause}, so rounding would decide the result. Use Gaussian.")


def check_whole_rows(name: str, missing: np.ndarray, width: int, advice: str) -> None:
    """Refuse a row in which some of the ``width`` cells are ``missing``, but not all."""
    partly = np.flatnonzero(missing % width)
    if len(partly):
        raise ValueError(f"row {partly[0]} of {name} is partly NaN. {advice}")


def blocks(*parts: np.ndarray) -> Floats:
    """Per-column statistics side by side, with 0 for each missing cell."""
    return np.nan_to_num(np.hstack(parts, dtype=float), copy=False)
