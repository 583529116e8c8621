"""The brute force is itself checked, against published values and against quadrature."""

from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

from tests.reference import links, marginals


@pytest.mark.parametrize(("sequential", "expected"), [(True, 0.25), (False, 0.5546875)])
def test_one_table_of_four(sequential, expected):
    weights = links.time_weights(range(4), lambda d: 1.0, sequential)
    assert links.partition_law(weights, 1.0)[0, 0, 0, 0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sequential", "probability", "evidence"), [(True, 0.238878, -10.381761), (False, 0.359637, -10.385790)]
)
def test_posterior_of_five(sequential, probability, evidence):
    weights = links.time_weights(range(5), lambda d: np.exp(-d / 2), sequential)
    score = partial(marginals.known_variance, sd=1.0, prior_sd=3.0)
    law, log_evidence = links.posterior(weights, 0.5, [-1.2, -0.8, 0.1, 1.9, 2.3], score)
    assert (law[0, 0, 0, 1, 1], log_evidence) == pytest.approx((probability, evidence), abs=1e-6)


@pytest.mark.parametrize(
    ("score", "rows", "prior", "density"),
    [
        (
            partial(marginals.poisson, shape=2, rate=0.5),
            [3, 0, 5],
            stats.gamma(2, scale=2),
            stats.poisson.pmf,
        ),
        (partial(marginals.bernoulli, a=2, b=3), [1, 0, 1], stats.beta(2, 3), stats.bernoulli.pmf),
        (partial(marginals.known_variance, sd=1, prior_mean=2), [0.5, 3], stats.norm(2), stats.norm.pdf),
        (
            partial(marginals.multinomial, concentration=2),
            [[1, 2], [3, 0]],
            stats.beta(2, 2),
            lambda rows, p: stats.binom.pmf(np.array(rows)[:, 0], 3, p),
        ),
    ],
)
def test_marginals_equal_quadrature(score, rows, prior, density):
    expected = prior.expect(lambda parameter: density(rows, parameter).prod())
    assert score(rows) == pytest.approx(np.log(expected))


def test_gaussian_marginal_equals_quadrature_over_the_variance():
    rows = np.array([0.3, 1.9, -0.4])

    def joint(variance):
        covariance = variance * (np.eye(3) + 1 / 0.4)
        return stats.multivariate_normal.pdf(rows, np.ones(3), covariance) * stats.invgamma.pdf(variance, 1.5)

    expected = np.log(integrate.quad(joint, 0, np.inf, epsabs=1e-12)[0])
    assert marginals.gaussian(rows, mean=1.0, kappa=0.4, dof=3, scale=2.0) == pytest.approx(expected)
