"""A likelihood together with its data."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats, Ints, Longs
from ddcrp.likelihoods import mistakes
from ddcrp.likelihoods.formula import Marginal, compile_formula, is_built_in, score_each
from ddcrp.likelihoods.seating import Seating

if TYPE_CHECKING:
    from ddcrp.likelihoods.base import Likelihood


class Bound:
    """A likelihood with its data, as `Likelihood.bind` returns it.

    ``log p(x | tables)`` is the sum of `log_marginal` over the tables, and of ``constants`` over the rows.

    Parameters
    ----------
    likelihood : Likelihood
    x : array_like, shape (N,) or (N, D)

    Attributes
    ----------
    n, columns : int
        The shape of the data.
    observed : ndarray of bool, shape (N,)
        False for a row of NaN, whose statistics and constant are zero.
    statistics : ndarray, shape (N, S)
        Each row's statistics. Those of word counts are a sparse matrix.
    constants : ndarray, shape (N,)
        The terms of the log density that belong to one row alone.
    parameters : ndarray, shape (P,)
        What the family's formula reads.
    x : ndarray, shape (N, D)
        The data, as `Likelihood.statistics` receives them.
    openings : (statistics, constants) or None
        What each row has instead if it is the first at its table, where that makes a difference.
    """

    openings: tuple[Floats, Floats] | None = None

    def __init__(self, likelihood: "Likelihood", x: Any) -> None:
        self.likelihood = likelihood
        rows = self._read("x", x)
        self.n, self.columns = rows.shape
        self.observed = self._observed(rows)
        self.parameters = mistakes.checked_parameters(likelihood, rows)
        self.units = likelihood.units(rows)
        self.statistics, self.constants = self._encode(rows)
        self.x = rows if self.units is None else (rows - self.units[0]) / self.units[1]
        if not is_built_in(likelihood.log_marginal):
            mistakes.check_formula(self)

    def log_marginal(self, statistics: Any) -> Floats:
        """Give ``log m`` for any number of tables.

        Parameters
        ----------
        statistics : array_like, shape (..., S)
            Each table's summed statistics, which may be fractional.

        Returns
        -------
        ndarray, shape (...)
        """
        statistics = dense(statistics)
        scratch = np.array(statistics, dtype=float, order="C").reshape(-1, statistics.shape[-1])
        logs = np.empty(len(scratch))
        score_each(self.marginal, scratch, logs)
        return logs.reshape(statistics.shape[:-1])

    def expected_natural(self, statistics: Floats) -> Floats:
        """Give the posterior mean of each table's natural parameters: the gradient of ``log m``.

        Parameters
        ----------
        statistics : ndarray, shape (K, S)
            Each table's summed statistics, which may be fractional.

        Returns
        -------
        ndarray, shape (K, S)
        """
        return self.likelihood.expected_natural(statistics, self.parameters)

    def held_out(self, x_complete: Any) -> tuple[Floats, Floats]:
        """Give the statistics and constants that the M unobserved rows would have had.

        Parameters
        ----------
        x_complete : array_like, in the shape of ``x``
            The data with those rows filled in.

        Returns
        -------
        statistics : ndarray, shape (M, S)
        constants : ndarray, shape (M,)
        """
        if self.openings is not None:
            raise ValueError("held-out rows cannot be scored when the noise restarts. Compare log_evidence.")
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

    def seat(self, labels: Ints, order: Longs) -> Seating:
        """Sum the statistics of each table in a partition.

        Parameters
        ----------
        labels : ndarray of int, shape (N,)
            Each row's table, numbered from 0.
        order : ndarray of int, shape (N,)
            The rows, earliest first.

        Returns
        -------
        Seating
        """
        if not hasattr(self, "x"):
            raise ValueError("this result was saved by version 0.1.0, without its data. Fit it again.")
        opens = np.zeros(self.n, dtype=bool)
        opens[order[np.unique(labels[order], return_index=True)[1]]] = True
        seats = sparse.csr_array((np.ones(self.n), (labels, np.arange(self.n))))
        sums = dense(seats @ self.statistics)
        if self.openings is not None:
            sums[labels[opens]] += self.openings[0][opens] - self.statistics[opens]
        return Seating(dense(self.x), labels, opens, sums, self.parameters)

    @cached_property
    def marginal(self) -> Marginal:
        """The compiled formula with its parameters, for kernels to call."""
        formula = compile_formula(self.likelihood._formula(self.columns))
        return Marginal(formula=formula, parameters=self.parameters)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "marginal"}

    def _read(self, name: str, x: Any) -> Any:
        rows = read_rows(name, x)
        missing = np.isnan(rows)
        checks.every(name, rows, missing | mistakes.accepted(self.likelihood, rows), self.likelihood.takes)
        self._check_whole_rows(name, missing.sum(axis=1), rows.shape[1])
        return rows

    def _check_whole_rows(self, name: str, missing_cells: np.ndarray, width: int) -> None:
        partly = np.flatnonzero(missing_cells % width)
        if len(partly) and not self.likelihood.takes_missing_cells:
            raise ValueError(
                f"row {partly[0]} of {name} is partly NaN, and {type(self.likelihood).__name__} needs "
                "whole rows. DiagonalGaussian, Poisson and Bernoulli take missing cells."
            )

    def _observed(self, rows: Floats) -> Flags:
        return np.logical_not(np.isnan(rows).all(axis=1))

    def _encode(self, rows: Floats) -> tuple[Any, Floats]:
        """The rows' statistics and constants."""
        log_jacobian = np.zeros(len(rows))
        if self.units is not None:
            origin, unit = self.units
            log_jacobian = ~np.isnan(rows) @ -np.log(unit)
            rows = (rows - origin) / unit
        observed = self._observed(rows)
        statistics, constants = mistakes.checked_terms(self.likelihood, rows, observed)
        return statistics, constants + log_jacobian


def read_rows(name: str, x: Any) -> Floats:
    """Data of shape ``(N,)`` or ``(N, D)``, as a float array ``(N, D)``."""
    rows = checks.numbers(name, x.toarray() if sparse.issparse(x) else x, (1, 2))
    checks.every(name, rows, ~np.isinf(rows), "finite, or NaN where unobserved")
    return rows.reshape(len(rows), -1)


def dense(statistics: Any) -> Floats:
    """Statistics as an array. Those of word counts are a sparse matrix."""
    return statistics.toarray() if sparse.issparse(statistics) else np.asarray(statistics)
