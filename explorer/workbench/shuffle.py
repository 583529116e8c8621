"""Exchangeability on real data: the rows take each other's times, and both priors are fitted again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import ddcrp
from ddcrp import files, fitting, summaries
from explorer.controls import Button
from explorer.panels import Column, Row
from explorer.runs import Visit
from explorer.theme import MUTED
from explorer.timelines.coclustering import heat_picture
from explorer.timelines.natural.canvas import Seating
from explorer.timelines.natural.hues import bold_colours
from explorer.view import Readout, Timeline
from explorer.workbench.limits import check_rows, sweeps_for
from explorer.workbench.progress import heat_order
from explorer.workbench.script import rows_code, with_model
from explorer.workbench.settings import Settings
from explorer.workbench.study import Study, study_key

_CRP_ALPHA = 1.0
_BATCHES = 10
_STAGES = ["As recorded", "Shuffled"]


class Fitted(NamedTuple):
    """In the rows' own order, wherever they were moved to."""

    labels: np.ndarray
    together: np.ndarray
    converged: bool


def shuffle(s: Settings, study: Study, visit: Visit) -> dict[str, Any]:
    n = study.model.prior.n
    check_rows("Shuffling", n)
    what = f"{study.model.columns.noun}s"
    orders = [np.arange(n)] + ([np.random.default_rng(s.shuffles).permutation(n)] if s.shuffles else [])
    crp = replace(study.model, prior=ddcrp.Prior.crp(n, _CRP_ALPHA), learn_alpha=False, learn_decay=False)
    sides = {"CRP": crp, "ddCRP": study.model}
    fits = {name: _fits(name, s, study, model, orders, visit) for name, model in sides.items()}
    ready = all(len(done) == len(orders) for done in fits.values())
    frames = orders if ready else orders[:1]
    shown = {name: done[: len(frames)] for name, done in fits.items()}
    exports = {"results": lambda: _results(study, fits), "script": lambda: _script(s, study, sides)}
    return (exports if ready else {}) | {
        "panels": Column([_side(name, study, frames, done) for name, done in shown.items()]),
        "timeline": timeline(s, _STAGES[: len(frames)]),
        "caption": _captions(what, shown)[: len(frames)] if ready else "Fitting both priors…",
        "readouts": [readout for name, done in shown.items() for readout in _readouts(name, done)],
        "buttons": [Button(f"Shuffle the {what}", {"shuffles": s.shuffles + 1}, primary=True)],
    }


def timeline(s: Settings, labels: list[str]) -> Timeline:
    return Timeline(len(labels), 2.0, labels, key=(study_key(s), s.shuffles))


def _fits(
    name: str, s: Settings, study: Study, model: fitting.Model, orders: list[np.ndarray], visit: Visit
) -> list[Fitted]:
    done = []
    for k, order in enumerate(orders):
        key = (study.key, s.seed, k and s.shuffles)
        start = partial(_fit, study, model, order, s.seed)
        items = visit.stream(f"{name} {k}", key, start, steps=_BATCHES + 1, keep_all=False)
        if not items or items[-1] is None:
            break
        done.append(items[-1])
    return done


def _batch(model: fitting.Model) -> int:
    """Small data gets long runs, so that chance moves little."""
    return sweeps_for(model, 5000, share=1 / 3) // _BATCHES


def _fit(study: Study, model: fitting.Model, order: np.ndarray, seed: int) -> Iterator[Fitted | None]:
    """Row i takes the time of row `order[i]`."""
    n, batch = len(order), _batch(model)
    x = model.x[np.argsort(order)]
    sampler = ddcrp.Sampler(model.prior, model.likelihood, x, warmup=batch, seed=seed, **model.learning)
    for _ in range(_BATCHES):
        sampler.advance(batch)
        yield None
    fit = sampler.result()
    rows = order[heat_order(study, np.zeros(n))]
    yield Fitted(
        fit.point_estimate()[order], summaries.coclustering(fit.labels.reshape(-1, n)[:, rows]), fit.converged
    )


def _results(study: Study, sides: dict[str, list[Fitted]]) -> pd.DataFrame:
    tables = {
        f"{name} table, {stage.lower()}": fit.labels
        for name, fits in sides.items()
        for stage, fit in zip(_STAGES, fits, strict=False)
    }
    return fitting.with_columns(files.Table(study.rows), study.model, tables)


def _script(s: Settings, study: Study, sides: dict[str, fitting.Model]) -> str:
    shuffled = f', "shuffled": np.random.default_rng({s.shuffles}).permutation(n)' if s.shuffles else ""
    body = f"""n, tables = model.prior.n, {{}}
orders = {{"as recorded": np.arange(n){shuffled}}}
for name, prior, learning, warmup in [
    ("CRP", ddcrp.Prior.crp(n, {_CRP_ALPHA}), {{}}, {_batch(sides["CRP"])}),
    ("ddCRP", model.prior, model.learning, {_batch(sides["ddCRP"])}),
]:
    for stage, order in orders.items():
        x, draws = model.x[np.argsort(order)], {_BATCHES - 1} * warmup
        fit = ddcrp.gibbs(prior, model.likelihood, x, draws=draws, warmup=warmup, seed={s.seed}, **learning)
        tables[f"{{name}} table, {{stage}}"] = fit.point_estimate()[order]
results = fitting.with_columns({rows_code(study)}, model, tables)"""
    return with_model(study, body, "import numpy as np\n\n")


def _side(name: str, study: Study, orders: list[np.ndarray], fits: list[Fitted]) -> Row:
    seats = np.array([order[study.shown].argsort().argsort() for order in orders])
    colours: list[np.ndarray] = []
    for fit in fits:
        colours.append(bold_colours(fit.labels[study.shown], colours[-1] if colours else None))
    seating = Seating(np.array(colours or [np.full(len(study.shown), MUTED)]))
    hint = f"α = {_CRP_ALPHA:g}, and blind to distance" if name == "CRP" else "with the chosen decay"
    picture = study.canvas.still().moved(seats).picture(name, name, seating, hint=hint, size=2.6)
    together = np.array([fit.together for fit in fits]) if fits else None
    return Row([picture, heat_picture(f"{name}-together", together, lettered=False)])


def _readouts(name: str, fits: list[Fitted]) -> list[Readout]:
    readouts = [Readout(f"{name} tables", [str(fit.labels.max() + 1) for fit in fits] or "…")]
    if len(fits) > 1:
        changes = [np.abs(fit.together - fits[0].together).mean() for fit in fits]
        readouts.append(Readout(f"{name}: mean change in chance", [f"{change:.3f}" for change in changes]))
    return readouts


def _captions(what: str, sides: dict[str, list[Fitted]]) -> list[str]:
    after = "Only the CRP is exchangeable: its change is just Monte Carlo error."
    if not all(fit.converged for fits in sides.values() for fit in fits):
        after += " Not all of these runs converged."
    return [f"If the rows swap {what} and keep their values, which posterior will change?", after]
