"""A sampler that is copied, interrupted, forked or dropped."""

import copy
import gc
import multiprocessing
import os
import pickle
import signal
import threading
import weakref

import numpy as np
import pytest
from scipy import stats

import ddcrp
from ddcrp import Prior
from ddcrp.decays import Exponential, Logistic, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian, Multinomial
from ddcrp.mcmc import archive
from ddcrp.mcmc.runner import Runner

X = np.random.default_rng(0).poisson(np.repeat([[1, 5], [6, 1]], 10, axis=0))
MODELS = {
    "running": (Exponential(2), True, Gaussian(), True),
    "window": (Window(3), True, Multinomial(), True),
    "stored": (Logistic(3), True, Gaussian(), stats.gamma(3)),
    "cycles": (Exponential(2), False, Gaussian(), True),
}
every_model = pytest.mark.parametrize("name", MODELS)


def _sampler(name):
    decay, sequential, likelihood, learn = MODELS[name]
    prior = Prior(Time(range(len(X)), sequential), decay, 0.3)
    return ddcrp.Sampler(prior, likelihood, X, warmup=20, learn_alpha=learn, learn_decay=learn, seed=0)


def _same(one, other):
    names = "links", "log_joint", "alpha", "decay_parameter", "n_tables"
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in names)


@every_model
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("made", [7, 23])
def test_a_copy_goes_on_by_itself_with_the_same_draws(name, duplicate, made):
    sampler = _sampler(name)
    sampler.advance(made)
    twin = duplicate(sampler)
    sampler.advance(30 - made)
    expected = sampler.result()
    del sampler
    assert twin.done == made
    twin.advance(30 - made)
    assert _same(twin.result(), expected)


@pytest.mark.skipif(os.name == "nt", reason="a signal cannot be sent to one thread on Windows")
@every_model
def test_ctrl_c_returns_while_a_draw_is_under_way_and_changes_no_draw(name, monkeypatch, request):
    # A test run that was started in the background inherits an order to ignore Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    whole, interrupted = _sampler(name), _sampler(name)
    whole.advance(30)
    interrupted.advance(22)
    advance, released = Runner.advance, threading.Event()

    def interrupting(runner, draws, thin):
        if runner is interrupted._runners[1] and not released.is_set():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            assert released.wait(60), "the interrupt waited for the draw"
        return advance(runner, draws, thin)

    monkeypatch.setattr(Runner, "advance", interrupting)
    with pytest.raises(KeyboardInterrupt):
        interrupted.advance(4)
    released.set()
    interrupted.advance(30 - interrupted.done)
    fit = interrupted.result()
    assert _same(fit, whole.result())
    assert np.array_equal(fit.labels.max(axis=-1) + 1, fit.n_tables)


@every_model
def test_a_dropped_sampler_is_freed_without_a_collection(name):
    _sampler(name).advance(1)
    gc.collect()
    gc.disable()
    try:
        sampler = _sampler(name)
        sampler.advance(25)
        fit = sampler.result()
        runner = sampler._runners[0]
        trial = runner.learner.learning.trial
        parts = sampler, fit, runner.chain.tables.statistics, trial.totals, trial.values, fit.log_joint
        references = list(map(weakref.ref, parts))
        del sampler, fit, runner, trial, parts
        assert [reference() for reference in references] == [None] * len(references)
    finally:
        gc.enable()


def _read_often(sampler, expected):
    for _ in range(30):
        assert np.array_equal(sampler.result().links, expected)
    # Nor may a worker that goes on sampling write over what the others read.
    sampler.advance(5)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_read_draws_that_are_on_disk(monkeypatch):
    monkeypatch.setattr(archive, "MEMORY_BYTES", 20_000)
    prior = Prior(Time(range(3000)), Window(5), 0.3)
    sampler = ddcrp.Sampler(prior, Gaussian(), np.full(3000, np.nan), warmup=0, moves="links", seed=0)
    expected = np.concatenate([sampler.advance(2).links for _ in range(8)], axis=1)
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=_read_often, args=(sampler, expected)) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0, 0, 0]
    assert np.array_equal(sampler.result().links, expected)


def test_an_error_in_a_hyperprior_reaches_the_caller_and_ends_the_run():
    hyperprior = stats.gamma(3)
    sampler = ddcrp.Sampler(Prior.crp(len(X), 1.0), Gaussian(), X, warmup=0, learn_alpha=hyperprior)
    hyperprior.logpdf = lambda value: 1 / 0
    for attempt in lambda: sampler.advance(1), sampler.result:
        with pytest.raises(ZeroDivisionError):
            attempt()
