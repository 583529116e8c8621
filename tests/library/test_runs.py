"""`ddcrp.ExactRuns`, against every link vector, and against itself with nothing dropped."""

import itertools
import pickle

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

import ddcrp
from ddcrp import ExactRuns, Prior, summaries
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian, Regression
from tests.library.families import every_family, hiding
from tests.reference import links, marginals

RANKS = np.array([3, 0, 1, 4, 2])
#: Each row's weight on the one before it in RANKS. One has none, and must open a table.
WEIGHTS = np.equal.outer(RANKS, RANKS + 1) * np.array([0.4, 1, 2.5, 1, 1])[:, None]
BROKEN = np.eye(5, k=-1) * np.array([1, 3, 0, 0.5, 1])[:, None]


def chain(n, alpha):
    return Prior(Time(range(n)), Window(1.5), alpha)


def changes(labels):
    return (np.flatnonzero(np.diff(labels)) + 1).tolist()


@every_family
@pytest.mark.parametrize(("weights", "order"), [(WEIGHTS, np.argsort(RANKS)), (BROKEN, np.arange(5))])
@pytest.mark.parametrize("hidden", [(), (2,)])
def test_every_summary_equals_brute_force(likelihood, x, reference, weights, order, hidden):
    x = hiding(x, *hidden)
    runs = pickle.loads(pickle.dumps(ExactRuns(Prior.from_weights(weights, 0.7), likelihood, x)))
    law, log_evidence = links.posterior(weights, 0.7, x, reference(x))
    labels, chances = np.array(list(law)), np.array(list(law.values()))
    assert runs.log_evidence == pytest.approx(log_evidence, abs=1e-9)
    assert runs.likeliest().tolist() == labels[chances.argmax()].tolist()
    assert runs.coclustering() == pytest.approx(links.coclustering(law))
    assert runs.table_count() == pytest.approx(np.bincount(labels.max(axis=1) + 1, chances, 6))
    expected = chances @ (np.diff(labels[:, order]) != 0)
    assert runs.change_probability()[order] == pytest.approx([0, *expected])
    for partition in labels:
        assert runs.confidence(partition) == pytest.approx(summaries.confidence(labels, partition, chances))
    # For 16 outcomes and 40,000 draws, the mean total variation is at most √(16 / 40,000) / 2 = 0.01.
    assert links.total_variation(links.frequencies(runs.sample(40_000, seed=0).labels), law) < 0.015


@pytest.mark.parametrize("correlation", [-0.5, 0.8, 1.0])
def test_noise_that_restarts_equals_a_multivariate_t_for_each_run(correlation):
    t = np.array([0.0, 1, 2, 5, 6, 8, 9])
    x = stats.zscore([0.3, 0.9, 1.1, 4.0, 3.6, 4.4, 2.0])
    design = np.column_stack([np.ones(7), stats.zscore(t)])

    def score(rows):
        if correlation == 1:
            covariance = 1 + np.minimum.outer(t[rows], t[rows]) - t[rows[0]]
        else:
            covariance = correlation ** np.abs(np.subtract.outer(t[rows], t[rows])) / (1 - correlation**2)
        return marginals.regression(x[rows], design[rows], covariance, 0.4)

    cuts = np.array(list(itertools.product([0, 1], repeat=6)))
    logs = stats.bernoulli.logpmf(cuts, 0.2).sum(axis=1)
    logs += [sum(map(score, np.split(np.arange(7), np.flatnonzero(cut) + 1))) for cut in cuts]
    runs = ddcrp.exact(chain(7, 0.25), Regression(t, correlation, t, restart=True, noise=0.4), x)
    assert runs.log_evidence == pytest.approx(logsumexp(logs))
    assert runs.change_probability()[1:] == pytest.approx(np.exp(logs - logsumexp(logs)) @ cuts)


def test_the_sampler_agrees_on_the_nile():
    model = chain(100, 0.05), Regression(correlation=0.2), ddcrp.datasets.nile().x
    fit = ddcrp.gibbs(*model, draws=2000, seed=0)
    assert fit.change_probability() == pytest.approx(ddcrp.exact(*model).change_probability(), abs=0.04)


@pytest.mark.parametrize("seed", range(3))
def test_dropping_starts_loses_little_even_of_a_small_change(seed):
    x = np.repeat([0, 0.4, 5, 0], [700, 700, 30, 170]) + np.random.default_rng(seed).normal(size=1600)
    whole, bounded = (ExactRuns(chain(1600, 1e-3), Regression(), x, most) for most in (None, 100))
    assert (whole.complete, bounded.complete) == (True, False)
    assert (bounded._forward.limits - np.arange(1600)).sum() <= 101 * 1600
    assert 0 <= whole.log_evidence - bounded.log_evidence < 1
    assert changes(bounded.likeliest()) == changes(whole.likeliest())


def test_a_level_that_comes_back_gets_its_label():
    x = np.repeat([0, 6, 0, 12, 6], 30) + np.random.default_rng(0).normal(size=150)
    runs = ddcrp.exact(chain(150, 0.01), Regression(), x)
    assert runs.recurring(runs.likeliest()).tolist() == np.repeat([0, 1, 0, 2, 1], 30).tolist()
    assert "5 tables" in repr(runs)


def test_other_priors_and_methods_are_refused():
    x = np.arange(12.0)
    wide = Prior(Time(x), Exponential(2), 1.0)
    with pytest.raises(ValueError, match="limited to 10, unless"):
        ddcrp.exact(wide, Gaussian(), x)
    with pytest.raises(ValueError, match="only to the one before"):
        ExactRuns(wide, Gaussian(), x)
    for method in ddcrp.gibbs, ddcrp.variational:
        with pytest.raises(ValueError, match="needs tables that are runs"):
            method(chain(12, 1.0), Regression(correlation=0.5, restart=True), x)
