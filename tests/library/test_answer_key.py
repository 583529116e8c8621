"""The numbers that the lesson asks for, each to the digits that it quotes."""

import numpy as np
import pytest

import ddcrp
from ddcrp import Prior, exchangeability, laws
from ddcrp.decays import Constant, Exponential, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import GaussianKnownVariance

FOUR = Time([1, 2, 3, 4])
SWAP = [0, 2, 1, 3]


@pytest.mark.parametrize(("sequential", "expected"), [(True, 0.25), (False, 0.5546875)])
def test_one_table(sequential, expected):
    prior = Prior(Time([1, 2, 3, 4], sequential), Constant(), 1)
    assert ddcrp.exact(prior).probability([0, 0, 0, 0]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("decay", "expected"), [(Constant(), [0.0416667, 0.0416667]), (Exponential(1), [0.0423809, 0.0057356])]
)
def test_two_pairs_before_and_after_a_swap(decay, expected):
    prior = Prior(FOUR, decay, 1)
    both = ddcrp.exact(prior), exchangeability.permuted_law(prior, SWAP)
    assert [law.probability(list("aabb")) for law in both] == pytest.approx(expected, abs=5e-8)


def test_total_variation_of_the_swap():
    prior = Prior(FOUR, Exponential(1), 1)
    curve = exchangeability.total_variation_curve(prior, SWAP, [0.1, 1, 50])
    assert [round(curve[0], 7), *curve[1:].round(6)] == [0.0000908, 0.185916, 0.004191]
    assert round(exchangeability.worst_permutation(prior).total_variation, 6) == 0.358818


def test_a_table_reaches_further_than_a_window():
    prior = Prior(FOUR, Window(1.5), 1)
    assert prior.link_probabilities()[3, 0] == 0
    assert laws.coclustering(prior)[0, 3] == pytest.approx(0.125)


@pytest.mark.parametrize(("decay", "expected"), [(Window(1.5), [0.25, 0]), (Constant(), [0.5, 0.5])])
def test_the_missing_customer(decay, expected):
    prior = Prior(Time([1, 2, 3]), decay, 1)
    both = laws.marginalised(prior, 1), laws.removed(prior, 1)
    assert [law.coclustering()[0, 1] for law in both] == pytest.approx(expected)


def test_expected_tables_of_a_thousand():
    assert round(laws.expected_tables(Prior.crp(1000, 1)), 5) == 7.48547
    assert round(laws.expected_tables(Prior(Time(range(1000)), Exponential(5), 1)), 3) == 183.296


@pytest.mark.parametrize(
    ("sequential", "expected"), [(True, (0.238878, -10.381761)), (False, (0.359637, -10.385790))]
)
def test_posterior_of_five(sequential, expected):
    prior = Prior(Time(range(5), sequential), Exponential(2), 0.5)
    law = ddcrp.exact(prior, GaussianKnownVariance(1, prior_sd=3), [-1.2, -0.8, 0.1, 1.9, 2.3])
    assert (law.probability([0, 0, 0, 1, 1]), law.log_evidence) == pytest.approx(expected, abs=5e-7)


def test_the_posterior_that_mixes_badly():
    law = ddcrp.exact(Prior.crp(6, 1e-4), GaussianKnownVariance(1, prior_sd=5), [-4, -4, 0, 0, 4, 4])
    assert np.sort(law.probabilities)[-2:] == pytest.approx([0.474719, 0.474719], abs=5e-7)
    assert law.log_evidence == pytest.approx(-29.641306, abs=5e-7)
