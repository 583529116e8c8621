"""The variational method: one iteration against `ddcrp.textbook`, and whole fits."""

import time
import timeit
import tracemalloc
from functools import partial

import numpy as np

import ddcrp
from ddcrp import Prior, datasets, summaries, textbook
from ddcrp.decays import Constant, Exponential, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian, Multinomial


def _best_ms(call, repeat):
    return 1000 * min(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeat))


def _first_iteration_ms(prior, x):
    steps = ddcrp.variational_steps(prior, Gaussian(), x, start="prior")
    next(steps)
    return _best_ms(partial(next, steps), 1)


def iteration():
    x = datasets.segments(200, dimensions=2, seed=0).x
    data = Gaussian().bind(x)
    for decay in (Window(20), Exponential(20), Constant()):
        prior = Prior(Time(range(200)), decay, 0.1)
        ours = min(_first_iteration_ms(prior, x) for _ in range(9))
        theirs = _best_ms(partial(textbook.variational_update, prior, data, prior.link_probabilities()), 2)
        yield {
            "Decay": repr(decay),
            "Linear form (ms)": round(ours, 2),
            "Textbook (ms)": round(theirs),
            "Ratio": round(theirs / ours),
        }


def _problems():
    series = [(200, Exponential(20)), (10_000, Window(20)), (100_000, Window(20))]
    for n, decay in [*series, (8000, Exponential(5)), (8000, Exponential(365)), (2000, Constant())]:
        data = datasets.segments(n, dimensions=2, seed=0)
        yield (
            "Five segments",
            Prior(Time(range(n)), decay, 0.1 if n == 200 else 1 / n),
            Gaussian(),
            data.x,
            data.truth,
        )
    counts = datasets.sample_words(datasets.state_of_the_union().x, 30, seed=0)
    yield (
        "State of the Union",
        Prior(Time(range(len(counts))), Exponential(10), 0.1),
        Multinomial(),
        counts,
        None,
    )


def whole_fits():
    ddcrp.variational(Prior.crp(9, 1), Multinomial(), np.eye(9), seed=0).point_estimate()
    ddcrp.variational(Prior.crp(9, 1), Gaussian(), range(9), seed=0)
    for name, prior, likelihood, x, truth in _problems():
        tracemalloc.start()
        start = time.perf_counter()
        fit = ddcrp.variational(prior, likelihood, x, seed=0)
        fitted = time.perf_counter()
        estimate = fit.point_estimate()
        done, peak = time.perf_counter(), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield {
            "Data": name,
            "Rows": f"{prior.n:,}",
            "Decay": repr(prior.decay),
            "Iterations": len(fit.elbo),
            "Fit (s)": round(fitted - start, 2),
            "Point estimate (s)": round(done - fitted, 2),
            "Peak allocated (MB)": round(peak / 1e6),
            "Tables": int(estimate.max()) + 1,
            "Adjusted Rand index": ""
            if truth is None
            else round(summaries.adjusted_rand_index(estimate, truth), 2),
        }


TABLES = {"A variational iteration at N = 200, in CPU time": iteration, "Variational fits": whole_fits}
