"""The step of the calendar that a series of dates follows."""

from typing import NamedTuple

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.fitting.model import Model


class Step(NamedTuple):
    """A step of the calendar, its length, and how many of them make its usual season, if it has one."""

    name: str
    days: float
    cycle: float | None = None


_STEPS = (
    Step("a year", 365.25),
    Step("a quarter", 365.25 / 4, 4.0),
    Step("a month", 365.25 / 12, 12.0),
    Step("a week", 7, 365.25 / 7),
    Step("a day", 1, 7.0),
    Step("an hour", 1 / 24, 24.0),
    Step("a minute", 1 / (24 * 60)),
    Step("a second", 1 / (24 * 60 * 60)),
)
# Months differ in length by nearly this share.
_TOLERANCE = 0.09


def calendar_step(model: Model, times: Floats) -> Step | None:
    """The usual gap between the times, if they are dates and the calendar has a name for it."""
    gaps = np.diff(np.unique(times))
    if model.unit != "days" or not len(gaps):
        return None
    usual = np.median(gaps)
    return next((step for step in _STEPS if abs(usual / step.days - 1) < _TOLERANCE), None)
