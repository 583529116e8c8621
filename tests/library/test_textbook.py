"""The textbook forms equal brute force, and the fast forms equal the textbook's."""

import itertools

import numpy as np
import pytest
from scipy import sparse, stats

import ddcrp
from ddcrp import Prior, textbook
from ddcrp.decays import Constant, Exponential, Logistic, Window
from ddcrp.distances import Euclidean, Time
from ddcrp.likelihoods import Gaussian, GaussianKnownVariance
from tests.library.families import every_family, hiding
from tests.reference import links as brute
from tests.reference import meanfield

TIMES = [3.0, 0.0, 1.0, 4.5, 2.0]
# Every statistical test is seeded, and a right sampler fails it on one seed in ten thousand.
LEVEL = 1e-4


def small_prior(sequential):
    return Prior(Time(TIMES, sequential), Exponential(2), 0.5)


def small_weights(sequential):
    return brute.time_weights(TIMES, lambda d: np.exp(-d / 2), sequential)


def p_value(probabilities, drawn, keys=None):
    """Whether each of ``drawn`` came from its own row of ``probabilities``, given the draws before it.

    If so, a random point in the drawn candidate's stretch of the row's running total is uniform. The
    candidates are lined up by ``keys`` (by default, their probabilities), so that a lean towards high or
    low keys adds up over the rows.
    """
    probabilities, rows = np.asarray(probabilities), np.arange(len(drawn))
    chosen = probabilities[rows, drawn]
    assert chosen.min() > 0
    places = np.argsort(np.argsort(probabilities if keys is None else keys, axis=1), axis=1)
    before = np.sum(probabilities, axis=1, where=places < places[rows, drawn][:, None])
    return stats.kstest(before + chosen * np.random.default_rng(99).random(len(drawn)), "uniform").pvalue


@pytest.mark.parametrize("sequential", [True, False])
def test_the_priors_draw_follows_brute_force(sequential):
    rng = np.random.default_rng(0)
    drawn = np.ravel([textbook.draw_links(small_prior(sequential), rng) for _ in range(500)])
    right, wrong = (brute.link_probabilities(small_weights(sequential), alpha) for alpha in (0.5, 0.25))
    assert p_value(np.tile(right, (500, 1)), drawn) > LEVEL
    assert p_value(np.tile(wrong, (500, 1)), drawn) < LEVEL


@pytest.mark.parametrize("decay", [Constant(), Exponential(2), Window(2.2), Logistic(1)], ids=repr)
@pytest.mark.parametrize("sequential", [True, False])
def test_the_fast_prior_draws_as_the_textbook_does(decay, sequential):
    prior, rng = small_prior(sequential).replace(decay=decay), np.random.default_rng(0)
    plain = np.array([textbook.draw_links(prior, rng) for _ in range(300)])
    fast = prior.sample(20_000, seed=1).links
    shares = np.array([np.bincount(column, minlength=5) / len(fast) for column in fast.T])
    assert p_value(np.tile(shares, (300, 1)), plain.ravel()) > LEVEL


def test_the_piece_is_everyone_whose_links_lead_to_the_customer():
    for links in itertools.product(range(4), repeat=4):
        paths = [
            list(itertools.accumulate(range(4), lambda at, _, c=links: c[at], initial=i)) for i in range(4)
        ]
        assert textbook.piece(links, 2).tolist() == [i for i in range(4) if 2 in paths[i]]


@every_family
@pytest.mark.parametrize("sequential", [True, False])
def test_the_parts_of_a_step_equal_brute_force(likelihood, x, reference, sequential):
    x = hiding(x, 4)
    prior, data, score = small_prior(sequential), likelihood.bind(x), reference(x)
    law, _ = brute.link_posterior(small_weights(sequential), 0.5, x, score)
    for i, links in enumerate(prior.sample(5, seed=0).links):
        options = [(*links[:i], j, *links[i + 1 :]) for j in range(5)]
        logs = np.array([brute.log_likelihood(brute.tables(each), x, score) for each in options])
        odds = np.array([law.get(each, 0.0) for each in options])
        assert textbook.log_ratios(data, links, i) == pytest.approx(logs - logs[i], abs=1e-9)
        assert textbook.link_probabilities(prior, data, links, i) == pytest.approx(odds / odds.sum())


def test_a_step_draws_one_link_from_its_probabilities_and_leaves_its_argument():
    prior, data = small_prior(False), GaussianKnownVariance(1).bind([0.5, -1.0, 0.0, 2.0, 1.0])
    links, rng = np.array([3, 2, 4, 0, 0]), np.random.default_rng(0)
    after = np.array([textbook.gibbs_step(prior, data, links, 4, rng) for _ in range(600)])
    assert links.tolist() == [3, 2, 4, 0, 0]
    assert (after[:, :4] == links[:4]).all()
    assert p_value([textbook.link_probabilities(prior, data, links, 4)] * 600, after[:, 4]) > LEVEL
    assert p_value([[0.2] * 5] * 600, after[:, 4], [prior.link_probabilities(4)] * 600) < LEVEL


def _priors():
    rng = np.random.default_rng(0)
    times = rng.permutation(30)
    return {
        "running sums": Prior(Time(times), Exponential(4), 0.5),
        "window": Prior(Time(times), Window(6), 0.5),
        "both ways": Prior(Time(times, sequential=False), Exponential(4), 0.5),
        "plane": Prior(Euclidean(rng.normal(size=(30, 2))), Logistic(1, 0.3), 0.5),
    }


PRIORS = _priors()
X = np.random.default_rng(1).normal(size=(30, 2)) + 2 * (np.arange(30) % 2)[:, None]


@pytest.mark.parametrize("name", PRIORS)
def test_gibbs_steps_draws_from_the_textbooks_probabilities(name):
    prior, data, links = PRIORS[name], Gaussian().bind(X), np.arange(30)
    rows, drawn = [], []
    for step in itertools.islice(ddcrp.gibbs_steps(prior, Gaussian(), X, seed=0), 600):
        rows.append(textbook.link_probabilities(prior, data, links, step.customer))
        drawn.append(step.link)
        np.testing.assert_allclose(step.probabilities, rows[-1], atol=1e-9)
        assert np.array_equal(step.piece, textbook.piece(links, step.customer))
        links = step.links
    assert p_value(rows, drawn) > LEVEL


@pytest.mark.parametrize("name", PRIORS)
def test_gibbs_draws_every_link_from_the_textbooks_probabilities(name):
    """Each sweep is replayed from its result, in the order in which `gibbs_steps` takes the customers."""
    prior, data = PRIORS[name], Gaussian().bind(X)
    turns = [step.customer for step in itertools.islice(ddcrp.gibbs_steps(prior, Gaussian(), X), 30)]
    sweeps = ddcrp.gibbs(prior, Gaussian(), X, draws=41, warmup=0, chains=1, moves="links", seed=0).links[0]
    links, rows, ratios, drawn = sweeps[0].copy(), [], [], []
    for sweep, customer in itertools.product(sweeps[1:], turns):
        rows.append(textbook.link_probabilities(prior, data, links, customer))
        ratios.append(textbook.log_ratios(data, links, customer))
        links[customer] = sweep[customer]
        drawn.append(sweep[customer])
    without_data = np.tile(prior.link_probabilities()[turns], (40, 1))
    assert p_value(rows, drawn, ratios) > LEVEL
    assert p_value(rows, drawn, without_data) > LEVEL
    assert p_value(without_data, drawn, ratios) < LEVEL


@every_family
@pytest.mark.parametrize("start", ["prior", "singletons"])
def test_the_variational_update_and_its_bound_equal_brute_force(likelihood, x, reference, start):
    prior, data = small_prior(True), likelihood.bind(hiding(x, 4))
    statistics = sparse.csr_array(data.statistics).toarray()
    link_prior = brute.link_probabilities(small_weights(True), 0.5)
    q = link_prior if start == "prior" else np.eye(5)
    for _ in range(2):
        expected = meanfield.iterate(q, link_prior, np.argsort(TIMES), statistics, data.expected_natural)
        q = textbook.variational_update(prior, data, q)
        assert q == pytest.approx(expected, abs=1e-10)
        bound = meanfield.elbo(q, link_prior, statistics, data.log_marginal) + data.constants.sum()
        assert textbook.elbo(prior, data, q) == pytest.approx(bound, rel=1e-10)


@pytest.mark.parametrize("call", [textbook.variational_update, textbook.elbo])
def test_the_variational_method_refuses_cycles(call):
    with pytest.raises(ValueError, match="prior must be sequential"):
        call(small_prior(False), Gaussian().bind(TIMES), np.eye(5))
