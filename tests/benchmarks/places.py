"""The default answer for 1,000 places or nodes, with three planted regions 2 sd apart or with none."""

import numpy as np

from ddcrp import files, fitting
from ddcrp.summaries import adjusted_rand_index
from tests.benchmarks.measure import cost
from tests.simulated_places import planted

SEEDS = range(100, 105)


def _solve(frame, edges):
    table = files.read_table(frame.to_csv(index=False).encode())
    return fitting.choose_model(table, None, edges).solve(seed=0)


def run():
    _solve(*planted("plane", 60, 2, 0)[:2])
    for kind, gap in ("plane", 2), ("network", 2), ("plane", 0), ("network", 0):
        problems = [planted(kind, 1000, gap, seed) for seed in SEEDS]
        runs = [cost(_solve, frame, edges) for frame, edges, _ in problems]
        answers = [run.result for run in runs]
        indices = [adjusted_rand_index(a.labels, p[2]) for a, p in zip(answers, problems, strict=True)]
        yield {
            "Data": f"{kind}, {'three regions' if gap else 'noise'}",
            "Clusters": ", ".join(str(answer.labels.max() + 1) for answer in answers),
            "Adjusted Rand index": f"{min(indices):.2f} to {max(indices):.2f}" if gap else "",
            "Converged": f"{sum(answer.converged for answer in answers)} of {len(answers)}",
            "CPU s": f"{np.median([run.cpu_seconds for run in runs]):.1f}",
        }
