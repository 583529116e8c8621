"""What a server needs of a plan: limits, a run in parts, and the verdicts as data."""

import numpy as np
import pandas as pd
import pytest

from ddcrp import files, fitting

STEP = np.random.default_rng(0).normal(np.repeat([0, 6], 20))
SERIES = files.Table(pd.DataFrame({"day": range(40), "flow": STEP}))
SITES = files.Table(pd.DataFrame({"day": [*range(20)] * 2, "site": np.repeat(["a", "b"], 20), "flow": STEP}))


def test_a_run_in_parts_gives_the_answer_of_solve():
    plan = fitting.choose_model(SERIES, fitting.Choices(model="mixture"))
    (part,) = plan.parts
    sampler = part.sampler(seed=1)
    sampler.advance(sampler.warmup + 50)
    answer = part.answer(sampler.result(), seed=1)
    assert answer.summary == plan.solve(draws=50, seed=1).summary
    assert (answer.exact, answer.converged) == (False, sampler.result().converged)


def test_each_entity_has_its_check():
    answer = fitting.choose_model(SITES).solve(seed=0)
    assert (answer.exact, [check.passed for check in answer.checks]) == (True, [True, True])


@pytest.mark.parametrize(
    ("limit", "cause"), [({"most_values": 39}, "39 values"), ({"most_entities": 1}, "2 entities in 'site'")]
)
def test_a_limit_is_named(limit, cause):
    with pytest.raises(ValueError, match=cause):
        fitting.choose_model(SITES, **limit)
    assert fitting.choose_model(SITES, fitting.Choices(model="mixture"), **limit).by == ()
