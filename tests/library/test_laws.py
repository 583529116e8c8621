from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

import ddcrp
from ddcrp import Prior, laws
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time
from tests.reference import links

TIMES = [3.0, 0.0, 1.5, 4.0, 1.5]
both_ways = pytest.mark.parametrize("sequential", [True, False])


def small(sequential):
    weights = links.time_weights(TIMES, lambda d: np.exp(-d / 2), sequential)
    return Prior(Time(TIMES, sequential), Exponential(2), 0.7), weights


@both_ways
def test_laws_equal_brute_force(sequential):
    prior, weights = small(sequential)
    law = links.partition_law(weights, 0.7)
    counts = np.bincount([max(labels) + 1 for labels in law], list(law.values()))
    assert laws.coclustering(prior) == pytest.approx(links.coclustering(law))
    assert laws.table_count(prior) == pytest.approx(counts)
    assert laws.expected_tables(prior) == pytest.approx(counts @ np.arange(6))


@both_ways
@pytest.mark.parametrize("customer", [0, 2])
def test_a_missing_customer_equals_brute_force(sequential, customer):
    prior, weights = small(sequential)
    others = np.delete(np.arange(5), customer)
    unseen, absent = laws.marginalised(prior, customer), laws.removed(prior, customer)
    expected = np.zeros(15)
    for labels, probability in links.partition_law(weights, 0.7).items():
        expected[unseen.labels.tolist().index(list(links.renumber(np.array(labels)[others])))] += probability
    assert unseen.probabilities == pytest.approx(expected)
    without = links.partition_law(weights[np.ix_(others, others)], 0.7)
    assert absent.probability(list(without)) == pytest.approx(list(without.values()))
    assert unseen.total_variation(absent) > 0.01


def test_the_crp_does_not_notice_a_missing_customer():
    prior = Prior.crp(7, 1.7)
    assert laws.marginalised(prior, 3).total_variation(laws.removed(prior, 3)) < 1e-12
    assert laws.removed(prior, 3).total_variation(ddcrp.exact(Prior.crp(6, 1.7))) < 1e-12


def test_coclustering_across_blocks_has_its_closed_forms():
    times = np.random.default_rng(0).permutation(200)
    chain = laws.coclustering(Prior(Time(times), Window(1.5), 0.01))
    assert chain == pytest.approx(1.01 ** -np.abs(np.subtract.outer(times, times)))
    assert laws.coclustering(Prior.crp(200, 3)) == pytest.approx(np.eye(200) * 0.75 + 0.25)


def test_the_table_count_of_a_long_chain_is_binomial():
    counts = laws.table_count(Prior(Time(range(20_000)), Window(1.5), 0.25))
    assert counts == pytest.approx(stats.binom.pmf(np.arange(20_001) - 1, 19_999, 0.2), rel=1e-8, abs=1e-290)


def test_customers_who_reach_nobody_sit_alone():
    assert laws.table_count(Prior(Time(range(3)), Window(0.5), 1e-9)).tolist() == [0, 0, 0, 1]
    assert laws.coclustering(Prior.crp(1, 1)).tolist() == [[1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: laws.table_count(Prior(Time(range(11), False), Window(2), 1)),
            "with cycles is limited to 10",
        ),
        (lambda: laws.coclustering(Prior.crp(5001, 1)), "limited to 5,000"),
        (lambda: laws.removed(Prior.crp(1, 1), 0), "no others"),
        (lambda: laws.marginalised(Prior.crp(3, 1), 3), "customer must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_seating_links_are_those_of_the_link_vectors_that_make_the_partition():
    prior, weights = small(True)
    used = defaultdict(lambda: np.zeros((5, 5), dtype=bool))
    for vector in links.link_law(weights, 0.7):
        used[links.tables(vector)][range(5), vector] = True
    for labels, probability in links.partition_law(weights, 0.7).items():
        found = laws.seating_links(prior, ["edcba"[table] for table in labels])
        assert found == pytest.approx(links.link_probabilities(weights, 0.7) * used[labels])
        assert found.sum(axis=1).prod() == pytest.approx(probability)


@both_ways
def test_the_mean_number_of_tables_is_exact_or_has_its_standard_error(sequential):
    prior, weights = small(sequential)
    law = links.partition_law(weights, 0.7)
    counts, chances = np.array([max(labels) + 1 for labels in law]), np.array(list(law.values()))
    mean = chances @ counts
    assert laws.estimate_tables(prior) == (pytest.approx(mean), 0, True)

    found = laws.estimate_tables(prior, 10_000, seed=0, exact_up_to=4)
    error = 0 if sequential else np.sqrt(chances @ (counts - mean) ** 2 / 10_000)
    assert found == (pytest.approx(mean, abs=4 * error + 1e-12), pytest.approx(error, rel=0.05), sequential)
    assert found == laws.estimate_tables(prior, 10_000, seed=0, exact_up_to=4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: laws.seating_links(small(False)[0], [0] * 5), "prior must be sequential"),
        (lambda: laws.seating_links(small(True)[0], [0] * 4), r"labels must have shape \(5,\)"),
        (lambda: laws.seating_links(small(True)[0], [0, 0, 1, 1, None]), "labels has a missing value"),
        (lambda: laws.estimate_tables(small(True)[0], draws=1), "draws must be at least 2"),
        (lambda: laws.estimate_tables(small(True)[0], exact_up_to=11), "exact_up_to is limited to 10"),
    ],
)
def test_a_bad_seating_or_estimate_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
