"""The best `Poisson` or `NegativeBinomial` for one column of counts."""

from dataclasses import replace

import numpy as np
from scipy.special import betaln

from ddcrp.arrays import Floats
from ddcrp.fitting.choices import Choices
from ddcrp.fitting.series.form import PRICE, Form, Judge, Trial, best
from ddcrp.fitting.series.shapes import Season, find_seasons, least_squares
from ddcrp.fitting.series.steps import far_values
from ddcrp.likelihoods import NegativeBinomial

# Whole numbers that never come this near to zero are more often measurements.
_SMALL_COUNT = 20
# Multiples of the size that neighbouring rows suggest, which changes and far values make too small.
_SIZES = (0.6, 1.0, 2.0, 5.0)


def best_counted(column: Floats, judge: Judge, choices: Choices, cycle: float | None) -> Trial:
    """Try counts with a level, and with a rate of growth or a season that every table shares."""
    logs = np.log1p(column)
    far, log_density = far_values(column, 1.0)
    # Skewed counts often lie far from their neighbours, but seldom many times as far from zero too.
    far &= far_values(logs, 0.5)[0] & choices.flag
    adjustment = log_density[far].sum() - PRICE * (np.nanmin(column) > _SMALL_COUNT)
    level = Form("negative-binomial", np.where(far, np.nan, column), far, adjustment)

    steps = judge.steps
    seasons: list[Season | None] = [*find_seasons(logs, steps, choices.season, cycle)]
    if not (choices.season and seasons):
        seasons.append(None)
    trials = []
    for trend in ["none", "line"] if choices.trend is None else [choices.trend]:
        for each in seasons:
            terms = [] if trend == "none" else [steps[:, None] / max(steps[-1], 1)]
            form = replace(level, trend=trend)
            if each is not None:
                terms.append(each.waves)
                form = replace(form, periods=each.periods, adjustment=adjustment - each.price)
            if terms:
                form = replace(form, exposure=_exposure(level.x, np.hstack(terms)))
            size = NegativeBinomial(exposure=form.exposure).bind(form.x).parameters[0]
            spread = best([judge(replace(form, size=size * times)) for times in _SIZES])
            trials += [judge(form), _with_credit(spread, judge) if terms else spread]
    return best(trials)


def _with_credit(trial: Trial, judge: Judge) -> Trial:
    """Score counts as if they had one size throughout, where that fits them better.

    An exposure multiplies the size as well as the mean, which is what keeps the family conjugate. Counts
    whose size stays the same would be cut into steps just to follow their variance. So the trial is credited
    with the likelihood ratio of the two at its own fitted means.
    """
    form = trial.form
    if form.size is None or form.exposure is None:
        return trial
    means = trial.runs.fitted(trial.labels).mean[:, 0]

    def log_likelihood(size: Floats | float) -> float:
        odds = means / size
        logs = form.x * np.log(odds) - (form.x + size) * np.log1p(odds)
        return float(np.nansum(logs - betaln(size, form.x + 1) - np.log(size + form.x)))

    steady = max(log_likelihood(form.size * times) for times in np.geomspace(0.5, 4, 7))
    credit = max(0.0, steady - log_likelihood(form.size * form.exposure))
    return judge(replace(form, adjustment=form.adjustment + credit))


def _exposure(counts: Floats, terms: Floats) -> Floats:
    """The means of a Poisson regression on these terms, over their own mean, by Newton's method."""
    seen = ~np.isnan(counts)
    design = np.column_stack((np.ones(len(counts)), terms))
    logs = np.log((np.nan_to_num(counts) + np.nanmean(counts) + 0.1) / 2)
    for _ in range(10):
        root = np.exp(logs[seen] / 2)
        target = logs[seen] + counts[seen] / root**2 - 1
        logs = design @ least_squares(design[seen] * root[:, None], target * root)[0]
        logs = np.clip(logs, -10, np.log(np.nanmax(counts) + 1) + 1)
    return np.exp(logs) / np.exp(logs).mean()
