import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.special import expit

from ddcrp import Prior
from ddcrp.decays import Constant, Exponential, Logistic, Window
from ddcrp.distances import Graph, Time
from tests.reference import links

seeded = settings(derandomize=True, deadline=None, max_examples=40)
TIMES = [3.0, 0.0, 1.5, 1.5]
FORMULAS = {
    "constant": (Constant(), lambda d: 1.0),
    "window": (Window(3), lambda d: float(d < 3)),
    "exponential": (Exponential(2), lambda d: np.exp(-d / 2)),
    "logistic": (Logistic(1), lambda d: expit(1 - d)),
    "rising function": (np.sqrt, np.sqrt),
}
every_decay = pytest.mark.parametrize(("decay", "formula"), FORMULAS.values(), ids=list(FORMULAS))
both_ways = pytest.mark.parametrize("sequential", [True, False])


def assert_equals_brute_force(prior, weights):
    law = links.link_law(weights, prior.alpha)
    partitions = links.partitions_of(law)
    assert prior.link_probabilities() == pytest.approx(links.link_probabilities(weights, prior.alpha))
    assert prior.link_probabilities(prior.n - 1) == pytest.approx(prior.link_probabilities()[-1])
    vectors = list(itertools.product(range(prior.n), repeat=prior.n))
    assert np.exp([prior.log_prob(c) for c in vectors]) == pytest.approx([law.get(c, 0) for c in vectors])
    for labels in set(map(links.tables, vectors)):
        assert np.exp(prior.partition_log_prob(labels)) == pytest.approx(partitions.get(labels, 0))
    self_links = [(sum(i == j for i, j in enumerate(c)), len(set(links.tables(c)))) for c in law]
    assert prior.sequential == all(found == tables for found, tables in self_links)


@every_decay
@both_ways
def test_probabilities_equal_brute_force(decay, formula, sequential):
    prior = pickle.loads(pickle.dumps(Prior(Time(TIMES, sequential), decay, 0.7)))
    assert_equals_brute_force(prior, links.time_weights(TIMES, formula, sequential))


@seeded
@given(st.integers(1, 4).flatmap(lambda n: arrays(float, (n, n), elements=st.sampled_from([0, 0, 0.5, 3]))))
def test_any_weights_equal_brute_force(weights):
    assert_equals_brute_force(Prior.from_weights(weights, 0.7), weights)
    assert Prior.from_weights(sparse.csr_array(weights), 1).weights() == pytest.approx(
        weights - np.diag(weights.diagonal())
    )


@every_decay
@both_ways
def test_draws_follow_the_law_and_not_a_wrong_one(decay, formula, sequential):
    draws = Prior(Time(TIMES, sequential), decay, 0.7).sample(100_000, seed=0)
    weights, found = links.time_weights(TIMES, formula, sequential), links.frequencies(draws.links)
    # For 256 outcomes, the mean total variation is at most √(256 / 100,000) / 2 = 0.025.
    assert links.total_variation(found, links.link_law(weights, 0.7)) < 0.025
    assert links.total_variation(found, links.link_law(weights, 0.9)) > 0.05
    assert set(found) <= set(links.link_law(weights, 0.7))
    assert draws.labels[:50].tolist() == [list(links.tables(vector)) for vector in draws.links[:50]]


@seeded
@given(st.permutations(range(6)), st.sampled_from([1e-6, 1, 1e6]), st.sampled_from([Window, Exponential]))
def test_row_order_and_units_change_nothing(order, unit, decay):
    times, labels = np.array([0.0, 1, 2.5, 3, 7, 8]), np.array([0, 0, 1, 1, 2, 2])
    first = Prior(Time(times), decay(2.25), 0.3)
    second = Prior(Time((times[order] + 1000) * unit), decay(2.25 * unit), 0.3)
    assert second.link_probabilities() == pytest.approx(first.link_probabilities()[np.ix_(order, order)])
    assert second.partition_log_prob(labels[order]) == pytest.approx(first.partition_log_prob(labels))


def test_raising_alpha_with_one_seed_only_turns_links_into_self_links():
    prior = Prior(Time(range(200)), Exponential(5), 0.1)
    low, high = (prior.replace(alpha=alpha).sample(1, seed=3).links[0] for alpha in (0.1, 2))
    assert (low != high).any()
    assert np.array_equal(high[low != high], np.flatnonzero(low != high))


def test_a_directed_graph_without_cycles_is_sequential():
    prior = Prior(Graph([(0, 2), (2, 1)], 3, directed=True), Constant(), 1)
    assert prior.order.tolist() == [1, 2, 0]


def test_weights_too_small_for_a_float_still_count():
    for sequential in (True, False):
        prior = Prior(Time([0, 5000], sequential), Exponential(1), 1)
        assert prior.log_prob([0, 0]) == -5000
        assert prior.partition_log_prob([0, 0]) == pytest.approx(-5000 + np.log(1 if sequential else 2))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Prior([0, 1], Constant(), 1), TypeError, "distance must be"),
        (lambda: Prior.crp(3, 0), ValueError, "alpha must be positive"),
        (lambda: Prior.crp(0, 1), ValueError, "n must be at least 1"),
        (
            lambda: Prior.from_weights([[0, -1], [1, 0]], 1),
            ValueError,
            "weights must be finite and not negative",
        ),
        (lambda: Prior.from_weights(np.ones((2, 3)), 1), ValueError, "weights must be a square"),
        (lambda: Prior.crp(3, 1).sample(0), ValueError, "size must be at least 1"),
        (lambda: Prior.crp(3, 1).sample(1, seed=-1), ValueError, "seed must be"),
        (lambda: Prior.crp(3, 1).log_prob([0, 0, 3]), ValueError, "links must be row numbers"),
        (lambda: Prior.crp(3, 1).partition_log_prob([0, 0]), ValueError, "labels has 2 rows"),
        (lambda: Prior.crp(10_001, 1).link_probabilities(), ValueError, "limited to 10,000"),
        (
            lambda: Prior(Time(range(11), False), Window(2), 1).partition_log_prob([0] * 11),
            ValueError,
            "of 10",
        ),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
