"""Whatever the library returns can be printed on any encoding, and no verdict speaks Python."""

import inspect
import itertools
import re

import numpy as np
import pytest

import ddcrp
from ddcrp import datasets, diagnostics, heldout
from tests.library.released.objects import everything


def assert_prints(*things):
    for thing in things:
        assert repr(thing).isascii(), repr(thing)
        assert str(thing).isascii(), str(thing)


def assert_plain(verdict):
    assert verdict.isascii(), verdict
    assert not re.search(r"[_=`]|\(\)", verdict), verdict


def test_every_prior_likelihood_and_result_prints():
    for _, thing, _ in everything():
        assert_prints(thing)
        if hasattr(thing, "verdict"):
            assert_plain(thing.verdict)
            assert_prints(thing.summary(), getattr(thing, "learned", None))


@pytest.mark.parametrize("name", [name for name in datasets.__all__ if name.islower()])
def test_every_data_set_and_its_credit_print(name):
    load = getattr(datasets, name)
    if name == "from_model":
        data = load(ddcrp.Prior.crp(3, 1))
    elif name == "sample_words":
        data = load([[2, 1]], 1)
    else:
        data = load()
    assert_prints(*(getattr(data, part, "") for part in ("title", "source", "licence")))
    assert repr(data).isascii()


def test_every_verdict_on_convergence_is_plain():
    noise = np.random.default_rng(0).normal(size=(2, 400))
    traces = [noise, noise[:1], noise[:, :2], noise[:, :30], noise + np.c_[[0, 3]], 0 * noise]
    traces.append(0 * noise + np.c_[[0, 1]])
    together, apart = np.zeros((2, 8, 2), int), np.array([[[0, 0]] * 8, [[0, 1]] * 8])
    names = ["log_joint", "n_tables", "largest_table", "alpha", "decay_parameter", "distance_to_estimate"]
    kinds = set()
    for name, trace, labels in itertools.product(names, traces, [together, apart]):
        verdict = diagnostics.Diagnosis({name: trace}, labels).verdict("")
        assert_plain(verdict)
        kinds.add(re.sub(r"(?<=disagree on).*|[\d.,]+", "", verdict))
    assert len(kinds) == inspect.getsource(diagnostics.Diagnosis.verdict).count("return ")


@pytest.mark.parametrize("shift", [-1, -0.1, 0.1, 1])
def test_every_verdict_on_distance_is_plain(shift):
    scores = np.array([[0, 0, 0, 0], [0.5, -0.5, 0.5, -0.5]]) + np.c_[[0, shift]]
    comparison = heldout.Comparison(("CRP", "ddCRP"), np.arange(4), scores)
    assert_plain(comparison.verdict)
    assert_prints(comparison)
