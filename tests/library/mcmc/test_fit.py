import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import ddcrp
from ddcrp import Prior, datasets
from ddcrp.decays import Constant, Exponential, Logistic, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian, Multinomial
from ddcrp.mcmc import archive
from tests.library.families import FAMILIES, every_family, hiding
from tests.reference import links as brute

NILE = datasets.nile().frame
QUICK = {"draws": 60, "warmup": 60, "seed": 0}


def _nile(frame=NILE, **options):
    return ddcrp.gibbs(
        Prior(Time(frame["year"]), Exponential(2), 0.02), Gaussian(), frame["volume"], **options
    )


@pytest.mark.parametrize(("seed", "unit", "origin"), [(0, 1, 0), (1, 1e-9, 0), (2, 1, 1e9), (3, 1e12, -5e14)])
def test_the_nile_splits_at_1899_in_any_order_and_units(seed, unit, origin):
    frame = NILE.sample(frac=1, random_state=seed).assign(volume=lambda rows: origin + unit * rows["volume"])
    late = (frame["year"] >= 1899).to_numpy()
    assert np.array_equal(_nile(frame, seed=seed).point_estimate(), late != late[0])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 9), min_size=1, max_size=14),
    st.sampled_from([Constant(), Exponential(2.0), Exponential(0.01), Window(3), Window(0.5), Logistic(2)]),
    st.booleans(),
    st.sampled_from(sorted(FAMILIES)),
    st.booleans(),
)
def test_the_traces_equal_what_is_recomputed_from_the_links(times, decay, sequential, family, learn):
    likelihood, x, _ = FAMILIES[family]
    if isinstance(likelihood, ddcrp.likelihoods.Regression):
        likelihood = ddcrp.likelihoods.Regression(times, likelihood.correlation)
    prior, x = Prior(Time(times, sequential), decay, 0.3), np.resize(x, (len(times), x.shape[1]))
    learn_decay = learn and decay.parameter is not None
    fit = ddcrp.gibbs(
        prior, likelihood, x, draws=31, warmup=20, learn_alpha=learn, learn_decay=learn_decay, seed=0
    )
    links, labels, bound = fit.links[-1, -1], fit.labels[-1, -1], likelihood.bind(x)
    drawn = decay.with_parameter(fit.decay_parameter[-1, -1]) if learn_decay else None
    log_prior = prior.replace(alpha=fit.alpha[-1, -1], decay=drawn).log_prob(links)
    sums = np.eye(labels.max() + 1)[labels].T @ bound.statistics
    assert fit.log_joint[-1, -1] == pytest.approx(
        log_prior + bound.log_marginal(sums).sum() + bound.constants.sum()
    )
    assert tuple(labels) == brute.tables(links)
    assert (fit.n_tables[-1, -1], fit.largest_table[-1, -1]) == (labels.max() + 1, np.bincount(labels).max())


@pytest.mark.slow
@every_family
@pytest.mark.parametrize("sequential", [True, False])
def test_the_log_predictive_is_a_ratio_of_evidences(likelihood, x, reference, sequential):
    hidden, weights = hiding(x, 2), brute.time_weights(range(5), lambda d: np.exp(-d / 2), sequential)
    whole, part = (brute.posterior(weights, 0.5, rows, reference(hidden))[1] for rows in (x, hidden))
    fit = ddcrp.gibbs(
        Prior(Time(range(5), sequential), Exponential(2), 0.5), likelihood, hidden, draws=10_000, seed=0
    )
    assert fit.log_predictive(x) == pytest.approx([whole - part], abs=0.03)


def test_summaries_are_those_of_the_draws():
    fit = _nile(**QUICK)
    labels, estimate = fit.labels.reshape(-1, 100), fit.point_estimate()
    together = np.mean(labels[:, :, None] == labels[:, None, :], axis=0)
    np.testing.assert_allclose(fit.coclustering(), together, atol=1e-6)
    others = np.equal.outer(estimate, estimate) & ~np.eye(100, dtype=bool)
    np.testing.assert_allclose(fit.confidence(), np.sum(together * others, axis=1) / others.sum(axis=1))
    assert fit.links.shape == (4, 60, 100)
    assert (np.unique(fit.alpha), np.unique(fit.decay_parameter)) == (0.02, 2)


def test_a_seed_gives_the_same_draws_on_any_number_of_threads_and_in_any_parts(monkeypatch):
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    whole = _nile(**QUICK, learn_decay=True)
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    sampler = ddcrp.Sampler(whole.prior, Gaussian(), NILE["volume"], warmup=60, learn_decay=True, seed=0)
    batches = [sampler.advance(size) for size in (7, 58, 1)]
    early = sampler.result()
    sampler.advance(54)
    assert np.array_equal(sampler.result().links, whole.links)
    assert np.array_equal(early.links, whole.links[:, :6])
    assert np.array_equal(batches[-1].labels[:, 0], whole.labels[:, 5])
    assert not np.array_equal(_nile(**QUICK | {"seed": 1}, learn_decay=True).links, whole.links)
    assert np.array_equal(np.random.get_state()[1], state)  # noqa: NPY002


def test_thinning_keeps_every_third_sweep():
    every, thinned = (_nile(draws=12 // k, warmup=0, thin=k, moves="links", seed=0) for k in (1, 3))
    assert np.array_equal(every.links[:, 2::3], thinned.links)


@pytest.mark.parametrize("n", [128, 129, 130, 40_000])
def test_draws_survive_the_disk_and_pickling(monkeypatch, n):
    """The lengths straddle the widths of integer that the archive chooses between."""
    monkeypatch.setattr(archive, "MEMORY_BYTES", 100)
    weights = sparse.coo_array(([1.0, 1.0], ([0, n - 1], [n - 1, 0])), shape=(n, n))
    prior = Prior.from_weights(weights, 1e-12)
    fit = ddcrp.gibbs(prior, Gaussian(), np.full(n, np.nan), draws=3, warmup=0, chains=2, seed=0)
    expected = np.r_[n - 1, 1 : n - 1, 0]
    assert np.all(pickle.loads(pickle.dumps(fit)).links == expected)


def test_sparse_and_dense_word_counts_give_the_same_draws():
    counts = np.random.default_rng(0).poisson(0.2, (30, 50))
    fits = [
        ddcrp.gibbs(Prior.crp(30, 1), Multinomial(), x, **QUICK) for x in (counts, sparse.csr_array(counts))
    ]
    assert np.array_equal(fits[0].links, fits[1].links)


@pytest.mark.parametrize(("progress", "shown"), [(True, True), (False, False), (None, False)])
def test_the_bar_shows_when_asked_for(capsys, progress, shown):
    _nile(**QUICK, progress=progress)
    assert ("Gibbs" in capsys.readouterr().err) == shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draws": 0}, "draws must be at least 1"),
        ({"warmup": -1}, "warmup must be at least 0"),
        ({"chains": 2.5}, "chains must be a whole number"),
        ({"thin": 0}, "thin must be at least 1"),
        ({"moves": "fast"}, "moves must be 'auto' or 'links'"),
        ({"seed": -1}, "seed must be"),
        ({"progress": "yes"}, "progress must be True or False"),
        ({"x": [1, 2]}, "x has 2 rows, but there are 3 customers"),
        ({"x": [1, np.inf, 2]}, "row 1 has inf"),
        ({"likelihood": Gaussian}, "likelihood must be .* not the class Gaussian"),
        ({"prior": None}, "prior must be a Prior"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ddcrp.gibbs(**{"prior": Prior.crp(3, 1), "likelihood": Gaussian(), "x": [1, 2, 3]} | options)


def test_importing_and_drawing_from_a_prior_load_nothing_heavy():
    code = "import sys, ddcrp; ddcrp.Prior.crp(9, 1).sample(2).labels; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"numba", "pandas", "plotly", "streamlit"} & set(loaded.split()) == set()
    assert "ddcrp.prior" in loaded
