"""What was chosen for a series and what was found in it, in sentences."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ddcrp.arrays import Floats, Longs
from ddcrp.files.errors import counted, first_few, listed, quoted
from ddcrp.fitting.model import Model
from ddcrp.fitting.profiles import tables_found
from ddcrp.fitting.series.choice import Series
from ddcrp.fitting.series.form import Form, likelihood_of

_MOST_CHANGES = 12
_MOST_COLUMNS = 4
_TRENDS = {"none": "a level", "line": "a straight trend", "curve": "a curved trend"}
_PLAIN = {
    "bernoulli": "a share of yeses",
    "categorical": "shares of the categories",
    "poisson": "a Poisson rate",
}
# A spread is said to differ if it is this many times the other.
_WIDER = 1.6


def describe(series: Series) -> list[str]:
    """The model, and why it was chosen."""
    forms = {name: _form_in_words(series.forms[name]) for name in series.names}
    if len(set(forms.values())) == 1:
        lines = [f"Model: a series, in runs of rows that each have {forms[series.names[0]]}."]
    else:
        lines = ["Model: a series, in runs of rows."]
        lines += first_few([f"  In {quoted(name)}, each has {words}." for name, words in forms.items()])
    why = "Why: of the models tried, it has the best log evidence"
    if series.gain >= 1:
        why += f", {series.gain:,.0f} above plain levels"
    if np.isfinite(series.lead):
        why += f", {series.lead:,.0f} above clusters that ignore the order"
    lines.append(why + ".")
    if idle := [name for name in series.forms if name not in series.names]:
        lines.append(f"Left out, for taking no part in the changes: {listed(idle)}.")
    return lines


def _form_in_words(form: Form) -> str:
    if form.family in _PLAIN:
        return _PLAIN[form.family]
    extras = []
    if form.family == "negative-binomial":
        words = "a Poisson rate" if form.size is None else "a rate of over-dispersed counts"
        extras += ["a shared rate of growth"] * (form.trend != "none")
    else:
        words = _TRENDS[form.trend] + " in the logarithms" * (form.shift is not None)
        tails = "heavy-tailed " * (form.weights is not None)
        if form.correlation == 1:
            extras.append(f"a {tails}random walk")
        elif form.correlation:
            extras.append(f"{tails}noise correlated at {form.correlation:g}")
    extras += [f"a shared season of {period:.4g} steps" for period in form.periods]
    return f"{words}, with {' and '.join(extras)}" if extras else words


def findings(series: Series, model: Model, times: Floats) -> list[str]:
    """The changes, each with its date and what differs, and then the values that were flagged."""
    order = np.argsort(times, kind="stable")
    starts = np.flatnonzero(np.diff(series.runs[order])) + 1
    runs = np.split(order, starts)
    when = _time_names(model)
    changes = counted(len(starts), "change") if len(starts) else "no change"
    lines = [f"{tables_found(series.labels)}, with {changes}."]
    carried = _log_factors(series, order, runs[: _MOST_CHANGES + 1])
    for k, (before, after) in enumerate(pairwise(runs[: _MOST_CHANGES + 1])):
        ranked = np.argsort(-carried[k], kind="stable")
        names = [series.names[d] for d in ranked[: max(1, np.sum(carried[k] > 0))]]
        parts = [_difference(series, model, name, times, before, after) for name in names[:_MOST_COLUMNS]]
        if len(names) > _MOST_COLUMNS:
            parts.append(f"also {listed(names[_MOST_COLUMNS:])}")
        table = series.labels[after[0]]
        again = f" (table {table} again)" if table in series.labels[order[: starts[k]]] else ""
        lines.append(f"  From {when.iloc[after[0]]}{again}: {'; '.join(parts)}.")
    if len(starts) > _MOST_CHANGES:
        lines.append(f"  And {len(starts) - _MOST_CHANGES:,} more.")
    if (flagged := order[series.flagged[order]]).size:
        places = ", ".join(when.iloc[flagged[:6]]) + ", ..." * (len(flagged) > 6)
        lines.append(
            f"Flagged {counted(len(flagged), 'row')} ({places}) for a value far from its neighbours. "
            "Such values count as unobserved."
        )
    return lines


def _time_names(model: Model) -> pd.Series:
    times = model.places.iloc[:, 0]
    if times.dtype.kind == "M":
        return times.astype(str)
    return times.map(("row {:.0f}" if model.columns.kind == "order" else "{:.12g}").format)


def _log_factors(series: Series, order: Longs, runs: list[Longs]) -> Floats:
    """For each change and column, the log Bayes factor for keeping the two runs apart."""
    factors = np.zeros((len(runs) - 1, len(series.names)))
    tables = series.runs[[run[0] for run in runs]]
    for column, name in enumerate(series.names):
        likelihood, x = likelihood_of([series.forms[name]], series.steps)
        bound = likelihood.bind(x)
        apart = bound.seat(series.runs, order).statistics[tables]
        carried_on = np.array([bound.statistics[run].sum(axis=0) for run in runs])
        logs = bound.log_marginal(apart)
        factors[:, column] = logs[:-1] + logs[1:] - bound.log_marginal(apart[:-1] + carried_on[1:])
    return factors


def _difference(series: Series, model: Model, name: str, times: Floats, before: Longs, after: Longs) -> str:
    """How one column differs between two runs, in its own units."""
    form = series.forms[name]
    column = np.where(form.far, np.nan, model.x[:, model.columns.values.index(name)])
    sides = [rows[~np.isnan(column[rows])] for rows in (before, after)]
    if not all(map(len, sides)):
        return f"{quoted(name)} is not observed on one side"
    if form.family == "categorical":
        old, new = (pd.Series(column[rows]).mode()[0] for rows in sides)
        return f"the commonest {quoted(name)} goes from {old:g} to {new:g}"
    has_trend = form.covariate is not None
    lines = [_line(times[rows] - times[after[0]], column[rows], has_trend) for rows in sides]
    levels, slopes, spreads = zip(*lines, strict=True)
    if form.correlation == 1:
        levels = column[sides[0][-1]], column[sides[1][0]]
    parts = [f"{quoted(name)} goes from {_from_to(*levels)}"]
    if has_trend:
        unit = f"a {model.unit.removesuffix('s')}" if model.unit else "per unit of time"
        parts.append(f"its slope from {_from_to(*slopes)} {unit}")
    if form.family == "regression" and form.correlation < 1 and max(spreads) > _WIDER * min(spreads) > 0:
        parts.append(f"its spread from {_from_to(*spreads)}")
    return ", ".join(parts)


def _line(times: Floats, values: Floats, has_trend: bool) -> tuple[float, float, float]:
    """The level at time 0, the slope, and the standard deviation around that line."""
    centred = times - times.mean()
    slope = centred @ values / (centred @ centred) if has_trend and centred.any() else 0.0
    return values.mean() - slope * times.mean(), slope, float(np.std(values - slope * centred))


def _from_to(old: float, new: float) -> str:
    """Two numbers, with enough digits to show their difference."""
    ratio = max(abs(old), abs(new)) / abs(new - old) if new != old else 1.0
    digits = int(np.clip(3 + np.log10(ratio), 3, 6))
    return " to ".join(f"{float(f'{number:.{digits}g}'):,.12g}" for number in (old, new))
