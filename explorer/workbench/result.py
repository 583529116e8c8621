"""The second tab: the point estimate, each row's confidence, the tables and the co-clustering."""

from typing import Any

import numpy as np
import pandas as pd

from ddcrp import fitting
from explorer.marks import Heat, Rects
from explorer.panels import Column, Note, Picture, Row, Table
from explorer.theme import FAINT
from explorer.timelines.natural.canvas import Seating, short
from explorer.view import Readout
from explorer.workbench.canvases import column_text
from explorer.workbench.progress import Outcome, Progress
from explorer.workbench.settings import Settings
from explorer.workbench.study import Study

_MOST_TABLES_LISTED = 40


def result(s: Settings, study: Study, progress: Progress, outcome: Outcome, held_out: str) -> dict[str, Any]:
    confidence = outcome.confidence[study.shown]
    names = zip(study.canvas.names, outcome.labels[study.shown], confidence, strict=True)
    canvas = study.canvas.still(
        [f"{name}: table {table}, confidence {sure:.0%}" for name, table, sure in names]
    )
    seating = Seating(outcome.colours, doubt=paleness(confidence))
    picture = canvas.picture(
        "data", "Point estimate", seating, hint=thinned(study) or "paler is less sure", size=1.5
    )
    return {
        "panels": Row(
            [
                Column([picture, tables_panel(study, outcome)], 2.1),
                Column(
                    [_together(study, outcome), Note("helped", "Does distance help?", held_out, size=0.45)]
                ),
            ]
        ),
        "caption": outcome.verdict,
        "readouts": [Readout("Tables", str(outcome.labels.max() + 1)), *outcome_readouts(s, progress)],
    }


def paleness(confidence: np.ndarray) -> np.ndarray:
    return np.clip(1.4 * (1 - confidence), 0, 1)


def thinned(study: Study) -> str:
    shown, n = len(study.shown), study.model.prior.n
    return f"{shown:,} of {n:,} rows are drawn" if shown < n else ""


def rounded(number: float) -> str:
    """Three significant figures, but never fewer than the whole number has."""
    text = f"{number:,.0f}" if 100 <= abs(number) < 1e15 else f"{number:.3g}"
    return text.replace("-", "−") if np.isfinite(number) else ""


def outcome_readouts(s: Settings, progress: Progress) -> list[Readout]:
    outcome, prior = progress.outcome, progress.model.prior
    if outcome is None or s.method == "prior":
        return []
    readouts = [
        Readout(
            "Converged", "Yes" if outcome.converged else "Not yet", "good" if outcome.converged else "bad"
        ),
        Readout("Mean confidence", f"{outcome.confidence.mean():.0%}"),
    ]
    if outcome.agreement is not None:
        readouts.append(Readout("Adjusted Rand index with the truth", f"{outcome.agreement:.2f}"))
    if s.learning:
        learned = {"alpha": ("Learned α", prior.alpha)}
        if prior.decay is not None and prior.decay.parameter is not None:
            learned["decay_parameter"] = (f"Learned {prior.decay.parameter_name}", prior.decay.parameter)
        for trace, (label, held) in learned.items():
            value = np.median(progress.traces[trace][:, progress.warmup :]) if s.method == "gibbs" else held
            readouts.append(
                Readout(label, f"{rounded(value)} {progress.model.unit * (trace != 'alpha')}".strip())
            )
    return readouts


def tables_panel(study: Study, outcome: Outcome, *, brief: bool = False, size: float = 1.0) -> Table:
    """The largest tables: their sizes, when they occur, and their mean values or most telling words."""
    model, labels = study.model, outcome.labels
    sizes = np.bincount(labels)
    listed = np.argsort(-sizes, kind="stable")[:_MOST_TABLES_LISTED]
    listed = np.sort(listed) if len(sizes) <= 12 else listed
    columns = {"Table": [str(k) for k in listed], "Rows": [f"{size:,}" for size in sizes[listed]]}
    if model.columns.kind == "time":
        times = model.places.iloc[:, 0].groupby(labels)
        columns |= {"From": column_text(times.min()[listed]), "To": column_text(times.max()[listed])}
    if study.source.words:
        telling = fitting.telling_words(model.x, labels, study.source.words, 3 if brief else 5)
        columns["Telling words"] = [", ".join(telling[k]) for k in listed]
    else:
        means = pd.DataFrame(model.x[:, :5], columns=model.columns.values[:5]).groupby(labels).mean()
        columns |= {f"{short(name, 18)} ": [rounded(mean) for mean in means[name][listed]] for name in means}
    if brief:
        columns = {name: columns[name] for name in ("Rows", "Telling words")}
    colours = np.full(len(sizes), FAINT)
    colours[labels[study.shown]] = outcome.colours
    hint = f"the largest {len(listed)} of {len(sizes):,}" if len(listed) < len(sizes) else ""
    hint = hint or ("" if study.source.words else "with their mean values")
    rows = list(zip(*columns.values(), strict=True))
    return Table("tables", "Tables", list(columns), rows, colours[listed].tolist(), hint=hint, size=size)


def _together(study: Study, outcome: Outcome) -> Picture:
    n = len(outcome.order)
    colours, edges = outcome.colours[np.searchsorted(study.shown, outcome.order)], np.arange(n + 1) / n
    layers = [
        Heat("together", outcome.together, (0, 0, 1, 1)),
        Rects("above", edges[:-1], 1.015, edges[1:], 1.05, colour=colours),
        Rects("beside", -0.05, 1 - edges[1:], -0.015, 1 - edges[:-1], colour=colours),
    ]
    return Picture("together", "Chance of sharing a table", layers, (-0.05, 1), (0, 1.05), True)
