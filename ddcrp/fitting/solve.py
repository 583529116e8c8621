"""Running a model to the end, and saying what was found."""

from typing import NamedTuple

import numpy as np

import ddcrp
from ddcrp._runtime import checks
from ddcrp.files.errors import counted, listed
from ddcrp.fitting.model import Model


class Answer(NamedTuple):
    """What a run found.

    Attributes
    ----------
    labels : numpy.ndarray, shape (N,)
        Each customer's table in the point estimate.
    confidence : numpy.ndarray, shape (N,)
        Each customer's mean probability of sitting with the others at that table.
    summary : list of str
        A few sentences about the run.
    """

    labels: np.ndarray
    confidence: np.ndarray
    summary: list[str]


def solve(model: Model, method: str = "gibbs", *, draws: int = 1000, seed: int | None = None) -> Answer:
    """Fit a model, and sum up the result.

    Parameters
    ----------
    model : Model
    method : {"gibbs", "variational"}
    draws : int, default 1000
        The draws kept from each Gibbs chain.
    seed : int, optional

    Returns
    -------
    Answer
    """
    fit: ddcrp.Fit | ddcrp.Approximation
    if checks.choice("method", method, ("gibbs", "variational")) == "gibbs":
        fit = model.gibbs(draws=draws, seed=seed)
        lines = [*_learned(model, fit.alpha, fit.decay_parameter), fit.verdict + fit.learned.note]
    else:
        fixed = model.for_variational(seed)
        fit = ddcrp.variational(fixed.prior, fixed.likelihood, fixed.x, seed=seed)
        ending = "settled" if fit.converged else "was still rising"
        climb = f"The ELBO {ending} at {fit.elbo[-1]:.2f} after {counted(len(fit.elbo), 'iteration')}."
        lines = [_held(fixed), climb]
    labels = fit.point_estimate()
    sizes = sorted(np.bincount(labels).tolist(), reverse=True)
    found = f"Found {counted(len(sizes), 'table')}, of {listed(sizes, 10)} rows."
    return Answer(labels, fit.confidence(), [found, *lines])


def _learned(model: Model, alpha: np.ndarray, parameter: np.ndarray) -> list[str]:
    lines = [f"Learned alpha: {_interval(alpha)}."] if model.learn_alpha else []
    if model.learn_decay and model.prior.decay is not None:
        lines.append(f"Learned {model.prior.decay.parameter_name}: {_interval(parameter, model.unit)}.")
    return lines


def _held(model: Model) -> str:
    held = f"Held alpha at {model.prior.alpha:.3g}"
    decay = model.prior.decay
    if decay is not None and decay.parameter is not None:
        held += f" and the {decay.parameter_name} at {decay.parameter:.3g} {model.unit}".rstrip()
    return held + "."


def _interval(draws: np.ndarray, unit: str = "") -> str:
    low, middle, high = (f"{float(f'{q:.3g}'):g}" for q in np.quantile(draws, [0.05, 0.5, 0.95]))
    return f"{middle} {unit}".strip() + f" (90% between {low} and {high})"
