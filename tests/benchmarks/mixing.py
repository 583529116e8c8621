"""Effective draws a second, at the default run length, with and without the moves of ``moves="auto"``."""

import numpy as np

import ddcrp
from ddcrp import Prior, datasets
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Euclidean, Graph, Haversine, Time
from ddcrp.likelihoods import Gaussian, Multinomial, Poisson
from tests.benchmarks.measure import cost

SEEDS = range(5)
LEARN = {"learn_alpha": True, "learn_decay": True}


def _values(data):
    return data.frame[list(data.values)]


def _in_order(x, likelihood=None):
    return Prior(Time(np.arange(len(x))), Exponential(3), 0.1), likelihood or Gaussian(), x, LEARN


def _problems():
    macro, quakes, peps = datasets.us_macro(), datasets.earthquakes(), datasets.peps()
    speeches, states, rng = datasets.state_of_the_union(), datasets.us_states(), np.random.default_rng(7)
    plane, globe = rng.random((600, 2)), Haversine(quakes.frame["latitude"], quakes.frame["longitude"])
    regimes = rng.normal(0, 1.5, (5, 3))[np.repeat(rng.integers(5, size=25), 12)] + rng.normal(size=(300, 3))
    return {
        "Nile, learned": _in_order(_values(datasets.nile())),
        "Coal, learned": _in_order(_values(datasets.coal()), Poisson()),
        "Penguins, learned": _in_order(_values(datasets.penguins())),
        "Overlapping blobs, learned": _in_order(_values(datasets.blobs(300, 4, separation=3.5, seed=7))),
        "US macro": (
            Prior(Time(macro.frame["date"]), Exponential(900), 1e-4),
            Gaussian(),
            _values(macro),
            {},
        ),
        "Recurring regimes": (Prior(Time(np.arange(300)), Exponential(15), 1e-3), Gaussian(), regimes, {}),
        "Addresses, 30 words, learned": (
            Prior(Time(speeches.frame["year"]), Exponential(3), 0.1),
            *(Multinomial(), datasets.sample_words(speeches.counts, 30, seed=0), LEARN),
        ),
        "US states": (Prior(Graph(states.edges, 51), Window(2), 0.1), Gaussian(), _values(states), {}),
        "Earthquakes": (Prior(globe, Window(100), 0.1), Gaussian(), _values(quakes), {}),
        "PEPs, 30 words": (
            Prior(Graph(peps.edges, 340), Window(2), 0.1),
            *(Multinomial(), datasets.sample_words(peps.counts, 30, seed=0), {}),
        ),
        "Regions in the plane, window learned": (
            Prior(Euclidean(plane), Window(0.1), 0.1),
            *(Gaussian(), rng.normal((plane > 0.5) @ [4, 8]), LEARN),
        ),
    }


def _mixing(prior, likelihood, x, options, moves):
    ddcrp.gibbs(prior, likelihood, x, draws=1, warmup=0, moves=moves, **options)
    runs = [
        cost(ddcrp.gibbs, prior, likelihood, x, moves=moves, seed=seed, progress=False, **options)
        for seed in SEEDS
    ]
    sizes = [run.result.summary()["ess"].min() for run in runs]
    return {
        f"{moves}: converged": f"{sum(run.result.converged for run in runs)} of {len(runs)}",
        f"{moves}: CPU s": f"{np.median([run.cpu_seconds for run in runs]):.2f}",
        f"{moves}: ESS": round(np.median(sizes)),
    }, np.median([size / run.cpu_seconds for size, run in zip(sizes, runs, strict=True)])


def at_default_length():
    for name, problem in _problems().items():
        (links, slow), (auto, quick) = (_mixing(*problem, moves) for moves in ("links", "auto"))
        yield {
            "Problem": name,
            **links,
            **auto,
            "ESS a CPU second": f"{slow:,.0f} → {quick:,.0f}",
            "Ratio": f"{quick / slow:.1f}×",
        }


def at_equal_cost():
    """Stuck chains report about one effective draw each however short the run, which flatters a short one."""
    problems = _problems()
    for name in "US macro", "Recurring regimes":
        *model, options = problems[name]
        quick, auto = (
            cost(ddcrp.gibbs, *model, moves=moves, seed=0, **options) for moves in ("links", "auto")
        )
        thin = round(auto.cpu_seconds / quick.cpu_seconds)
        links = cost(ddcrp.gibbs, *model, moves="links", thin=thin, seed=0, **options)
        slow, fast = (run.result.summary()["ess"].min() / run.cpu_seconds for run in (links, auto))
        yield {
            "Problem": name,
            "ESS a CPU second": f"{slow:.1f} → {fast:.0f}",
            "Ratio": f"{fast / slow:.0f}×",
        }


TABLES = {"Mixing at the default length": at_default_length, "Mixing at equal cost": at_equal_cost}
