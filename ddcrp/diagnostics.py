"""Whether chains agree. A trace is ``(chains, draws)``; R̂ and the effective sample size are ArviZ's."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Ints

if TYPE_CHECKING:
    import pandas as pd

MAX_R_HAT = 1.05
MIN_ESS = 100
MIN_DRAWS = 4
# The three ways to deal four chains into two pairs.
_HALVES = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]) / 4

# A verdict is printed, so it keeps to ASCII, which every terminal and file can encode.
_IN_WORDS = {
    "log_joint": "the log joint",
    "n_tables": "the number of tables",
    "largest_table": "the size of the largest table",
    "n_regions": "the number of regions",
    "largest_region": "the size of the largest region",
    "alpha": "alpha",
    "decay_parameter": "the decay's parameter",
    "distance_to_estimate": "the distance to the point estimate",
}


def r_hat(trace: Any) -> float:
    """Rank-normalised split R̂, which nears 1 as the chains come to agree.

    Parameters
    ----------
    trace : (chains, draws) array_like

    Returns
    -------
    float
        NaN for one chain, or for a trace that never varies. Infinite if each chain keeps to its own value.
    """
    values = _rounded(trace)
    if len(values) < 2 or not _varies(values):
        return np.nan
    if not np.ptp(values, axis=1).any():
        return np.inf
    with np.errstate(all="ignore"):
        return float(_arviz().rhat(values))


def ess(trace: Any) -> float:
    """The bulk effective sample size: how many independent draws all the chains together are worth.

    Parameters
    ----------
    trace : (chains, draws) array_like

    Returns
    -------
    float
        NaN for a trace that never varies.
    """
    values = _rounded(trace)
    with np.errstate(all="ignore"):
        return float(_arviz().ess(values)) if _varies(values) else np.nan


def autocorrelation(trace: Any) -> Floats:
    """Each chain's correlation with itself some draws later.

    Parameters
    ----------
    trace : (chains, draws) array_like

    Returns
    -------
    correlations : (chains, draws) array of float
        Column k is for a lag of k. A chain that never varies has NaN.
    """
    values = _rounded(trace)
    with np.errstate(all="ignore"):
        return np.where(np.ptp(values, axis=1)[:, None] > 0, _arviz().autocorr(values), np.nan)


def monte_carlo_error(estimates: Any) -> float:
    """The mean absolute error in the average of four chains' estimates, such as their co-clusterings.

    Half the difference between two pairs of chains varies as much as the average of all four does.

    Parameters
    ----------
    estimates : (4, ...) array_like
        What each chain gives on its own.

    Returns
    -------
    float
        The mean over every entry, and over the three ways to pair the chains.
    """
    values = np.asarray(estimates, dtype=float)
    if values.shape[:1] != (4,):
        raise ValueError(f"estimates must come from four chains, but its shape is {values.shape}")
    return float(np.abs(np.tensordot(_HALVES, values, axes=1)).mean())


def _arviz() -> Any:
    from arviz_stats.base import array_stats

    return array_stats


def _rounded(trace: Any) -> Floats:
    """Ranks would make signal of rounding error, so values that differ only by that are made equal."""
    values = np.atleast_2d(checks.finite_numbers("trace", trace, (1, 2)))
    unit = 1e-11 * np.abs(values).max()
    return np.round((values - values.flat[0]) / unit) if unit else values


def _varies(values: Floats) -> bool:
    return values.shape[1] >= MIN_DRAWS and bool(np.ptp(values))


class _Check(NamedTuple):
    r_hat: float
    ess: float
    converged: bool
    note: str


def _check(trace: np.ndarray) -> _Check:
    r = r_hat(trace)
    size = ess(trace)
    if trace.shape[1] < MIN_DRAWS:
        return _Check(r, size, False, "too few draws to tell")
    if len(trace) < 2:
        return _Check(r, size, False, "one chain has no other to be compared with")
    if not _varies(_rounded(trace)):
        return _Check(r, size, True, "the same in every draw, so there is nothing to estimate")
    if not r < MAX_R_HAT:
        return _Check(r, size, False, "the chains disagree")
    return _Check(r, size, size > MIN_ESS, "" if size > MIN_ESS else "too few effective draws")


class Diagnosis:
    """Whether a run has converged, and why not.

    It has if every trace that varies has R̂ under 1.05 and an effective sample size over 100, and the chains
    do not keep to different partitions. Chains that are all stuck in the same place pass these checks.

    Parameters
    ----------
    traces : dict of (chains, draws) arrays
        Each trace, by its name.
    labels : (chains, some draws, N) array of int
        Partitions spread along each chain.

    Attributes
    ----------
    converged : bool
    """

    def __init__(self, traces: dict[str, np.ndarray], labels: Ints) -> None:
        self._traces = traces
        self._checks = {name: _check(trace) for name, trace in traces.items()}
        self._apart = _apart(labels)
        self.converged = not self._apart and all(check.converged for check in self._checks.values())

    def table(self) -> "pd.DataFrame":
        """Describe each trace.

        Returns
        -------
        pandas.DataFrame
            A row for each trace, with its ``mean``, ``sd``, ``5%``, ``95%``, ``r_hat``, ``ess``,
            ``converged`` and a ``note``.
        """
        import pandas as pd

        rows = {}
        for name, trace in self._traces.items():
            low, high = np.quantile(trace, [0.05, 0.95])
            spread = {"mean": trace.mean(), "sd": trace.std(), "5%": low, "95%": high}
            rows[name] = spread | self._checks[name]._asdict()
        return pd.DataFrame.from_dict(rows, orient="index")

    def verdict(self, cure: str) -> str:
        """Say whether the run has converged, in one or two plain sentences.

        Parameters
        ----------
        cure : str
            The advice to give if the chains mix badly.

        Returns
        -------
        str
        """
        chains, draws = next(iter(self._traces.values())).shape
        if chains < 2:
            return "Not checked for convergence: one chain has no other to be compared with. Run several."
        if draws < MIN_DRAWS:
            return "Not converged: there are too few draws to tell. Run longer."
        varying = {name: check for name, check in self._checks.items() if not np.isnan(check.r_hat)}
        worst = max(varying, key=lambda name: varying[name].r_hat, default=None)
        if worst is not None and varying[worst].note == "the chains disagree":
            r = varying[worst].r_hat
            detail = "each is stuck at its own value" if r > 100 else f"R-hat {r:.2f}"
            return f"Not converged: the chains disagree on {_IN_WORDS.get(worst, worst)} ({detail}). {cure}"
        if self._apart:
            return f"Not converged: the chains keep to different partitions. {cure}"
        if worst is None:
            return "Converged: every draw of every chain is the same."
        least = min(check.ess for check in varying.values())
        worth = f"{least:,.0f} independent draws"
        if not self.converged:
            return f"Not converged: the chains agree, but are worth only {worth}. {cure}"
        r = varying[worst].r_hat
        return f"Converged: the chains agree (R-hat at most {r:.2f}), and are worth {worth}."


def _apart(labels: Ints) -> bool:
    """Whether some chain's draws are nearly all closer to its own middle draw than another chain's are.

    Partitions that mirror one another have equal traces, and can be equally far from the point estimate.
    """
    from ddcrp.summaries import variation_of_information

    chains, draws, _ = labels.shape
    if draws < MIN_DRAWS:
        return False
    for chain in range(chains):
        distances = variation_of_information(labels, labels[chain, draws // 2]).reshape(chains, draws)
        own_farthest = np.quantile(distances[chain], 0.9)
        each_chains_nearest = np.quantile(distances, 0.1, axis=1)
        if (each_chains_nearest > own_farthest + 1e-9).any():
            return True
    return False
