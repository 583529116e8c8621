"""The list of an estimate's tables."""

import numpy as np
import pandas as pd

from ddcrp import fitting
from explorer.scenes.workbench.canvases import column_text
from explorer.scenes.workbench.pictures.canvas import short
from explorer.scenes.workbench.progress import Outcome
from explorer.scenes.workbench.study import Study
from explorer.view.panels import Table
from explorer.view.theme import FAINT
from explorer.view.wording import number

_MOST_TABLES_LISTED = 40


def tables_panel(study: Study, outcome: Outcome, *, brief: bool = False, size: float = 1.0) -> Table:
    """The largest tables: their sizes, when they occur, and their mean values or most telling words."""
    model = study.model
    labels = outcome.labels
    sizes = np.bincount(labels)
    listed = np.argsort(-sizes, kind="stable")[:_MOST_TABLES_LISTED]
    listed = np.sort(listed) if len(sizes) <= 12 else listed
    noun = study.noun.capitalize()
    columns = {noun: [str(k) for k in listed], "Rows": [f"{size:,}" for size in sizes[listed]]}
    if study.chosen and study.chosen.kind == "entities":
        owners = pd.Series(study.chosen.entities).groupby(labels).first()[listed]
        columns["Entity"] = [short(study.chosen.names[k], 24) for k in owners]
    if model.columns.kind == "time":
        times = model.places.iloc[:, 0].groupby(labels)
        columns |= {"From": column_text(times.min()[listed]), "To": column_text(times.max()[listed])}
    if study.source.words:
        telling = fitting.telling_words(model.x, labels, study.source.words, 3 if brief else 5)
        columns["Telling words"] = [", ".join(telling[k]) for k in listed]
    else:
        means = pd.DataFrame(model.x[:, :5], columns=model.columns.values[:5]).groupby(labels).mean()
        columns |= {f"{short(name, 18)} ": [number(mean) for mean in means[name][listed]] for name in means}
    if brief:
        columns = {name: columns[name] for name in ("Rows", "Telling words")}
    colours = np.full(len(sizes), FAINT)
    colours[labels[study.shown]] = outcome.colours
    hint = f"the largest {len(listed)} of {len(sizes):,}" if len(listed) < len(sizes) else ""
    hint = hint or ("" if study.source.words else "with their mean values")
    rows = list(zip(*columns.values(), strict=True))
    return Table("tables", f"{noun}s", list(columns), rows, colours[listed].tolist(), hint=hint, size=size)
