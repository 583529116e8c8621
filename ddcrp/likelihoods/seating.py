"""What a family is given, and what it returns, when it describes the tables of one partition."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, stdtrit

from ddcrp.arrays import Flags, Floats, Ints


class Seating(NamedTuple):
    """The data, seated at K tables.

    Attributes
    ----------
    x : ndarray, shape (N, D)
        The data, as `Likelihood.statistics` receives them.
    labels : ndarray of int, shape (N,)
        Each row's table, from 0 to K − 1.
    opens : ndarray of bool, shape (N,)
        Whether the row is the first at its table.
    statistics : ndarray, shape (K, S)
        Each table's summed statistics.
    parameters : ndarray, shape (P,)
        What `Likelihood.parameters` returned.
    """

    x: Floats
    labels: Ints
    opens: Flags
    statistics: Floats
    parameters: Floats


class Fitted(NamedTuple):
    """What each row's table expects of it. The interval is for that expected value, not for a new row.

    Attributes
    ----------
    mean, low, high : ndarray, shape (N, D)
        The posterior mean, and the ends of a central interval.
    """

    mean: Floats
    low: Floats
    high: Floats

    def at(self, labels: Ints) -> "Fitted":
        """Hand each table's values to its rows.

        Parameters
        ----------
        labels : ndarray of int, shape (N,)

        Returns
        -------
        Fitted
        """
        return Fitted(self.mean[labels], self.low[labels], self.high[labels])


class Replicate(NamedTuple):
    """New data, made with one draw of each table's parameters from their posterior.

    Attributes
    ----------
    values : ndarray, shape (N, D)
        The new data.
    mean, sd : ndarray, shape (N, D)
        Each cell's mean and standard deviation under the parameters that were drawn.
    """

    values: Floats
    mean: Floats
    sd: Floats


def student_interval(mean: Floats, scale: Floats, dof: Floats, tail: float) -> Fitted:
    """For a Student's t, the interval that leaves out ``tail`` on each side."""
    reach = -stdtrit(dof, tail) * scale
    return Fitted(mean, mean - reach, mean + reach)


def beta_interval(a: Floats, b: Floats, tail: float) -> Fitted:
    return Fitted(a / (a + b), betaincinv(a, b, tail), betaincinv(a, b, 1 - tail))


def normal_replicate(mean: Floats, sd: Floats, rng: np.random.Generator) -> Replicate:
    return Replicate(rng.normal(mean, sd), mean, np.broadcast_to(sd, mean.shape))


def draw_shares(counts: Floats, rng: np.random.Generator) -> Floats:
    """A Dirichlet draw along the last axis."""
    sizes = np.maximum(rng.gamma(counts), np.finfo(float).tiny)
    return sizes / sizes.sum(axis=-1, keepdims=True)
