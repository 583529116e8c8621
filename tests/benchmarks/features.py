"""The prior sampler, each likelihood, learning, and the size of the vocabulary."""

import numpy as np
from scipy import sparse

import ddcrp
from ddcrp import Prior, likelihoods
from ddcrp.decays import Exponential, Logistic, Window
from ddcrp.distances import Euclidean, Time
from tests.benchmarks.measure import apart, cost


def _draws(kind, n, size):
    rng = np.random.default_rng(0)
    distance = Time(np.arange(n)) if kind == "time" else Euclidean(np.sqrt(n) * rng.random((n, 2)))
    build = cost(Prior, distance, {"window": Window(2.5)}.get(kind, Exponential(5)), 0.5)
    draw = cost(lambda: build.result.sample(size, seed=0).labels)
    return {
        "Build (ms)": round(1000 * build.seconds),
        "Draw (ms)": round(1000 * draw.seconds),
        "Peak MB": draw.peak_mb,
    }


def prior_draws():
    names = {
        "time": "Exponential in time",
        "window": "Window in the plane",
        "plane": "Exponential in the plane",
    }
    for kind, n, size in [
        ("time", 10, 1000),
        ("time", 1000, 1000),
        ("time", 100_000, 10),
        ("window", 100_000, 10),
        ("plane", 5000, 100),
    ]:
        yield {"Prior": names[kind], "Rows × draws": f"{n:,} × {size:,}", **apart(_draws, kind, n, size)}


def _words(groups, vocabulary, rng):
    """Twenty words a row, from a hundred that belong to its group."""
    topics = rng.integers(vocabulary, size=(5, 100))
    words = topics[groups[:, None], rng.integers(100, size=(len(groups), 20))]
    words[:, 0] = rng.integers(vocabulary, size=len(groups))
    rows = np.repeat(np.arange(len(groups)), 20)
    return sparse.csr_array((np.ones(words.size), (rows, words.ravel())), shape=(len(groups), vocabulary))


def _families(n, rng):
    groups = np.arange(n) * 5 // n

    def measurements(columns):
        return rng.normal(0, 3, (5, columns))[groups] + rng.normal(size=(n, columns))

    yield "Gaussian, 1 column", likelihoods.Gaussian(), measurements(1)
    yield "Gaussian, 8 columns", likelihoods.Gaussian(), measurements(8)
    yield "DiagonalGaussian, 128 columns", likelihoods.DiagonalGaussian(), measurements(128)
    yield "GaussianKnownVariance, 2 columns", likelihoods.GaussianKnownVariance(1, 0, 3), measurements(2)
    yield "Poisson, 1 column", likelihoods.Poisson(), rng.poisson(3.0**groups)
    yield "Bernoulli, 16 columns", likelihoods.Bernoulli(), measurements(16) > 0
    for vocabulary in 500, 50_000:
        yield (
            f"Multinomial, 20 of {vocabulary:,} words",
            likelihoods.Multinomial(10 / vocabulary),
            _words(groups, vocabulary, rng),
        )


def _sweep_ms(prior, likelihood, x, **options):
    sweeps = max(30, 100_000 // prior.n)
    ddcrp.gibbs(prior, likelihood, x, draws=1, warmup=0, chains=1, **options)
    run = cost(
        ddcrp.gibbs, prior, likelihood, x, draws=sweeps, warmup=0, chains=1, seed=0, progress=False, **options
    )
    return f"{1000 * run.cpu_seconds / sweeps:.3g}"


def each_likelihood():
    sizes, rng = (100, 10_000), np.random.default_rng(0)
    for cases in zip(*(_families(n, rng) for n in sizes), strict=True):
        row = {"Likelihood": cases[0][0]}
        for n, (_, likelihood, x) in zip(sizes, cases, strict=True):
            prior = Prior(Time(np.arange(n)), Exponential(n / 20), 0.1)
            row[f"{n:,} rows (ms)"] = _sweep_ms(prior, likelihood, x, moves="links")
        yield row


def learning():
    n, rng = 1000, np.random.default_rng(0)
    _, likelihood, x = next(_families(n, rng))
    for decay in Exponential(10), Window(10), Logistic(10):
        for sequential in True, False:
            prior = Prior(Time(np.arange(n), sequential), decay, 0.1)
            yield {
                "Prior": f"{type(decay).__name__}, {'sequential' if sequential else 'two-way'}",
                "Fixed (ms)": _sweep_ms(prior, likelihood, x),
                "Learned (ms)": _sweep_ms(prior, likelihood, x, learn_alpha=True, learn_decay=True),
            }


TABLES = {
    "Draws of a prior, with their tables": prior_draws,
    "A sweep of links, for each likelihood": each_likelihood,
    "A sweep of 1,000 rows, learning α and the decay": learning,
}
