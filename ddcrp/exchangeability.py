"""How much a prior's law changes when its customers trade places.

An ``order`` is a permutation of the rows: customer ``i`` takes the time, or place, that customer
``order[i]`` had. So ``[0, 2, 1, 3]`` swaps the second and third, and the permuted ``Time(t)`` is
``Time(t[order])`` (tied times also trade their turns). An exchangeable law, such as the CRP's, is the
same for every order. Nothing here is compiled.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.enumeration.law import check_prior, log_table_probabilities
from ddcrp.enumeration.listing import sum_over_tables
from ddcrp.enumeration.result import Exact
from ddcrp.prior import Prior
from ddcrp.table_weights import MAX_CUSTOMERS, membership

MAX_SEARCH = 7
_BLOCK_ORDERS = 64


class Violation(NamedTuple):
    """An order, and how much it changes the law of the partition.

    Attributes
    ----------
    order : (N,) array of int
    total_variation : float
    """

    order: Longs
    total_variation: float


def permuted_law(prior: Prior, order: Any) -> Exact:
    """The law of the partition after the customers trade places.

    Parameters
    ----------
    prior : Prior
        Of up to 10 customers.
    order : (N,) array_like of int
        Customer ``i`` takes the time or place that customer ``order[i]`` had.

    Returns
    -------
    Exact
        It can be compared row by row with ``ddcrp.exact(prior)``.
    """
    tables, order = _checked(prior, order)
    return Exact(prior.n, _permuted_laws(tables, order[None])[:, 0])


def total_variation(prior: Prior, order: Any) -> float:
    """The most that trading places changes the probability of any event about the partition.

    Parameters
    ----------
    prior : Prior
        Of up to 10 customers.
    order : (N,) array_like of int
        Customer ``i`` takes the time or place that customer ``order[i]`` had.

    Returns
    -------
    float
        0 if the law is unchanged, and 1 at most.

    Examples
    --------
    >>> from ddcrp import Prior, decays, distances, exchangeability
    >>> prior = Prior(distances.Time([1, 2, 3, 4]), decays.Exponential(1), alpha=1)
    >>> round(exchangeability.total_variation(prior, [0, 2, 1, 3]), 4)
    0.1859
    >>> round(exchangeability.total_variation(Prior.crp(4, alpha=1), [0, 2, 1, 3]), 4)
    0.0
    """
    tables, order = _checked(prior, order)
    return float(_total_variations(tables, order[None])[0])


def total_variation_curve(prior: Prior, order: Any, parameters: Any) -> Floats:
    """`total_variation` as the prior's decay widens.

    Parameters
    ----------
    prior : Prior
        Of up to 10 customers.
    order : (N,) array_like of int
        Customer ``i`` takes the time or place that customer ``order[i]`` had.
    parameters : (P,) array_like
        The widths, scales or midpoints to give the decay.

    Returns
    -------
    total_variations : (P,) array of float
    """
    check_prior(prior)
    if prior.decay is None:
        raise ValueError("prior was made from weights, so it has no decay to vary")
    decays = [
        prior.decay.with_parameter(value) for value in checks.numbers("parameters", parameters).tolist()
    ]
    return np.array([total_variation(prior.replace(decay=decay), order) for decay in decays])


def worst_permutation(prior: Prior) -> Violation:
    """Search every order for the one that changes the law most.

    Parameters
    ----------
    prior : Prior
        Of up to 7 customers.

    Returns
    -------
    Violation
        The first of equally bad orders. So an exchangeable law gives the order that moves nobody.
    """
    check_prior(prior, MAX_SEARCH, "the search of every permutation")
    orders = np.array(list(itertools.permutations(range(prior.n))))
    distances = _total_variations(log_table_probabilities(prior.log_weight_matrix()), orders)
    worst = np.argmax(distances >= distances.max() - 1e-13)
    return Violation(orders[worst], float(distances[worst]))


def permuted_log_probs(prior: Prior, labels: Any, orders: Any) -> Floats:
    """One partition's log probability under each of several orders.

    Parameters
    ----------
    prior : Prior
        Of any size. If it has cycles, tables may have up to 10 customers.
    labels : (N,) array_like
        Each customer's table.
    orders : (P, N) array_like of int

    Returns
    -------
    log_probabilities : (P,) array of float
    """
    check_prior(prior)
    labels = np.asarray(labels)
    if labels.shape != (prior.n,):
        raise ValueError(f"labels must have shape ({prior.n},), not {labels.shape}")
    occupants = np.argsort(_permutations("orders", orders, prior.n, 2), axis=1)
    return np.array([prior.partition_log_prob(seated) for seated in labels[occupants]])


def _checked(prior: Prior, order: Any) -> tuple[Floats, Longs]:
    check_prior(prior, MAX_CUSTOMERS, "an exact answer")
    order = _permutations("order", order, prior.n, 1)
    return log_table_probabilities(prior.log_weight_matrix()), order


def _permutations(name: str, values: Any, n: int, ndim: int) -> Longs:
    orders = checks.row_numbers(name, values, n, (ndim,))
    if orders.shape[-1] != n or (np.sort(orders) != np.arange(n)).any():
        raise ValueError(f"{name} must list each of the rows 0 to {n - 1} once")
    return orders


def _permuted_laws(tables: Floats, orders: Longs) -> Floats:
    """(partitions, P) log probabilities: a table now has the probability of the places that it took."""
    return sum_over_tables(tables[membership(orders.shape[1]) @ (1 << orders.T)])


def _total_variations(tables: Floats, orders: Longs) -> Floats:
    before = np.exp(sum_over_tables(tables))[:, None]
    blocks = np.split(orders, range(_BLOCK_ORDERS, len(orders), _BLOCK_ORDERS))
    changes = [np.abs(np.exp(_permuted_laws(tables, block)) - before).sum(axis=0) for block in blocks]
    return np.concatenate(changes) / 2
