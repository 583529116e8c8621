"""What the steps from one value to the next say about a column, before any model is fitted."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import gammaln

from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import noise_scale

# The upper quartile and the median of the size of a step between two standard normal values.
_QUARTILE_STEP = 1.627
_MEDIAN_STEP = 0.954
# The upper quartile of the size of a standard normal value.
_QUARTILE = 1.15
# A running median of this many rows passes over up to three far values in a row.
_NEIGHBOURS = 7
_SURROUNDINGS = 21
# A lone jump is a change. Heavy tails are tried if at least this many values lie this many sds out.
_FEWEST_IN_TAILS = 2
_TAIL = 2.5


def time_steps(times: Floats) -> Floats:
    """Sorted times, in units of their usual gap. Gaps that are nearly whole, as months are, become whole."""
    gaps = np.diff(times)
    if not gaps.any():
        return np.zeros(len(times))
    gaps = gaps / np.median(gaps[gaps > 0])
    if np.all(np.abs(gaps - gaps.round()) <= 0.12 * gaps.round()):
        gaps = gaps.round()
    return np.concatenate(([0], np.cumsum(gaps)))


def resolution(column: Floats) -> float:
    """The least difference between two values, such as 1 for counts."""
    gaps = np.diff(np.unique(column[~np.isnan(column)]))
    return float(gaps.min()) if len(gaps) else 1.0


def running_median(values: Floats, width: int) -> Floats:
    return np.median(sliding_window_view(np.pad(values, width // 2, "reflect"), width), axis=1)


def without_jumps(values: Floats) -> Floats:
    """The steps between values, with the rare huge ones cut down."""
    steps = np.diff(values)
    usual = np.median(steps)
    largest = 3 * np.quantile(np.abs(steps - usual), 0.9)
    return np.clip(steps, usual - largest, usual + largest)


def far_values(column: Floats, least_noise: Floats | float) -> tuple[Flags, Floats]:
    """Which values lie far from their neighbours, and a log density for each value if it is set aside."""
    seen = ~np.isnan(column)
    values = column[seen]
    far = np.zeros(len(column), dtype=bool)
    log_density = np.zeros(len(column))
    if len(values) <= _NEIGHBOURS:
        return far, log_density
    sizes = np.abs(np.diff(values, prepend=values[1]))
    noise = np.maximum(
        np.quantile(sizes, 0.75) / _QUARTILE_STEP, running_median(sizes, _SURROUNDINGS) / _MEDIAN_STEP
    )
    noise = np.maximum(noise, np.broadcast_to(least_noise, column.shape)[seen])
    # The largest of N normal values is about √(2 log N).
    reach = noise * max(4, 1 + np.sqrt(2 * np.log(len(values))))
    distances = (values - running_median(values, _NEIGHBOURS)) / reach
    far[seen] = np.abs(distances) > 1
    if far.any():
        # A far value is one of a rare kind, whose distance follows the tails of a Cauchy law.
        share = far.sum() / len(values)
        log_density[seen] = np.log(share * 2 / (np.pi * reach)) - 2 * np.log(np.hypot(1, distances))
        log_density[far] += (1 / share - 1) * np.log1p(-share)
    return far, log_density


def blur(column: Floats, rounding: Floats) -> Floats:
    """The error in each cell that a table is not asked to explain.

    It has three parts. One is the cell's rounding. One is half of a step's steady movement, so that a smooth
    curve is not cut at each slight bend. And where values often repeat, one is that share of the noise, so
    that a quiet spell is no change.
    """
    values = column[~np.isnan(column)]
    if len(values) < 3:
        return rounding / np.sqrt(12)
    steps = without_jumps(values)
    steady = max(float(np.mean(steps[1:] * steps[:-1])), 0.0)
    repeats = np.mean(np.diff(values) == 0) * noise_scale(values)[0]
    return np.sqrt(rounding**2 / 12 + steady / 4 + repeats**2)


def heavy_tails(column: Floats, blurs: Floats, correlation: float) -> tuple[Floats, float] | None:
    """Weights that make the new part of each row's noise follow Student's t, if it has such tails.

    The second result is what to add to the log evidence under those weights, for a lower bound on the log
    evidence under the t itself.
    """
    rows = np.flatnonzero(~np.isnan(column))
    if len(rows) <= _SURROUNDINGS:
        return None
    news = column[rows]
    if correlation:
        news = news[1:] - correlation * news[:-1]
        rows = rows[1:]
    news -= np.median(news) if correlation == 1 else running_median(news, _SURROUNDINGS)
    squares = news**2 + blurs[rows] ** 2
    sd = np.sqrt(np.quantile(squares, 0.75)) / _QUARTILE
    if np.sum(squares > (_TAIL * sd) ** 2) < _FEWEST_IN_TAILS:
        return None
    fits = [_student(squares, dof) for dof in (1, 2, 3, 6)]
    log_density, weights, variance = max(fits, key=lambda fit: fit[0])
    log_normal = -np.sum(np.log(2 * np.pi * variance / weights) + weights * squares / variance) / 2
    every_row = np.ones(len(column))
    every_row[rows] = weights
    return every_row, float(log_density - log_normal)


def _student(squares: Floats, dof: int) -> tuple[float, Floats, float]:
    """Fit a t by EM. Gives the log density, each value's expected weight, and the squared scale."""
    variance = float(np.median(squares))
    for _ in range(20):
        weights = (dof + 1) / (dof + squares / variance)
        variance = float(np.mean(weights * squares))
    constant = gammaln((dof + 1) / 2) - gammaln(dof / 2) - np.log(np.pi * dof * variance) / 2
    return float(np.sum(constant - (dof + 1) / 2 * np.log1p(squares / (dof * variance)))), weights, variance
