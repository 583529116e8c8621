"""Geweke's joint test, at a size too large to enumerate.

Links from the prior, with data drawn given them, are one exact draw of that data's posterior. So sweeps from
there must leave the law of (links, data) as it was. Replicates are independent, which gives exact z-scores.
"""

import numpy as np
import pytest

import ddcrp
from ddcrp import Prior
from ddcrp.decays import Exponential, Logistic, Window
from ddcrp.distances import Euclidean, Time
from ddcrp.likelihoods import GaussianKnownVariance, Multinomial, Poisson

N, REPLICATES, LIMIT = 40, 400, 4.0
_PLACES = np.random.default_rng(0).uniform(0, 6, (N, 2))
PRIORS = {
    "running": Prior(Time(7 * _PLACES[:, 0]), Exponential(2), 0.4),
    "stored": Prior(Time(np.arange(N)), Logistic(4), 0.4),
    "cycles": Prior(Euclidean(_PLACES), Window(1.6), 0.4),
}
FAMILIES = {
    "gaussian": (GaussianKnownVariance(1, 0, 2), lambda rng, k: rng.normal(rng.normal(0, 2, N)[k])[:, None]),
    "poisson": (Poisson(2, 0.5), lambda rng, k: rng.poisson(rng.gamma(2, 2, N)[k])[:, None]),
    "words": (Multinomial(0.5), lambda rng, k: rng.multinomial(3, rng.dirichlet([0.5] * 6, N)[k])),
}


def _features(links, x):
    labels = ddcrp.partitions.tables(links)
    sizes = np.bincount(labels)
    means = np.bincount(labels, x[:, 0]) / sizes
    lengths = np.abs(links - np.arange(N))
    return (
        len(sizes),
        sizes.max(),
        np.sum((x[:, 0] - means[labels]) ** 2),
        lengths.sum(),
        np.sum(lengths == 0),
    )


def _worst_z(truth, sampled, family):
    (likelihood, simulate), rng, changes = FAMILIES[family], np.random.default_rng(1), []
    draws = truth.sample(REPLICATES, seed=2)
    for links, labels in zip(draws.links, draws.labels, strict=True):
        x = simulate(rng, labels)
        sampler = ddcrp.Sampler(sampled, likelihood, x, warmup=0, chains=1, thin=20, start=links, seed=rng)
        changes.append(np.subtract(_features(sampler.advance(1).links[0, 0], x), _features(links, x)))
    return np.max(np.abs(np.mean(changes, axis=0)) / np.std(changes, axis=0)) * np.sqrt(REPLICATES)


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("name", PRIORS)
def test_sweeps_keep_the_joint_law(name, family):
    assert _worst_z(PRIORS[name], PRIORS[name], family) < LIMIT


@pytest.mark.slow
@pytest.mark.parametrize("name", PRIORS)
def test_a_sampler_with_the_wrong_alpha_is_caught(name):
    assert _worst_z(PRIORS[name], PRIORS[name].replace(alpha=0.6), "gaussian") > LIMIT
