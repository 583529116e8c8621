"""The base class of every likelihood, built in or your own."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods.bound import Bound
from ddcrp.likelihoods.formula import Formula
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating


class Likelihood(ABC):
    """A conjugate family: what the customers at one table have in common.

    Each row has *statistics*, and a table's statistics are the sum of its rows'. With the table's
    parameters integrated out, the log density of its rows is::

        log_marginal(the sum of their statistics, parameters) + the sum of their constants

    A subclass must define `statistics` and `log_marginal`. The other methods have defaults. In each,
    ``x`` is a float array of shape ``(N, D)``. A row that was not observed is NaN there, and whatever
    a method returns for that row is ignored. ``docs/extending.md`` has a worked example.

    Attributes
    ----------
    takes : str
        The values that `accepts` lets through, in words, for error messages.
    takes_missing_cells : bool
        Whether a row may be partly NaN. If so, each statistic that comes out as NaN counts as 0.
    """

    takes: ClassVar[str] = "finite numbers"
    takes_missing_cells: ClassVar[bool] = False

    def accepts(self, values: Floats) -> Flags:
        """Say which values the family can describe.

        Parameters
        ----------
        values : ndarray
            Cells of the data, in any shape.

        Returns
        -------
        ndarray of bool
            In the same shape. By default, every finite value is accepted.
        """
        return np.isfinite(values)

    def parameters(self, x: Floats) -> Any:
        """List the numbers that `log_marginal` needs, such as the prior's.

        Parameters
        ----------
        x : ndarray, shape (N, D)
            The data, for priors that adapt to them.

        Returns
        -------
        array_like, shape (P,)
            By default there are none.
        """
        return []

    def units(self, x: Floats) -> tuple[Floats, Floats] | None:
        """Choose an origin and a unit for each column, so that sums of squares keep their digits.

        `statistics` and `constants` then receive ``(x − origin) / unit``. Densities are still
        reported in the data's own units.

        Parameters
        ----------
        x : ndarray, shape (N, D)
            The data.

        Returns
        -------
        (origin, unit) or None
            Two arrays of shape ``(D,)``. By default None, which leaves the data as they are.
        """
        return None

    @abstractmethod
    def statistics(self, x: Floats) -> Floats:
        """Give each row's sufficient statistics.

        Parameters
        ----------
        x : ndarray, shape (N, D)
            The data. A row's statistics must depend on that row alone.

        Returns
        -------
        ndarray, shape (N, S)
        """

    def constants(self, x: Floats) -> Floats:
        """Give the terms of the log density that belong to one row, whatever its table.

        They shift the evidence and predictive densities, and do not affect the partition.

        Parameters
        ----------
        x : ndarray, shape (N, D)
            The data.

        Returns
        -------
        ndarray, shape (N,)
            By default, zeros.
        """
        return np.zeros(len(x))

    @staticmethod
    @abstractmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        """Give ``log m``, the log marginal likelihood of one table, without the rows' constants.

        Numba compiles this, so it is a static method that uses arithmetic, ``math`` and NumPy.
        It must give 0 for an empty table.

        Parameters
        ----------
        statistics : ndarray, shape (S,)
            The sum of the table's statistics. It is a copy, which may be overwritten.
        parameters : ndarray, shape (P,)
            What `parameters` returned.

        Returns
        -------
        float
        """

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        """Give the gradient of `log_marginal`. Only the variational method needs it.

        It equals the posterior mean of the family's natural parameters.

        Parameters
        ----------
        statistics : ndarray, shape (K, S)
            The statistics of K tables, which may be fractional.
        parameters : ndarray, shape (P,)
            What `parameters` returned.

        Returns
        -------
        ndarray, shape (K, S)
        """
        raise ValueError(
            f"the variational method needs {type(self).__name__}.expected_natural, the gradient of "
            "its log marginal. Define it, or use Gibbs sampling."
        )

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        """Give each cell's expected value at its table. Only a result's ``fitted`` needs it.

        Parameters
        ----------
        seating : Seating
        tail : float
            The posterior probability to leave out on each side of the interval.

        Returns
        -------
        Fitted
            In the units of ``seating.x``.
        """
        raise TypeError(f"fitted values need {type(self).__name__}.fitted, which is not defined")

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        """Draw each table's parameters from their posterior, and then new data. Only ``check_fit`` needs it.

        Parameters
        ----------
        seating : Seating
        rng : numpy.random.Generator

        Returns
        -------
        Replicate
            In the units of ``seating.x``.
        """
        raise TypeError(f"the check of fit needs {type(self).__name__}.replicate, which is not defined")

    def bind(self, x: Any) -> Bound:
        """Check the data, and work out each row's statistics.

        Parameters
        ----------
        x : array_like, shape (N,) or (N, D)
            The data, with NaN for what was not observed.

        Returns
        -------
        Bound
            With ``statistics``, ``constants``, and ``log_marginal`` for any number of tables at once.
        """
        return Bound(self, x)

    def _formula(self, columns: int) -> Formula:
        """The function to compile for data of this width."""
        return self.log_marginal


def bind(likelihood: Likelihood, x: Any, n: int, *, in_runs: bool = False) -> Bound:
    """Check the ``likelihood`` and ``x`` of an inference call whose prior has ``n`` customers."""
    bound = checks.instance("likelihood", likelihood, Likelihood, "a likelihood such as Gaussian()").bind(x)
    checks.one_each("x", bound.n, n)
    if bound.openings is not None and not in_runs:
        raise ValueError(
            "noise that restarts at each table needs tables that are runs. Use ddcrp.exact with a prior "
            "that links each row only to the one before, or leave out restart."
        )
    return bound
