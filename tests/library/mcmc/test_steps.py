import itertools

import numpy as np
import pytest

import ddcrp
from ddcrp import Prior
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian
from tests.library.families import every_family
from tests.reference import links as brute

TIMES = [3.0, 0.0, 1.0, 4.5, 2.0]


@every_family
@pytest.mark.parametrize("sequential", [True, False])
def test_every_candidate_has_its_brute_force_probability(likelihood, x, reference, sequential):
    weights = brute.time_weights(TIMES, lambda d: np.exp(-d / 2), sequential)
    law, _ = brute.link_posterior(weights, 0.5, x, reference(x))
    prior, before = Prior(Time(TIMES, sequential), Exponential(2), 0.5), np.arange(5)
    for step in itertools.islice(ddcrp.gibbs_steps(prior, likelihood, x, seed=0), 40):
        i = step.customer
        options = [(*before[:i], j, *before[i + 1 :]) for j in range(5)]
        odds = np.array([law.get(links, 0.0) for links in options])
        np.testing.assert_allclose(step.probabilities, odds / odds.sum(), atol=1e-10)
        tables = [max(brute.tables(links)) for links in (before, options[i], options[step.link])]
        assert (step.cut, step.split, step.merge) == (before[i], tables[1] > tables[0], tables[2] < tables[1])
        assert tuple(step.links) == options[step.link]
        assert tuple(step.labels) == brute.tables(step.links)
        before = step.links


def test_a_cut_on_a_cycle_splits_nothing():
    prior = Prior(Time([0, 1, 2], False), Window(5), 1.0)
    step = next(ddcrp.gibbs_steps(prior, Gaussian(), [0, 1, 2], start=[1, 2, 0], seed=0))
    assert (step.cut, step.split, step.piece.tolist()) == (1, False, [0, 1, 2])
    np.testing.assert_allclose(step.probabilities, 1 / 3)


def _stepped(prior, x, sweeps, start=None):
    steps = ddcrp.gibbs_steps(prior, Gaussian(), x, start=start, seed=3)
    return [step.links for step in itertools.islice(steps, prior.n - 1, prior.n * sweeps, prior.n)]


@pytest.mark.parametrize("decay", [Exponential(3), Window(4)])
@pytest.mark.parametrize("sequential", [True, False])
def test_stepping_and_running_agree(decay, sequential):
    rng = np.random.default_rng(0)
    prior, x = Prior(Time(rng.permutation(12), sequential), decay, 0.5), rng.normal(size=(12, 2))
    fit = ddcrp.gibbs(prior, Gaussian(), x, draws=40, warmup=0, moves="links", seed=3)
    assert np.array_equal(_stepped(prior, x, 40), fit.links[0])


def test_walking_by_blocks_makes_the_same_draws_as_walking_every_customer():
    n, start = 400, np.maximum(np.arange(400) - 1, 0)
    prior, x = Prior(Time(np.arange(n), False), Window(9), 0.01), np.random.default_rng(0).normal(size=(n, 4))
    options = {"warmup": 0, "chains": 1, "moves": "links", "start": start, "seed": 3}
    by_blocks, in_full = (ddcrp.Sampler(prior, Gaussian(), x, **options) for _ in range(2))
    blocks = by_blocks._runners[0].sweep.blocks
    blocks.least_mean_piece = 2
    in_full._runners[0].sweep.blocks.least_mean_piece = np.inf
    gates = []
    for _ in range(40):
        assert np.array_equal(by_blocks.advance(1).links, in_full.advance(1).links)
        gates.append(blocks.gates)
    assert min(gates[1:]) > 0


def test_an_impossible_start_is_refused_at_once():
    with pytest.raises(ValueError, match="start has a link that the prior does not allow"):
        ddcrp.gibbs_steps(Prior.crp(3, 1), Gaussian(), [0, 1, 2], start=[1, 1, 2])
