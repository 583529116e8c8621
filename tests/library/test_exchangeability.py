import itertools

import numpy as np
import pytest

from ddcrp import Prior, exchangeability
from ddcrp.decays import Constant, Exponential
from ddcrp.distances import Time
from tests.reference import links

TIMES = np.array([0.0, 0.4, 2.0, 3.5])
ORDERS = list(itertools.permutations(range(4)))


def brute_law(order, sequential):
    return links.partition_law(links.time_weights(TIMES[list(order)], lambda d: np.exp(-d), sequential), 0.8)


@pytest.mark.parametrize("sequential", [True, False])
def test_every_order_equals_brute_force_on_the_traded_times(sequential):
    prior = Prior(Time(TIMES, sequential), Exponential(1), 0.8)
    laws = [brute_law(order, sequential) for order in ORDERS]
    distances = [links.total_variation(laws[0], law) for law in laws]
    for order, law, distance in zip(ORDERS, laws, distances, strict=True):
        found = exchangeability.permuted_law(prior, order).probability(list(law))
        assert found == pytest.approx(list(law.values()))
        assert exchangeability.total_variation(prior, order) == pytest.approx(distance)

    logs = exchangeability.permuted_log_probs(prior, list("xxyx"), ORDERS)
    assert np.exp(logs) == pytest.approx([law[0, 0, 1, 0] for law in laws])
    worst = exchangeability.worst_permutation(prior)
    assert [worst.total_variation, distances[ORDERS.index(tuple(worst.order))]] == pytest.approx(
        [max(distances)] * 2
    )


def test_no_order_of_seven_changes_the_crp():
    worst = exchangeability.worst_permutation(Prior.crp(7, 1.3))
    assert worst == (pytest.approx(range(7)), 0)


def test_no_order_of_a_sample_beats_the_worst_of_seven():
    prior, rng = Prior(Time(range(7)), Exponential(1), 1), np.random.default_rng(0)
    worst = exchangeability.worst_permutation(prior)
    assert worst.total_variation == pytest.approx(exchangeability.total_variation(prior, worst.order))
    assert worst.total_variation >= max(
        exchangeability.total_variation(prior, rng.permutation(7)) for _ in range(50)
    )


def test_the_violation_vanishes_at_both_ends():
    prior = Prior(Time(range(5)), Exponential(1), 1)
    narrow, middle, wide = exchangeability.total_variation_curve(prior, [2, 0, 4, 1, 3], [0.02, 1, 1e8])
    assert max(narrow, wide) < 1e-7
    assert middle > 0.3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: exchangeability.total_variation(Prior.crp(3, 1), [0, 1, 1]), "order must list each"),
        (lambda: exchangeability.permuted_law(Prior.crp(3, 1), [1, 0]), "order must list each"),
        (lambda: exchangeability.worst_permutation(Prior.crp(8, 1)), "limited to 7"),
        (lambda: exchangeability.permuted_log_probs(Prior.crp(2, 1), [0], [[0, 1]]), "labels must have"),
        (
            lambda: exchangeability.total_variation_curve(Prior(Time([0]), Constant(), 1), [0], [1]),
            "has no width",
        ),
        (lambda: exchangeability.total_variation_curve(Prior.from_weights([[0]], 1), [0], [1]), "no decay"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
