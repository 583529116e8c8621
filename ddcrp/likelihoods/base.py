"""What every family provides: the statistics of a row, the log marginal of a table, and its gradient."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from ddcrp._runtime import checks
from ddcrp._runtime.jit import callback, compiled
from ddcrp._runtime.pointers import at, call
from ddcrp.arrays import Flags, Floats

Formula = Callable[[Floats, int, Floats], float]


class Likelihood(ABC):
    @abstractmethod
    def bind(self, x: Any) -> "Bound":
        """Check the data, ``(N,)`` or ``(N, D)``, and settle whatever the prior takes from them."""


def bind(likelihood: Likelihood, x: Any, n: int) -> "Bound":
    """Check the ``likelihood`` and ``x`` of an inference call whose prior has ``n`` customers."""
    bound = checks.instance("likelihood", likelihood, Likelihood, "a likelihood such as Gaussian()").bind(x)
    checks.one_each("x", bound.n, n)
    return bound


class Bound(ABC):
    """A likelihood with its data. A table's statistics are the sum of its rows' statistics.

    ``log p(x | tables) = Σ_tables log_marginal(statistics) + Σ_rows constants``.
    """

    parameters: Floats

    def __init__(self, x: Any) -> None:
        rows = self._read("x", x)
        self.n, self.columns = rows.shape
        #: False for a row of NaN, whose statistics are zero.
        self.observed = self._observed(rows)
        self._adapt(rows)
        #: ``statistics`` is ``(N, S)``, and ``constants`` ``(N,)``: the terms that belong to one row alone.
        self.statistics, self.constants = self._encode(rows)

    @property
    @abstractmethod
    def formula(self) -> Formula:
        """``formula(statistics, width, parameters)`` is ``log m``. It may overwrite the statistics."""

    @abstractmethod
    def _adapt(self, rows: Floats) -> None:
        """Set ``parameters``, and whatever else depends on the data."""

    @abstractmethod
    def _encode(self, rows: Floats) -> tuple[Any, Floats]:
        """The rows' statistics and constants."""

    @abstractmethod
    def expected_natural(self, statistics: Floats) -> Floats:
        """The posterior mean of the natural parameters, ``(K, S)``: the gradient of ``log m``."""

    def _read(self, name: str, x: Any) -> Any:
        rows = checks.numbers(name, x.toarray() if sparse.issparse(x) else x, (1, 2))
        checks.every(name, rows, ~np.isinf(rows), "finite, or NaN where unobserved")
        return rows.reshape(len(rows), -1)

    def _observed(self, rows: Floats) -> Flags:
        return np.logical_not(np.isnan(rows).all(axis=1))

    @property
    def address(self) -> int:
        """Where kernels call the compiled ``formula``."""
        return callback(self.formula).address

    def log_marginal(self, statistics: Any) -> Floats:
        """``log m`` of statistics ``(..., S)``, which may be fractional."""
        statistics = dense(statistics)
        scratch = np.array(statistics, dtype=float, order="C").reshape(-1, statistics.shape[-1])
        logs = np.empty(len(scratch))
        _apply(self.address, scratch, self.parameters, logs)
        return logs.reshape(statistics.shape[:-1])

    def held_out(self, x_complete: Any) -> tuple[Floats, Floats]:
        """Dense statistics and constants, from ``x_complete``, of the rows that were unobserved."""
        rows = self._read("x_complete", x_complete)
        if rows.shape != (self.n, self.columns):
            raise ValueError(
                f"x_complete must have the shape of x, {(self.n, self.columns)}, not {rows.shape}"
            )
        missing = np.flatnonzero(~self.observed & ~self._observed(rows))
        if len(missing):
            raise ValueError(f"x_complete must hold the unobserved rows, but row {missing[0]} is NaN")
        statistics, constants = self._encode(rows)
        hidden = np.flatnonzero(~self.observed)
        return dense(statistics[hidden]), constants[hidden]


def dense(statistics: Any) -> Floats:
    """Statistics as an array. Those of word counts are a sparse matrix."""
    return statistics.toarray() if sparse.issparse(statistics) else np.asarray(statistics)


@compiled
def _apply(address: int, statistics: Floats, parameters: Floats, logs: Floats) -> None:
    width = statistics.shape[1]
    for k in range(len(logs)):
        logs[k] = call(address, at(statistics, k * width), width, at(parameters, 0))
