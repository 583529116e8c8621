"""Round numbers for an axis whose ticks a scene places itself. On any other axis, the player does."""

import math

import numpy as np

from ddcrp.arrays import Floats


def round_step(least: float) -> float:
    """The smallest of …, 0.1, 0.2, 0.5, 1, 2, 5, 10, … that is at least `least`, which is positive."""
    power = math.floor(math.log10(least))
    steps = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return next(step for step in steps if step >= least)


def round_ticks(low: float, high: float, least_step: float) -> Floats:
    """The multiples of a round step that lie from `low` to `high`."""
    step = round_step(least_step)
    return step * np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float)


def log_ticks(low: float, high: float) -> Floats:
    """Two to four round numbers from 10^`low` to 10^`high`, or none if that range holds fewer than two."""
    powers = 10.0 ** np.arange(np.floor(low), np.ceil(high) + 1)
    for digits in ((1,), (1, 3), (1, 2, 5), range(1, 10)):
        ticks = np.outer(powers, digits).ravel()
        ticks = ticks[(ticks >= 10**low) & (ticks <= 10**high)]
        if len(ticks) > 1:
            return ticks[:: 1 + len(ticks) // 4]
    return np.empty(0)
