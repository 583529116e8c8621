"""Several chains, with everything that can be said of them at checkpoints that grow further apart."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

import ddcrp
from ddcrp import diagnostics, summaries
from ddcrp.partitions import tables
from explorer.pictures.colours import table_colours
from explorer.scenes.shared.example import Example
from explorer.scenes.shared.thinning import spread

CHAINS = 4
WARMUP = 10
LAGS = 40
TRACES = {"distance": "Distance", "log_joint": "Log joint", "n_tables": "Tables"}

_MOST_IN_HEAT_MAP = 40
_FIRST_RUN = [0, 1, 2, 3, 4, 6, 8, WARMUP, 15, 20, 25, 30, 35, 40, *range(50, 100, 10)]
_FIRST_RUN += [*range(100, 200, 20), *range(200, 500, 50), *range(500, 1001, 100)]
#: How many checkpoints make a run. Each time it is continued, it grows to four times the length.
CHECKPOINTS = len(_FIRST_RUN)
SWEEPS = _FIRST_RUN[-1]


@dataclass(frozen=True)
class Diagnosis:
    """Of the draws after warm-up. `r_hat` and `ess` are the worst in the library's `summary`.

    `together` is each chain's co-clustering, and `frequencies` follows the exact posterior's partitions.
    """

    summary: pd.DataFrame
    verdict: str
    converged: bool
    autocorrelation: dict[str, np.ndarray]
    together: np.ndarray
    frequencies: np.ndarray | None
    total_variation: float

    @property
    def r_hat(self) -> float:
        return float(self.summary["r_hat"].max())

    @property
    def ess(self) -> float:
        return float(self.summary["ess"].min())


@dataclass(frozen=True)
class Checkpoint:
    """`links` and `colours` are (chains, N), and each trace is (chains, sweep)."""

    sweep: int
    links: np.ndarray
    colours: np.ndarray
    traces: dict[str, np.ndarray]
    exact: ddcrp.Exact | None
    diagnosis: Diagnosis | None = None


def schedule() -> Iterator[int]:
    yield from _FIRST_RUN
    for step in itertools.count(1):
        yield int(round(SWEEPS * 4 ** (step / CHECKPOINTS), -1))


def in_heat_map(n: int) -> np.ndarray:
    """Evenly spaced customers, where there are too many to show all pairs."""
    return spread(n, _MOST_IN_HEAT_MAP)


def likeliest(exact: ddcrp.Exact) -> np.ndarray:
    """Of partitions that tie, the first, whatever rounding makes of them."""
    return exact.labels[exact.log_probabilities.round(9).argmax()]


def checkpoints(example: Example, truth: np.ndarray | None, moves: str, seed: int) -> Iterator[Checkpoint]:
    """Distances are to `truth` if it is given, and otherwise to the exact posterior's likeliest partition."""
    exact = ddcrp.exact(*example.model) if truth is None else None
    reference = np.asarray(truth) if exact is None else likeliest(exact)
    sampler = ddcrp.Sampler(*example.model, warmup=WARMUP, chains=CHAINS, moves=moves, seed=seed)
    traces = {name: np.empty((CHAINS, 0)) for name in TRACES}
    yield Checkpoint(0, sampler.start, _colours(tables(sampler.start), reference), traces, exact)
    kept = np.empty((CHAINS, 0, len(in_heat_map(example.n))), dtype=np.int32)
    for before, sweep in itertools.pairwise(schedule()):
        batch = sampler.advance(sweep - before)
        distance = summaries.variation_of_information(batch.labels, reference).reshape(CHAINS, -1)
        latest = {"distance": distance, "log_joint": batch.log_joint, "n_tables": batch.n_tables}
        traces = {name: np.hstack([trace, latest[name]]) for name, trace in traces.items()}
        diagnosis = None
        if sweep > WARMUP:
            kept = np.hstack([kept, batch.labels[:, :, in_heat_map(example.n)]])
            diagnosis = _diagnose(sampler.result(), traces, kept, exact)
        yield Checkpoint(
            sweep, batch.links[:, -1], _colours(batch.labels[:, -1], reference), traces, exact, diagnosis
        )


def _colours(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Every chain takes its colours from one partition, so chains that agree look alike."""
    return np.array([table_colours(chain, before=reference) for chain in labels])


def _diagnose(
    fit: ddcrp.Fit, traces: dict[str, np.ndarray], labels: np.ndarray, exact: ddcrp.Exact | None
) -> Diagnosis:
    lags = min(LAGS, labels.shape[1] // 2)
    return Diagnosis(
        fit.summary(),
        fit.verdict,
        fit.converged,
        {
            name: diagnostics.autocorrelation(trace[:, WARMUP:])[:, : lags + 1]
            for name, trace in traces.items()
        },
        np.array([summaries.coclustering(chain) for chain in labels]),
        None if exact is None else exact.frequencies(labels),
        np.nan if exact is None else exact.total_variation(labels),
    )
