"""Gibbs frequencies against brute force.

With 52 partitions and n effective draws, the expected total variation is at most √(52 / 2πn). The runs
have n over 30,000, which puts that under 0.017 for a flat law, and near 0.008 for these.
"""

import numpy as np
import pytest
from scipy import special, stats

import ddcrp
from ddcrp import Prior
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian, GaussianKnownVariance
from tests.library.families import FAMILIES, every_family, hiding
from tests.reference import links as brute
from tests.reference import marginals

TOLERANCE = 0.02
TIMES = [0.0, 2.0, 1.0, 3.5, 4.0]
RAW = np.random.default_rng(0).exponential(40, (5, 5)) * (np.arange(25).reshape(5, 5) % 3 > 0)


def _fading(d):
    return np.exp(-d / 2)


#: The prior, and the weights that it should have. Each takes a different path through the kernel.
PRIORS = {
    "running": (Prior(Time(TIMES), Exponential(2), 0.5), brute.time_weights(TIMES, _fading)),
    "stored": (Prior(Time(TIMES), Window(2.2), 0.5), brute.time_weights(TIMES, lambda d: d < 2.2)),
    "cycles": (Prior(Time(TIMES, False), Exponential(2), 0.5), brute.time_weights(TIMES, _fading, False)),
    "raw": (Prior.from_weights(RAW, 30.0), RAW),
}


def _distance(prior, likelihood, x, law, **options):
    fit = ddcrp.gibbs(prior, likelihood, x, draws=20_000, seed=0, **options)
    return brute.total_variation(brute.frequencies(fit.labels), law)


@pytest.mark.slow
@every_family
@pytest.mark.parametrize("name", PRIORS)
def test_partitions_have_their_exact_probabilities(name, likelihood, x, reference):
    prior, weights = PRIORS[name]
    law, _ = brute.posterior(weights, prior.alpha, x, reference(x))
    for moves in ["links", "auto"] if prior.sequential else ["links"]:
        assert _distance(prior, likelihood, x, law, moves=moves) < TOLERANCE


@pytest.mark.parametrize("name", PRIORS)
def test_the_same_check_rejects_a_sampler_with_the_wrong_target(name):
    (prior, weights), (likelihood, x, reference) = PRIORS[name], FAMILIES["gaussian"]
    law, _ = brute.posterior(weights, prior.alpha, x, reference(x))
    assert _distance(prior.replace(alpha=1.3 * prior.alpha), likelihood, x, law) > TOLERANCE
    assert _distance(prior, Gaussian(kappa=0.2), x, law) > TOLERANCE


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("family", ["gaussian", "multinomial"])
def test_unobserved_rows_keep_their_links(name, family):
    (prior, weights), (likelihood, x, reference) = PRIORS[name], FAMILIES[family]
    x = hiding(x, 1, 3)
    assert (
        _distance(prior, likelihood, x, brute.posterior(weights, prior.alpha, x, reference(x))[0]) < TOLERANCE
    )


@pytest.mark.parametrize("name", PRIORS)
def test_links_have_their_exact_probabilities(name):
    (prior, weights), (likelihood, x, reference) = PRIORS[name], FAMILIES["poisson"]
    law, _ = brute.link_posterior(weights, prior.alpha, x, reference(x))
    exact = sum(p * np.eye(5)[list(links)] for links, p in law.items())
    drawn = np.eye(5)[ddcrp.gibbs(prior, likelihood, x, draws=10_000, seed=1).links].mean(axis=(0, 1))
    np.testing.assert_allclose(drawn, exact, atol=5 * 0.5 / np.sqrt(20_000))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["running", "stored"])
@pytest.mark.parametrize("family", ["known", "multinomial"])
def test_the_moves_between_partitions_are_exact_when_they_do_nearly_all_the_work(name, family):
    (prior, weights), (likelihood, x, reference) = PRIORS[name], FAMILIES[family]
    sampler = ddcrp.Sampler(prior, likelihood, x, warmup=100, seed=0)
    sampler.advance(100)
    for runner in sampler._runners:
        runner.moves.tries = 40
    law, _ = brute.posterior(weights, prior.alpha, x, reference(x))
    assert brute.total_variation(brute.frequencies(sampler.advance(10_000).labels), law) < TOLERANCE


def _log_ratio(value, prior_sd=1.0):
    """log m(both) − 2 log m(one), for two rows with this value."""
    one, both = (marginals.known_variance([value] * k, 1.0, 0.0, prior_sd) for k in (1, 2))
    return both - 2 * one


@pytest.mark.parametrize("moves", ["links", "auto"])
@pytest.mark.parametrize("decay", [Exponential(1), ddcrp.decays.Logistic(0)])
@pytest.mark.parametrize("sequential", [True, False])
def test_a_weight_too_small_for_a_float_still_counts(moves, decay, sequential):
    gap = _log_ratio(80.0)
    assert np.exp(-gap) == 0
    prior = Prior(Time([0, gap], sequential), decay, 1.0)
    fit = ddcrp.gibbs(prior, GaussianKnownVariance(1), [80, 80], draws=5000, moves=moves, seed=0)
    # The likelihood ratio cancels the weight, so each way of linking is as likely as sitting apart.
    assert np.mean(fit.n_tables == 1) == pytest.approx(1 / 2 if sequential else 2 / 3, abs=0.025)


@pytest.mark.slow
@pytest.mark.parametrize("stored", [False, True])
def test_far_tables_that_are_only_bounded_get_their_exact_share(stored):
    """The last customer can reach the first only through a link that is far too light to be scored."""
    n, alpha, times = 300, 30.0, np.r_[0, np.linspace(100, 101, 299)]
    weights = brute.time_weights(times, lambda d: np.exp(-d / 8))
    steps, with_first = brute.link_probabilities(weights, alpha), np.ones(n)
    for i in range(1, n):
        with_first[i] = steps[i, :i] @ with_first[:i]
    x = np.r_[9.5, np.full(n - 2, np.nan), 9.5]
    exact = special.expit(special.logit(with_first[-1]) + _log_ratio(9.5))
    assert 0.2 < exact < 0.8
    prior = Prior.from_weights(weights, alpha) if stored else Prior(Time(times), Exponential(8), alpha)
    fit = ddcrp.gibbs(prior, GaussianKnownVariance(1), x, draws=1500, warmup=50, moves="links", seed=0)
    together = fit.labels[..., -1] == 0
    assert together.mean() == pytest.approx(exact, abs=4 * 0.5 / np.sqrt(ddcrp.diagnostics.ess(together)))


_GAPS = np.random.default_rng(0).choice([1.0, 1.0, 1.0, 3.0], 900)


def _misfit_of_links_inside_tables(gaps, scale, sampled_scale, moves):
    """Given the tables, a link's quantile by weight is uniform. The p-value of that, for late customers."""
    times, groups = np.cumsum(gaps), np.arange(len(gaps)) % 3 == 0
    prior = Prior(Time(times), Exponential(sampled_scale), 1e-3)
    fit = ddcrp.gibbs(prior, GaussianKnownVariance(1, 0, 30), 30 * groups, draws=40, moves=moves, seed=0)
    rng, quantiles = np.random.default_rng(0), []
    for links, labels in zip(fit.links.reshape(-1, prior.n), fit.labels.reshape(-1, prior.n), strict=True):
        for i in np.flatnonzero(links != np.arange(prior.n))[-200:]:
            weights = np.exp((times[:i] - times[i]) / scale) * (labels[:i] == labels[i])
            quantiles.append((weights[: links[i]].sum() + rng.random() * weights[links[i]]) / weights.sum())
    return stats.kstest(quantiles, "uniform").pvalue


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["links", "auto"])
@pytest.mark.parametrize("scale", [300, 2000, 1e12])
@pytest.mark.parametrize("gaps", [np.ones(900), _GAPS, _GAPS - 1], ids=["even", "uneven", "tied"])
def test_links_inside_large_tables_follow_their_weights(gaps, scale, moves):
    assert _misfit_of_links_inside_tables(gaps, scale, scale, moves) > 1e-3


def test_links_inside_large_tables_are_caught_with_the_wrong_decay():
    assert _misfit_of_links_inside_tables(_GAPS, 300, 330, "links") < 1e-3
