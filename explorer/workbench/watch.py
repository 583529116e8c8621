"""The first tab: links and tables changing over the data, beside the run's traces."""

from typing import Any

import numpy as np

from explorer.figures import workbench as figures
from explorer.panels import Chart, Column, Layout, Note, Row
from explorer.theme import MUTED, WARM
from explorer.timelines.natural.canvas import Seating
from explorer.view import Readout, Timeline
from explorer.workbench.progress import Frame, Progress
from explorer.workbench.result import outcome_readouts, paleness, tables_panel, thinned
from explorer.workbench.settings import Settings
from explorer.workbench.study import Study

_STEP_NAMES = {"prior": "Draw", "gibbs": "Sweep", "variational": "Iteration"}
_CAPTIONS = {
    "prior": "One draw of the prior: the links follow distance alone, and ignore the values.",
    "gibbs": "One of four chains. A sweep redraws every link, weighing distance against the values.",
    "variational": "Each customer's likeliest link, as strong as it is probable.",
}


def watch(s: Settings, study: Study, progress: Progress) -> dict[str, Any]:
    frames, outcome = list(progress.frames), progress.outcome
    if not frames:
        return waiting(study)
    labels = [f"{_STEP_NAMES[s.method]} {frame.step:,}" for frame in frames]
    captions = [_CAPTIONS[s.method]] * len(frames)
    doubt = np.zeros((1, 1))
    if outcome is not None and s.method != "prior":
        hidden = np.full_like(frames[-1].links, -1)
        frames.append(
            frames[-1]._replace(tables=outcome.labels.max() + 1, colours=outcome.colours, links=hidden)
        )
        labels, captions = [*labels, "Estimate"], [*captions, outcome.verdict]
        doubt = np.outer(np.arange(len(frames)) == len(frames) - 1, paleness(outcome.confidence[study.shown]))
    _, tables, colours, links, strength = map(np.array, zip(*frames, strict=True))
    picture = study.canvas.picture(
        "data", study.source.title, Seating(colours, links, strength, doubt), hint=thinned(study), size=2.9
    )
    charts = _charts(s, progress, frames)
    panels: Layout = Row([picture, Column(charts)])
    if study.source.words and outcome is not None and s.method != "prior":
        picture.size = 1.7
        panels = Row([picture, Column([tables_panel(study, outcome, brief=True, size=1.7), charts[0]])])
    return {
        "panels": panels,
        "timeline": _timeline(s, study, frames, labels),
        "caption": captions,
        "readouts": [Readout("Tables", [str(count) for count in tables]), *outcome_readouts(s, progress)],
    }


def waiting(study: Study) -> dict[str, Any]:
    """The data alone, until the first step is done."""
    picture = study.canvas.picture(
        "data", study.source.title, Seating(np.full(len(study.shown), MUTED)), size=2.9
    )
    note = Note("waiting", "Starting", "The first run on a new installation compiles the sampler.")
    return {"panels": Row([picture, note]), "caption": "Starting…", "readouts": [Readout("Tables", "…")]}


def _timeline(s: Settings, study: Study, frames: list[Frame], labels: list[str]) -> Timeline:
    if s.method == "prior":
        return Timeline(len(frames), 1.2, labels, key=(s.data, s.method), loop=True)
    seconds = np.maximum(0.8 * 0.8 ** np.arange(len(frames)), 0.1)
    seconds[-1] = 0.6 if labels[-1] == "Estimate" else seconds[-1]
    # A drawing is redone with every point, so it shows the latest state rather than a replay.
    if s.data == "drawn":
        return Timeline(len(frames), seconds, labels, key=(s.data, s.method), start=-1, autoplay=False)
    return Timeline(len(frames), seconds, labels, key=(study.key, s.method, s.seed))


def _charts(s: Settings, progress: Progress, frames: list[Frame]) -> list[Layout]:
    traces, steps = progress.traces, progress.steps
    cursor = [max(frame.step, int(s.method == "gibbs")) for frame in frames]
    if s.method == "prior":
        return [
            Chart("count", "Tables in a draw", figures.counts(traces["n_tables"]), [f.tables for f in frames])
        ]
    if s.method == "variational":
        return [Chart("elbo", "ELBO", figures.climb(steps, traces["elbo"][0]), cursor)]
    charts: list[Layout] = [
        Chart(name, title, figures.chains(steps, traces[name], "sweep", progress.warmup), cursor)
        for name, title in (("log_joint", "Log joint"), ("n_tables", "Tables"))
    ]
    learned = _posteriors(s, progress)
    if not learned:
        return charts
    return [
        Chart(
            "log_joint", "Log joint", figures.chains(steps, traces["log_joint"], "", progress.warmup), cursor
        ),
        *learned,
    ]


def _posteriors(s: Settings, progress: Progress) -> list[Layout]:
    """During the warm-up, the later half of it stands in."""
    model, done = progress.model, len(progress.steps)
    kept = slice(progress.warmup if done > progress.warmup else done // 2, None)
    name = s.fixed["scale"].details["label"] + (f", {model.unit}" if model.unit else "")
    learned = [("alpha", "α", s.alpha)] * model.learn_alpha + [
        ("decay_parameter", name, s.scale)
    ] * model.learn_decay
    known = s.data == "model"
    return [
        Chart(
            trace,
            title,
            figures.posterior(progress.traces[trace][:, kept], "", truth if known else None),
            hint="" if known else "posterior",
            legend={"truth": WARM} if known else {},
        )
        for trace, title, truth in learned
    ]
