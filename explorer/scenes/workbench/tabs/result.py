"""The second tab: the point estimate, each row's confidence, the tables and the co-clustering."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.pictures.coclustering import heat_picture
from explorer.scenes.workbench.pictures.canvas import Seating
from explorer.scenes.workbench.progress import Outcome, Progress
from explorer.scenes.workbench.settings import Settings
from explorer.scenes.workbench.study import Study
from explorer.scenes.workbench.tabs.fitted import with_fitted
from explorer.scenes.workbench.tabs.tables import tables_panel
from explorer.view import Readout
from explorer.view.marks import Rects
from explorer.view.panels import Column, Note, Picture, Row
from explorer.view.wording import number

ESTIMATE = "the point estimate; paler is less sure"
_COLUMNS_BESIDE_A_HEAT_MAP = 2


def result(s: Settings, study: Study, progress: Progress, outcome: Outcome, held_out: str) -> dict[str, Any]:
    helped = Note("helped", "Does distance help?", held_out, size=0.45)
    return {
        "panels": Row(
            [
                Column([_picture(study, outcome), tables_panel(study, outcome)], 2.1),
                Column([*_together(study, outcome), helped]),
            ]
        ),
        "caption": f"{outcome.verdict} {_misfit(outcome)}".strip(),
        "readouts": outcome_readouts(s, study, progress),
    }


def chosen_result(s: Settings, study: Study, progress: Progress, outcome: Outcome) -> dict[str, Any]:
    """The library's own account of what it chose and found, as the command prints it."""
    assert study.chosen is not None
    found = Note("found", "What was found", "\n".join(line.strip() for line in outcome.answer.summary))
    is_wide = len(study.model.columns.values) > _COLUMNS_BESIDE_A_HEAT_MAP
    below = Row([tables_panel(study, outcome, size=1.7), *([] if is_wide else _together(study, outcome))])
    return {
        "panels": Row([Column([_picture(study, outcome), below], 2.3), found]),
        "caption": study.chosen.in_brief,
        "readouts": outcome_readouts(s, study, progress),
    }


def _picture(study: Study, outcome: Outcome) -> Picture:
    confidence = outcome.confidence[study.shown]
    names = zip(study.canvas.names, outcome.labels[study.shown], confidence, strict=True)
    canvas = study.canvas.still(
        [f"{name}: {study.noun} {table}, confidence {sure:.0%}" for name, table, sure in names]
    )
    seating = Seating(outcome.colours, doubt=paleness(confidence))
    picture = canvas.picture("data", study.source.title, seating, hint=thinned(study) or ESTIMATE, size=1.5)
    return with_fitted(picture, study, outcome)


def _misfit(outcome: Outcome) -> str:
    """What the model misses in the data, or ""."""
    checks = outcome.answer.checks
    return next((check.verdict for check in checks if not check.passed), "")


def paleness(confidence: np.ndarray) -> np.ndarray:
    return np.clip(1.4 * (1 - np.nan_to_num(confidence)), 0, 1)


def thinned(study: Study) -> str:
    shown = len(study.shown)
    n = study.model.prior.n
    return f"{shown:,} of {n:,} rows are drawn" if shown < n else ""


def outcome_readouts(s: Settings, study: Study, progress: Progress) -> list[Readout]:
    outcome = progress.outcome
    decay = progress.decay
    if outcome is None or s.method == "prior":
        return []
    readouts = [
        Readout(f"{study.noun.capitalize()}s found", str(outcome.tables)),
        _converged(study, outcome),
        _describes(study, outcome),
        Readout("Mean confidence", f"{np.nanmean(outcome.confidence):.0%}"),
    ]
    if outcome.agreement is not None:
        readouts.append(Readout("Match to truth (ARI)", f"{outcome.agreement:.2f}"))
    if s.learning and not study.chosen:
        learned = {"alpha": ("Learned α", progress.alpha)}
        if decay is not None and decay.parameter is not None:
            learned["decay_parameter"] = (f"Learned {decay.parameter_name}", decay.parameter)
        for trace, (label, held) in learned.items():
            value = np.median(progress.traces[trace][:, progress.warmup :]) if s.method == "gibbs" else held
            readouts.append(
                Readout(label, f"{number(value)} {study.model.unit * (trace != 'alpha')}".strip())
            )
    return readouts


def _converged(study: Study, outcome: Outcome) -> Readout:
    """Chains agree most readily on a fit that one wild value has ruined, so that earns no green."""
    answer = outcome.answer
    if answer.exact:
        return Readout("Converged?", "Exact", "good")
    if not answer.usable:
        return Readout("Converged?", "Not yet", "bad")
    if not answer.converged:
        return Readout("Converged?", "Enough to use")
    return (
        Readout("Converged?", "Yes, with a caution")
        if study.cautions
        else Readout("Converged?", "Yes", "good")
    )


def _describes(study: Study, outcome: Outcome) -> Readout:
    """Chains can agree on a model that the data do not follow, so this is a question of its own."""
    label = "Describes the data?"
    checks = outcome.answer.checks
    passed = sum(check.passed for check in checks)
    if not checks:
        return Readout(label, "Not checked")
    if passed == len(checks):
        return Readout(label, "Yes, with a caution") if study.cautions else Readout(label, "Yes", "good")
    return Readout(label, f"{passed} of {len(checks)}" if passed else "Not fully", "bad")


def _together(study: Study, outcome: Outcome) -> list[Picture]:
    """The heat map, if there is one."""
    if outcome.together is None:
        return []
    n = len(outcome.order)
    colours = outcome.colours[np.searchsorted(study.shown, outcome.order)]
    edges = np.arange(n + 1) / n
    picture = heat_picture("together", outcome.together, lettered=False)
    strips = [
        Rects("above", edges[:-1], 1.015, edges[1:], 1.05, colour=colours),
        Rects("beside", -0.05, 1 - edges[1:], -0.015, 1 - edges[:-1], colour=colours),
    ]
    return [replace(picture, layers=[*picture.layers, *strips], x=(-0.05, picture.x[1]), y=(0, 1.05))]
