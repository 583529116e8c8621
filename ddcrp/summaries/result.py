"""The base of every method's result: a law of the partition, and its summaries."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ddcrp import summaries
from ddcrp.arrays import Floats, Ints
from ddcrp.summaries.draws import check_coclustering_size
from ddcrp.summaries.predictive import log_predictive

if TYPE_CHECKING:
    from ddcrp.likelihoods.bound import Bound


class Partitions(NamedTuple):
    """Some of a result's partitions, and how much of its probability each holds.

    Attributes
    ----------
    labels : (S, N) array of int
        A partition in each row, with tables numbered from 0.
    shares : (S,) array of float
    """

    labels: Ints
    shares: Floats


class Result(ABC):
    """What `ddcrp.Exact`, `ddcrp.Fit` and `ddcrp.Approximation` have in common.

    A subclass gives ``n``, ``_bound`` and ``_partitions``, and every summary follows from those. It
    overrides a summary only where it has an exact or a cheaper way to it.

    Attributes
    ----------
    n : int
        The number of customers, N.
    """

    n: int
    #: The likelihood with its data, or None for the law of a prior.
    _bound: "Bound | None"

    @abstractmethod
    def _partitions(self) -> Iterable[Partitions]:
        """Every partition of the result, in blocks that fit in memory. All the shares together sum to 1."""

    def point_estimate(self) -> Ints:
        """The one partition that best stands for the result: the nearest, in mean variation of information.

        Returns
        -------
        labels : (N,) array of int
            Each row's table, numbered from 0 by first appearance. See `summaries.point_estimate`.
        """
        return self._estimate.copy()

    def confidence(self) -> Floats:
        """How sure the result is of each row's place in the point estimate.

        Returns
        -------
        confidence : (N,) array of float
            The row's mean probability of sitting with the others at its table. For a row that is alone in
            the estimate, it is the probability of sitting alone.
        """
        return np.minimum(self._confidence, 1.0)

    def coclustering(self) -> Floats:
        """The probability that each pair of rows shares a table, for up to 5,000 rows.

        Returns
        -------
        together : (N, N) array of float
        """
        check_coclustering_size(self.n)
        return self._coclustering()

    def table_count(self) -> Floats:
        """The law of the number of tables.

        Returns
        -------
        probabilities : (N + 1,) array of float
            The probability of exactly k tables is at position k.
        """
        law = np.zeros(self.n + 1)
        for labels, shares in self._partitions():
            np.add.at(law, labels.max(axis=1) + 1, shares)
        return law

    def log_predictive(self, x_complete: Any) -> Floats:
        """Score the rows that were not observed, by their log posterior predictive density.

        Parameters
        ----------
        x_complete : (N,) or (N, D) array_like
            The data ``x``, with values in the rows that were NaN.

        Returns
        -------
        log_densities : array of float
            One for each row that was NaN in ``x``, in row order.
        """
        if self._bound is None:
            raise ValueError("this result holds no data, so it has no unobserved rows to predict")
        return log_predictive(self._bound, x_complete, self._partitions())

    @cached_property
    def _estimate(self) -> Ints:
        return summaries.point_estimate(*self._all_partitions())

    @cached_property
    def _confidence(self) -> Floats:
        from ddcrp.summaries.comparison import compare_blocks  # It imports Numba.

        return compare_blocks(self._partitions(), self._estimate).confidences

    def _coclustering(self) -> Floats:
        return summaries.coclustering(*self._all_partitions())

    def _all_partitions(self) -> Partitions:
        labels, shares = zip(*self._partitions(), strict=True)
        return Partitions(np.concatenate(labels), np.concatenate(shares))
