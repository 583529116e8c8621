"""Short programs that give the Workbench's results with the library alone."""

from dataclasses import replace

from explorer.scenes.workbench.progress import Outcome
from explorer.scenes.workbench.study import Study


def with_model(study: Study, body: str, imports: str = "") -> str:
    """`body` may use `table`, `edges`, `choices` and `model`, and leaves a table in `results`."""
    source = study.source
    choices = repr(study.choices)
    if source.words:
        choices = repr(replace(study.choices, values=None)).removesuffix(")") + ", values=tuple(words))"
    imports += "import pandas as pd\n\n" if "pd." in source.code else ""
    datasets = "datasets, " if "datasets." in source.code else ""
    return f"""{imports}import ddcrp
from ddcrp import {datasets}files, fitting

{source.code}
choices = fitting.{choices}
model = fitting.build_model(table, choices, edges)

{body}
"""


def rows_code(study: Study) -> str:
    """The code for `study.rows`."""
    return "files.Table(data.frame)" if study.source.words else "table"


def script(study: Study, outcome: Outcome) -> str:
    results = f"results = fitting.results_table({rows_code(study)}, model, labels, confidence)"
    return with_model(study, f"{outcome.call}\n{results}")
