"""Probabilities and partitions, written the same way wherever they are compared."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ddcrp.arrays import Floats

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
ROUNDING_ERROR = 1e-13


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(RAISED) if exponent else "1"


def chance(probability: float) -> str:
    """Three significant digits."""
    return log_chance(math.log(probability)) if probability else "0"


def log_chance(log_probability: float) -> str:
    """The probability with this logarithm, even if a float could not hold it."""
    if log_probability > math.log(1e-4) or log_probability == -math.inf:
        return f"{math.exp(log_probability):.3g}"
    exponent, rest = divmod(log_probability / math.log(10), 1)
    digits, carry = f"{10**rest:.2e}".split("e")
    return f"{float(digits):g}×{power_of_ten(int(exponent) + int(carry))}"


def gap(difference: float) -> str:
    """A difference between probabilities. One that rounding alone could explain is 0."""
    return chance(difference if difference > ROUNDING_ERROR else 0)


def so_far(chances: Floats) -> list[str]:
    """A probability in each frame of an animation whose last frame is the change: "0.25 → 0"."""
    return [*map(chance, chances[:-1]), f"{chance(chances[0])} → {chance(chances[-1])}"]


def table_names(labels: ArrayLike, names: Sequence[str]) -> list[str]:
    """Each table as its customers' names: ["AB", "CD"]."""
    labels = np.asarray(labels)
    tables = dict.fromkeys(labels.tolist())
    return ["".join(sorted(names[i] for i in np.flatnonzero(labels == table).tolist())) for table in tables]


def partition_name(labels: ArrayLike, names: Sequence[str]) -> str:
    return ", ".join(table_names(labels, names))
