"""Checks and scalings of data columns that several families share."""

from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats

# Rounding a term this large changes a probability by about 2%.
_LARGEST_TERM = 1e14
COUNTS = "counts (0, 1, 2, ...)"


def centre(rows: Floats) -> Floats:
    """Each column's mean over its observed cells; 0 if it has none."""
    return np.nansum(rows, axis=0) / np.maximum(np.sum(~np.isnan(rows), axis=0), 1)


def standardiser(rows: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. One that is constant, to rounding, has its value and 1."""
    low = np.fmin.reduce(rows)
    high = np.fmax.reduce(rows)
    varies = high - low > 4 * np.spacing(np.abs(low))
    mean = np.where(varies, centre(rows), np.nan_to_num(low))
    span = np.where(varies, high - low, 1.0)
    return mean, np.where(varies, span * np.sqrt(centre(((rows - mean) / span) ** 2)), 1.0)


def per_column(name: str, value: Any, columns: int) -> Floats:
    array = checks.finite_numbers(name, value, (0, 1))
    if array.size not in (1, columns):
        raise ValueError(f"{name} has {array.size} values, but x has {columns} columns")
    return np.broadcast_to(array, columns)


def per_cell(name: str, value: Any, shape: tuple[int, ...]) -> Floats:
    """One number, one for each row, or one for each cell, in the shape of the data."""
    array = np.asarray(value, dtype=float)
    if array.shape not in ((), shape[:1], shape):
        raise ValueError(f"{name} has shape {array.shape}, but x has shape {shape}")
    return np.broadcast_to(array[:, None] if array.ndim == 1 else array, shape)


def check_positive(name: str, value: Any) -> None:
    array = checks.finite_numbers(name, value, (0, 1))
    checks.positive(name, array.min())


def are_counts(values: Floats) -> Flags:
    return (values >= 0) & (values < np.inf) & (values == np.round(values))


def check_digits(size: float, cause: str) -> None:
    """Refuse data whose log density is the small difference of terms of this ``size``."""
    if not size < _LARGEST_TERM:
        raise ValueError(f"the data {cause}, so rounding would decide the result. Use a Gaussian likelihood.")
