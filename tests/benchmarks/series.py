"""The default model for a series: how often it is right, and how long it takes."""

import numpy as np
import pandas as pd

from ddcrp import files, fitting
from tests.benchmarks.measure import apart, cost
from tests.simulated_series import KINDS, chosen_series, is_right, simulate

SEEDS = range(10)


def simulated_kinds():
    for kind in KINDS:
        row = {"Kind": kind}
        for n in 60, 300, 3000:
            cases = [simulate(kind, n, seed) for seed in SEEDS]
            row[f"{n:,} rows"] = sum(bool(is_right(case, chosen_series(case.frame))) for case in cases)
        yield row


def _answer(frame):
    return fitting.choose_model(files.Table(frame)).solve(seed=0)


def _five_segments(n):
    values = np.random.default_rng(0).normal(np.repeat([0, 3, 1, 6, 4.5], n // 5))
    return pd.DataFrame({"time": np.arange(n), "value": values})


def _timed(frame):
    _answer(simulate("a step in counts", 60, 0).frame)
    spent = cost(_answer, frame)
    return {
        "Tables": int(spent.result.labels.max()) + 1,
        "CPU time (s)": round(spent.cpu_seconds, 1),
        "Peak (MB)": spent.peak_mb,
    }


def timings():
    """The choice of model, the posterior and the check of fit, once the kernels are loaded."""
    for kind in "a step in noise", "a step in a season", "seasonal counts", "one column of six":
        yield {"Series": f"1,000 rows: {kind}"} | apart(_timed, simulate(kind, 1000, 0).frame)
    for n in 3000, 100_000:
        yield {"Series": f"{n:,} rows in five segments"} | apart(_timed, _five_segments(n))


TABLES = {"Time to an answer": timings, f"Seeds that are right, of {len(SEEDS)}": simulated_kinds}
