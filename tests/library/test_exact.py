import pickle
import subprocess
import sys

import numpy as np
import pytest

import ddcrp
from ddcrp import Prior, summaries
from ddcrp.decays import Exponential
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian, GaussianKnownVariance
from tests.library.families import every_family, hiding
from tests.reference import links

TIMES = [3.0, 0.0, 1.5, 4.0, 1.5]


def as_law(result):
    return dict(zip(map(tuple, result.labels.tolist()), result.probabilities, strict=True))


@every_family
@pytest.mark.parametrize("sequential", [True, False])
@pytest.mark.parametrize("hidden", [(), (2,)])
def test_posterior_equals_brute_force(likelihood, x, reference, sequential, hidden):
    x = hiding(x, *hidden)
    result = ddcrp.exact(Prior(Time(TIMES, sequential), Exponential(2), 0.7), likelihood, x)
    weights = links.time_weights(TIMES, lambda d: np.exp(-d / 2), sequential)
    law, log_evidence = links.posterior(weights, 0.7, x, reference(x))
    assert links.total_variation(as_law(result), law) < 1e-10
    assert result.log_evidence == pytest.approx(log_evidence, abs=1e-9)
    assert result.coclustering() == pytest.approx(links.coclustering(law))


@pytest.mark.parametrize(("n", "bell"), [(1, 1), (2, 2), (4, 15), (10, 115_975)])
def test_every_partition_is_listed_once(n, bell):
    result = ddcrp.exact(Prior(Time(range(n), sequential=False), Exponential(2), 0.5))
    assert result.labels.shape == (bell, n)
    assert np.array_equal(result.index(9 - result.labels), np.arange(bell))
    assert result.probabilities.sum() == pytest.approx(1, abs=1e-12)
    assert result.log_evidence == 0


def test_a_table_far_lighter_than_its_parts_keeps_its_digits():
    prior = Prior(Time([0, 1, 2, 60, 61, 62], sequential=False), Exponential(1), 1)
    assert ddcrp.exact(prior).probability([0] * 6) == pytest.approx(3.978572311e-27, rel=1e-9, abs=0)


def test_a_likelihood_can_outweigh_a_weight_that_underflows():
    prior = Prior(Time([0, 1000]), Exponential(1), 1)
    result = ddcrp.exact(prior, GaussianKnownVariance(0.01), [50.0, 50.0])
    assert result.probability([0, 0]) == pytest.approx(1)


def test_the_point_estimate_is_the_best_of_all_partitions():
    result = ddcrp.exact(Prior.crp(6, 1), Gaussian(), [-2.1, 0.2, -1.9, 3.0, 0.1, 3.3])
    losses = [
        result.probabilities @ summaries.variation_of_information(result.labels, c) for c in result.labels
    ]
    assert result.point_estimate().tolist() == result.labels[np.argmin(losses)].tolist() == [0, 1, 0, 2, 1, 2]
    assert result.confidence()[0] == pytest.approx(result.coclustering()[0, 2])


def test_draws_are_compared_with_the_law():
    prior = Prior.crp(4, 1)
    result, draws = ddcrp.exact(prior), prior.sample(500, seed=0).labels
    expected = links.total_variation(links.frequencies(draws), as_law(result))
    assert result.total_variation(draws.reshape(5, 100, 4)) == pytest.approx(expected)


def test_a_result_is_pickled_and_describes_itself():
    result = pickle.loads(pickle.dumps(ddcrp.exact(Prior.crp(3, 0.5))))
    assert "5 partitions is [0, 0, 0], at 0.533" in repr(result)


def test_exact_laws_of_a_prior_never_import_numba():
    script = (
        "import sys, ddcrp; prior = ddcrp.Prior.crp(4, 1); ddcrp.exact(prior).coclustering();"
        "ddcrp.laws.table_count(prior); ddcrp.exchangeability.worst_permutation(prior); ddcrp.language.Text;"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda: ddcrp.exact(Prior.crp(11, 1)),
            ValueError,
            "11 customers, but an exact answer is limited to 10",
        ),
        (lambda: ddcrp.exact(np.eye(3)), TypeError, "prior must be a Prior"),
        (lambda: ddcrp.exact(Prior.crp(2, 1), Gaussian()), TypeError, "given together"),
        (lambda: ddcrp.exact(Prior.crp(2, 1), x=[1, 2]), TypeError, "given together"),
        (lambda: ddcrp.exact(Prior.crp(2, 1), Gaussian(), [1, 2, 3]), ValueError, "x has 3 rows"),
        (lambda: ddcrp.exact(Prior.crp(2, 1)).probability([0]), ValueError, "labels must have 2 customers"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
