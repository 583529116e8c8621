"""The model that the library chose, in a form light enough to last as long as its page."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ddcrp import fitting
from explorer.scenes.workbench import limits
from explorer.scenes.workbench.source import Source


@dataclass(frozen=True)
class Chosen:
    """`kind` is "series", "regions", "mixture", or "entities" for a table fitted entity by entity.

    `why` says what was chosen, and `entities` has each row's position in `names`. `walks` names the columns
    that are random walks. Each run calls `make_plan`, so that the weights and the draws, which may be large,
    belong to that run alone.
    """

    kind: str
    why: list[str]
    names: list[str]
    entities: np.ndarray
    walks: set[str]
    make_plan: Callable[[], fitting.Plan]

    @property
    def in_brief(self) -> str:
        """`why`, without the indented lines about each column."""
        return " ".join(line.removesuffix(".") + "." for line in self.why if not line.startswith(" "))

    @property
    def has_chains(self) -> bool:
        """Whether there is one sampler to watch."""
        return self.kind in ("regions", "mixture")


def choose(source: Source, choices: fitting.Choices) -> tuple[fitting.Plan, Chosen]:
    choose_model = partial(
        fitting.choose_model,
        source.table,
        choices,
        source.edges,
        most_pairs=limits.MOST_PAIRS,
        most_entities=limits.MOST_ENTITIES,
        most_values=limits.MOST_VALUES_IN_A_SERIES,
    )
    plan = choose_model()
    if plan.by and any(part.series is None for part in plan.parts):
        limits.check_rows("Sampling entity by entity", plan.model.prior.n)
    entities = np.zeros(plan.model.prior.n, dtype=int)
    for k, part in enumerate(plan.parts):
        entities[part.rows] = k
    # Choosing a series is slow and its plan is small. For places it is the other way round.
    make_plan = choose_model if plan.pairs else partial(_copied, plan)
    why = plan.describe()[2:3] if plan.by else plan.parts[0].description
    return plan, Chosen(
        _kind(plan), why, [part.name for part in plan.parts], entities, _walks(plan), make_plan
    )


def _kind(plan: fitting.Plan) -> str:
    if plan.by:
        return "entities"
    if plan.parts[0].series is not None:
        return "series"
    return "mixture" if plan.parts[0].model.gamma is None else "regions"


def _walks(plan: fitting.Plan) -> set[str]:
    series = [part.series for part in plan.parts if part.series is not None]
    return {name for each in series for name, form in each.forms.items() if form.correlation == 1}


def _copied(plan: fitting.Plan) -> fitting.Plan:
    """An exact result keeps the sums and draws that it is asked for, so each run gets a copy to ask."""
    parts = [
        part._replace(series=replace(part.series, result=copy.copy(part.series.result)))
        if part.series is not None
        else part
        for part in plan.parts
    ]
    return replace(plan, parts=parts)
