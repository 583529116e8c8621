"""Ten times the rows: the prior, the chains, the point estimate and the verdict, each in a new process."""

import numpy as np

import ddcrp
from ddcrp.decays import Constant, Exponential, Window
from ddcrp.distances import Euclidean, Graph, Haversine, Time
from ddcrp.likelihoods import Gaussian
from tests.benchmarks.measure import apart, cost
from tests.benchmarks.sweep import five_segments


def _plane(n, rng):
    points = rng.random((n, 2))
    return Euclidean(np.sqrt(n) * points[np.argsort(points[:, 0])]), Window(2.5)


def _globe(n, rng):
    north = np.degrees(np.arcsin(np.sort(rng.uniform(-1, 1, n))))
    return Haversine(north, rng.uniform(-180, 180, n)), Window(57_000 / np.sqrt(n))


def _grid(n, rng):
    nodes, side = np.arange(n), int(np.sqrt(n))
    edges = np.concatenate([np.column_stack((nodes[:-step], nodes[step:])) for step in (1, side)])
    return Graph(edges, n), Window(3)


#: Each has about as many neighbours a row, or for the last two as many tables, at any size.
PRIORS = {
    "Window in time": lambda n, rng: (Time(np.arange(n)), Window(20)),
    "Window in time, two-way": lambda n, rng: (Time(np.arange(n), False), Window(20)),
    "Window in the plane": _plane,
    "Window on the globe": _globe,
    "Window on a grid graph": _grid,
    "Exponential in time": lambda n, rng: (Time(np.arange(n)), Exponential(n / 50)),
    "Constant in time (the CRP)": lambda n, rng: (Time(np.arange(n)), Constant()),
}


def _fit(name, n, options):
    rng = np.random.default_rng(1)
    prior = ddcrp.Prior(*PRIORS[name](n, rng), 0.1)
    fit = ddcrp.gibbs(prior, Gaussian(), five_segments(n, rng), seed=0, progress=False, **options)
    return fit.point_estimate().max() + 1, fit.converged


def _measured(name, n, options):
    _fit(name, 100, {"draws": 20, "warmup": 0})
    return cost(_fit, name, n, options)


def tenfold():
    for name in PRIORS:
        small, large = (apart(_measured, name, n, {"draws": 100, "warmup": 50}) for n in (10_000, 100_000))
        yield {
            "Prior": name,
            "10,000 rows (CPU s)": f"{small.cpu_seconds:.1f}",
            "100,000 rows (CPU s)": f"{large.cpu_seconds:.1f}",
            "Ratio": f"{large.cpu_seconds / small.cpu_seconds:.1f}×",
            "Peak MB": large.peak_mb,
        }


def in_full():
    for name in "Window in time", "Constant in time (the CRP)":
        run = apart(_measured, name, 100_000, {})
        tables, converged = run.result
        yield {
            "Prior": name,
            "Seconds": round(run.seconds),
            "Peak MB": run.peak_mb,
            "Tables": tables,
            "Converged": converged,
        }


TABLES = {"Ten times the rows, 150 sweeps": tenfold, "100,000 rows, default settings": in_full}
