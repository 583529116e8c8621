"""A short program that gives the Workbench's results with the library alone."""

from dataclasses import replace

from explorer.workbench.progress import Outcome
from explorer.workbench.study import Study


def script(study: Study, outcome: Outcome) -> str:
    source, choices, table = study.source, repr(study.choices), "table"
    if source.words:
        choices = repr(replace(study.choices, values=None)).removesuffix(")") + ", values=tuple(words))"
        table = "files.Table(data.frame)"
    pandas = "import pandas as pd\n\n" if "pd." in source.code else ""
    datasets = "datasets, " if "datasets." in source.code else ""
    return f"""{pandas}import ddcrp
from ddcrp import {datasets}files, fitting

{source.code}
choices = fitting.{choices}
model = fitting.build_model(table, choices, edges)

{outcome.call}
results = fitting.results_table({table}, model, labels, confidence)
"""
