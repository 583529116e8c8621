"""The variational method's climb, and what Gibbs sampling and enumeration make of the same example."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import ddcrp
from explorer.pictures.colours import table_colours
from explorer.scenes.shared.example import Example

STARTS = {"prior": "Prior", "singletons": "Alone", "gibbs": "Gibbs"}
TOLERANCE = 1e-5
GIBBS_CHAINS = 4
GIBBS_DRAWS = 500
GIBBS_WARMUP = 50


@dataclass(frozen=True)
class Answer:
    """One method's co-clustering, and the time it took."""

    together: np.ndarray
    seconds: float


@dataclass(frozen=True)
class Climb:
    """Each array has a row for the start and one for each iteration. `rivals` is the other starts' ELBOs."""

    elbo: np.ndarray
    links: np.ndarray
    colours: np.ndarray
    together: np.ndarray
    converged: bool
    seconds: float
    rivals: dict[str, np.ndarray]

    def errors(self, exact: np.ndarray) -> np.ndarray:
        """How far each pair's co-clustering is from exact, between the numbers as they are written."""
        return np.abs(self.together.round(2) - exact.round(2))


@dataclass(frozen=True)
class Comparison:
    """There is no `climb` if the prior has cycles."""

    law: ddcrp.Exact
    exact: Answer
    climb: Climb | None


def compare(example: Example, start: str, seed: int) -> Comparison:
    """Every method runs once before it is timed, because a first call may have to compile."""
    model = example.model
    law = ddcrp.exact(*model)
    climb = _climb(example, start, seed) if example.sequential else None
    return Comparison(law, _timed(lambda: ddcrp.exact(*model).coclustering()), climb)


def sampled(example: Example, seed: int) -> Answer:
    run = partial(ddcrp.gibbs, *example.model, chains=GIBBS_CHAINS, seed=seed, progress=False)
    run(draws=1, warmup=1).coclustering()
    return _timed(lambda: run(draws=GIBBS_DRAWS, warmup=GIBBS_WARMUP).coclustering())


def _timed(method: Callable[[], np.ndarray]) -> Answer:
    began = time.perf_counter()
    return Answer(method(), time.perf_counter() - began)


def _climb(example: Example, start: str, seed: int) -> Climb:
    model = example.model
    runs = {
        name: list(ddcrp.variational_steps(*model, start=name, tol=TOLERANCE, seed=seed)) for name in STARTS
    }
    elbos = {name: np.array([step.lower_bound for step in run]) for name, run in runs.items()}
    whole = partial(ddcrp.variational, *model, start=start, restarts=1, tol=TOLERANCE, seed=seed)
    steps = runs[start]
    # Colours are dealt backwards, so that the final tables get the most distinct ones.
    estimates = [step.point_estimate() for step in steps]
    return Climb(
        elbos.pop(start),
        np.array([step.link_probabilities() for step in steps]),
        table_colours(estimates[::-1], before=estimates[-1])[::-1],
        np.array([step.coclustering() for step in steps]),
        steps[-1].converged,
        _timed(lambda: whole().coclustering()).seconds,
        elbos,
    )


def worst_pair(together: np.ndarray, exact: np.ndarray) -> tuple[int, int]:
    """The first of the pairs whose co-clustering is furthest from exact, as the numbers are written."""
    errors = np.abs(together.round(2) - exact.round(2))
    return divmod(int(errors.argmax()), len(exact))


def gaps(climb: Climb, log_evidence: float) -> np.ndarray:
    """The KL divergence, between the two numbers as they are written, so that the sum on screen is right."""
    return np.abs(round(log_evidence, 2) - climb.elbo.round(2))
