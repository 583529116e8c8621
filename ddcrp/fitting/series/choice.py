"""From the best form of each column to one model of the whole series."""

from dataclasses import dataclass

import numpy as np

from ddcrp.arrays import Flags, Floats, Ints
from ddcrp.enumeration.runs import ExactRuns
from ddcrp.fitting.choices import Choices
from ddcrp.fitting.model import Model
from ddcrp.fitting.series.calendar import calendar_step
from ddcrp.fitting.series.counted import best_counted
from ddcrp.fitting.series.form import Form, Judge, Trial, chain, likelihood_of
from ddcrp.fitting.series.measured import best_measured
from ddcrp.fitting.series.mixture import mixture_score
from ddcrp.fitting.series.steps import blur, resolution, time_steps
from ddcrp.likelihoods import Fitted, Likelihood
from ddcrp.likelihoods.columns import are_counts, standardiser
from ddcrp.prior import Prior

# α is 1 / N, so that one change is expected before the data are seen, but no larger than this.
_LARGEST_ALPHA = 0.004
_LARGEST_COUNT = 1e6
_LONGEST_STRAY = 2
_FLAGGING_ROUNDS = 2
# How clearly, in standard errors, rows must thin out between clusters. With no time, clusters are likelier.
_GAP_IN_TIME = 2.5
_GAP_IN_ROWS = 1.0
_SLIGHT_CORRELATION = 0.35


@dataclass(frozen=True, eq=False)
class Series:
    """A model in which each row links only to the one before, with its exact posterior.

    ``ddcrp.ExactRuns(prior, likelihood, x)`` gives ``result`` again. Rows are in the order of the table.

    Attributes
    ----------
    prior : ddcrp.Prior
    likelihood : ddcrp.likelihoods.Likelihood
    x : numpy.ndarray, shape (N, D)
        The values, after any logarithm and less any season. Flagged ones are NaN.
    names : tuple of str
        The columns in ``x``. Those that take no part in the changes are left out.
    forms : dict of str to Form
        What was chosen for each column, left out or not.
    result : ddcrp.ExactRuns
    runs : numpy.ndarray of int, shape (N,)
        The likeliest partition.
    labels : numpy.ndarray of int, shape (N,)
        The same, but a run that repeats an earlier one has its label.
    steps : numpy.ndarray, shape (N,)
        Each row's time, in units of the usual gap.
    gain : float
        How far the score of ``names`` is above that of levels with plain noise.
    lead : float
        How far it is above that of clusters that ignore the order. It is infinite if none were found.
    """

    prior: Prior
    likelihood: Likelihood
    x: Floats
    names: tuple[str, ...]
    forms: dict[str, Form]
    result: ExactRuns
    runs: Ints
    labels: Ints
    steps: Floats
    gain: float
    lead: float

    @property
    def flagged(self) -> Flags:
        """Whether each row has a value that was set aside, ``(N,)``."""
        return np.logical_or.reduce([form.far for form in self.forms.values()])

    @property
    def follows_order(self) -> bool:
        """Whether it found anything in the order: a change, a trend, a season or clear correlation."""
        return bool(self.runs.any()) or any(
            form.trend != "none" or form.periods or form.correlation > _SLIGHT_CORRELATION
            for form in self.forms.values()
        )

    def fitted(self) -> Fitted:
        """Give each run's level or trend, with its season, in the columns' own units.

        Returns
        -------
        likelihoods.Fitted
            A column for each of ``names``, with a 90% interval that takes the season as known.
        """
        forms = [self.forms[name] for name in self.names]
        return Fitted(
            *(
                np.column_stack([form.in_column_units(part[:, k]) for k, form in enumerate(forms)])
                for part in self.result.fitted(self.runs)
            )
        )


def choose_series(model: Model, times: Floats, choices: Choices) -> Series:
    """Choose a series for the values of ``model``, whose own likelihood is the rival mixture's."""
    order = np.argsort(times, kind="stable")
    ranks = np.argsort(order)
    x = model.x[order]
    judge = Judge(time_steps(times[order]), choices.alpha or min(1 / len(x), _LARGEST_ALPHA))
    step = calendar_step(model, times)
    names = [name for name, column in zip(model.columns.values, x.T, strict=True) if _is_seen(column)]
    x = x[:, np.isin(model.columns.values, names)]
    alone = _best_for_each(x, judge, choices, step.cycle if step else None)

    errors = np.column_stack([_errors(trial) for trial in alone])
    used, joint = _telling_columns(alone, errors, judge, choices)
    gain = sum(alone[k].score - judge(_plain(alone[k].form, x[:, k])).score for k in used)
    lead = np.inf
    if not choices.wants_series:
        compared = used if joint.labels.any() else list(range(len(alone)))
        score = joint.score + sum(alone[k].score for k in compared if k not in used)
        gap = _GAP_IN_TIME if model.columns.kind == "time" else _GAP_IN_ROWS
        rival = mixture_score(x[:, compared], model.likelihood, gap)
        lead = score + _gain_from_correlation(errors[:, compared]) - rival

    forms = {name: trial.form.reordered(ranks) for name, trial in zip(names, alone, strict=True)}
    # Rows that share a time keep their order, so the likelihood and the prior agree on which comes first.
    steps = judge.steps[ranks]
    used_names = tuple(names[k] for k in used)
    alpha = max(_alpha(judge, errors[:, used], choices), *(forms[name].alpha for name in used_names))
    prior = chain(ranks, alpha)
    for attempt in range(_FLAGGING_ROUNDS + 1):
        likelihood, data = likelihood_of([forms[name] for name in used_names], steps)
        result = ExactRuns(prior, likelihood, data)
        runs = result.likeliest()
        strays = _strays(runs, data)
        if attempt == _FLAGGING_ROUNDS or not choices.flag or choices.alpha or not strays.any():
            break
        forms |= {name: forms[name].flagging(strays) for name in used_names}
    # A random walk has no level to come back to.
    may_recur = choices.recurring and all(alone[k].form.correlation < 1 for k in used)
    labels = result.recurring(runs) if may_recur else runs
    return Series(prior, likelihood, data, used_names, forms, result, runs, labels, steps, gain, lead)


def _strays(runs: Ints, x: Floats) -> Flags:
    """The rows of runs so short that they are more likely far values than a change, if such runs are rare."""
    observed = ~np.isnan(x).all(axis=1)
    strays = observed & (np.bincount(runs, observed)[runs] <= _LONGEST_STRAY)
    return strays & (strays.sum() < observed.sum() / 5)


def _is_seen(column: Floats) -> bool:
    return not np.isnan(column).all()


def _best_for_each(x: Floats, judge: Judge, choices: Choices, cycle: float | None) -> list[Trial]:
    """Each column's best trial, in the family that suits the columns best as a whole."""
    seen = x[~np.isnan(x)]
    family = choices.likelihood
    if family is None and np.isin(seen, (0, 1)).all() and not choices.shapes_a_series:
        family = "bernoulli"
    if family not in (None, "regression", "negative-binomial"):
        return [judge(Form(str(family), column, np.zeros(len(x), dtype=bool))) for column in x.T]
    may_be_counts = are_counts(seen).all() and seen.max() <= _LARGEST_COUNT
    may_be_counts &= not (choices.log or choices.correlation or choices.trend == "curve")
    families = []
    if family == "negative-binomial" or (family is None and may_be_counts):
        families.append([best_counted(column, judge, choices, cycle) for column in x.T])
    if family != "negative-binomial":
        families.append([best_measured(column, judge, choices, cycle) for column in x.T])
    return max(families, key=lambda trials: sum(trial.score for trial in trials))


def _plain(form: Form, column: Floats) -> Form:
    """The column as levels with plain noise, and nothing set aside."""
    none_far = np.zeros(len(column), dtype=bool)
    if form.family != "regression":
        return Form(form.family, column, none_far)
    return Form(form.family, column, none_far, blur=blur(column, np.full(len(column), resolution(column))))


def _errors(trial: Trial) -> Floats:
    """The new part of each row's noise, standardised, and 0 where it is not known."""
    form = trial.form
    errors = form.x
    if form.family != "categorical":
        errors = form.x - trial.runs.fitted(trial.labels).mean[:, 0]
    errors = errors - form.correlation * np.concatenate((errors[:1], errors[:-1]))
    centre, unit = standardiser(errors[:, None])
    return np.nan_to_num((errors - centre) / unit)


def _correlations(errors: Floats) -> Floats:
    """The eigenvalues of the errors' correlation matrix, in rising order."""
    matrix = errors.T @ errors / len(errors)
    np.fill_diagonal(matrix, 1.0)
    return np.linalg.eigvalsh(matrix).astype(float)


def _alpha(judge: Judge, errors: Floats, choices: Choices) -> float:
    """Columns whose noise moves together repeat each other's evidence, so a change must cost as much more."""
    if choices.alpha:
        return choices.alpha
    n, d = errors.shape
    by_chance = (1 + np.sqrt((d - 1) / n)) ** 2
    return float(judge.prior.alpha ** max(1.0, _correlations(errors)[-1] / by_chance))


def _gain_from_correlation(errors: Floats) -> float:
    """What the score would gain from a full covariance, which the rival mixture has."""
    n, d = errors.shape
    gain = -n / 2 * np.log(np.maximum(_correlations(errors), 1 / n)).sum()
    return max(0.0, float(gain - d * (d - 1) / 4 * np.log(n)))


def _telling_columns(
    alone: list[Trial], errors: Floats, judge: Judge, choices: Choices
) -> tuple[list[int], Trial]:
    """The columns that share the changes, and their joint trial.

    Every table must pay for its own parameters in every column, so columns that never change can drown one
    that does. They are given a single table instead, where that scores higher.
    """
    every = list(range(len(alone)))
    if len(alone) == 1:
        return every, alone[0]

    def together(used: list[int]) -> Trial:
        stricter = Judge(judge.steps, _alpha(judge, errors[:, used], choices))
        return stricter(*(alone[k].form for k in used))

    whole = together(every)
    if choices.values:
        return every, whole
    one_table = np.zeros(len(errors), dtype=np.int32)
    unchanging = np.array([judge.score_of(trial.form, one_table) for trial in alone])
    strongest = max(every, key=lambda k: alone[k].score - unchanging[k])
    options = [(whole.score, every, whole)]
    for labels in whole.labels, alone[strongest].labels:
        used = [
            k for k in every if alone[k].labels.any() or judge.score_of(alone[k].form, labels) > unchanging[k]
        ]
        if used and (trial := together(used)).labels.any():
            # The price of having picked the columns out.
            picking = np.log(len(alone)) * min(len(used), len(alone) - len(used))
            options.append((trial.score + np.delete(unchanging, used).sum() - picking, used, trial))
    return max(options, key=lambda option: option[0])[1:]
