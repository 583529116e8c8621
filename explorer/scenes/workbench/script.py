"""Short programs that give the Workbench's results with the library alone."""

from dataclasses import replace

from explorer.scenes.workbench.progress import Outcome
from explorer.scenes.workbench.study import Study


def with_model(study: Study, body: str, imports: str = "") -> str:
    """`body` may use `table`, `edges`, `choices`, and `model` or a chosen `plan`. It sets `results`."""
    source = study.source
    choices = repr(study.choices)
    if source.words:
        choices = repr(replace(study.choices, values=None)).removesuffix(")") + ", values=tuple(words))"
    imports += "import pandas as pd\n\n" if "pd." in source.code else ""
    datasets = "datasets, " if "datasets." in source.code else ""
    build = "plan = fitting.choose_model" if study.chosen else "model = fitting.build_model"
    return f"""{imports}import ddcrp
from ddcrp import {datasets}files, fitting

{source.code}
choices = fitting.{choices}
{build}(table, choices, edges)

{body}
"""


def rows_code(study: Study) -> str:
    """The code for `study.rows`."""
    return "files.Table(data.frame)" if study.source.words else "table"


def script(study: Study, outcome: Outcome) -> str:
    results = f"results = fitting.results_table({rows_code(study)}, model, labels, confidence)"
    if study.chosen:
        plan = f"replace(plan, table={rows_code(study)})" if study.source.words else "plan"
        imports = "from dataclasses import replace\n\n" if study.source.words else ""
        return with_model(study, f"{outcome.call}\nresults = {plan}.results(answer)", imports)
    return with_model(study, f"{outcome.call}\n{results}")
