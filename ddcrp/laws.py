"""Exact laws of a prior: for any N if it is sequential, otherwise for up to 10 customers.

Nothing here is compiled, so nothing waits for Numba.
"""

from typing import Any, NamedTuple

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.enumeration.law import check_prior, exact, log_table_probabilities
from ddcrp.enumeration.listing import position, sum_over_tables
from ddcrp.enumeration.result import Exact
from ddcrp.prior import Prior
from ddcrp.summaries.draws import MAX_COCLUSTERING, as_partition
from ddcrp.summaries.sequential import sequential_coclustering
from ddcrp.table_weights import MAX_CUSTOMERS

_BLOCK = 64


class Estimate(NamedTuple):
    """A mean, and how it was found.

    Attributes
    ----------
    mean : float
    standard_error : float
        0 if the mean is exact.
    exact : bool
    """

    mean: float
    standard_error: float
    exact: bool


def coclustering(prior: Prior) -> Floats:
    """The probability that each pair of customers shares a table.

    Parameters
    ----------
    prior : Prior
        Of up to 5,000 customers if it is sequential, and otherwise 10.

    Returns
    -------
    together : (N, N) array of float
    """
    check_prior(prior, MAX_COCLUSTERING, "co-clustering, an N × N matrix,")
    if prior.order is None:
        return _with_cycles(prior).coclustering()
    return sequential_coclustering(prior.link_probabilities(), prior.order)


def expected_tables(prior: Prior) -> float:
    """The mean number of tables.

    If the prior is sequential, every table has one self-link, so the mean is ``Σ α / Z_i``. Longer cycles
    add to that.

    Parameters
    ----------
    prior : Prior
        Of any size if it is sequential, and otherwise of up to 10 customers. See also `estimate_tables`.

    Returns
    -------
    float

    Examples
    --------
    >>> from ddcrp import Prior, laws
    >>> round(laws.expected_tables(Prior.crp(3, alpha=1)), 4)  # 1 + 1/2 + 1/3
    1.8333
    """
    check_prior(prior)
    if prior.sequential:
        return float(_self_links(prior).sum())
    return float(_with_cycles(prior).table_count() @ np.arange(prior.n + 1))


def estimate_tables(
    prior: Prior, draws: int = 1000, seed: Any = None, exact_up_to: int = MAX_CUSTOMERS
) -> Estimate:
    """The mean number of tables under any prior: exact where that is possible, and otherwise from draws.

    Parameters
    ----------
    prior : Prior
    draws : int
        How many draws to average, if the prior has cycles and more than ``exact_up_to`` customers.
    seed : int or numpy.random.Generator, optional
    exact_up_to : int
        At most 10. Lower it where the answer is needed many times over, and quickly.

    Returns
    -------
    Estimate
    """
    check_prior(prior)
    draws = checks.count("draws", draws, least=2)
    if checks.count("exact_up_to", exact_up_to, least=0) > MAX_CUSTOMERS:
        raise ValueError(f"exact_up_to is limited to {MAX_CUSTOMERS}, not {exact_up_to}")
    if prior.sequential or prior.n <= exact_up_to:
        return Estimate(expected_tables(prior), 0.0, exact=True)
    counts = prior.sample(draws, seed).n_tables
    return Estimate(float(counts.mean()), float(counts.std(ddof=1) / np.sqrt(draws)), exact=False)


def table_count(prior: Prior) -> Floats:
    """The law of the number of tables.

    Parameters
    ----------
    prior : Prior
        Of any size if it is sequential, and otherwise of up to 10 customers.

    Returns
    -------
    probabilities : (N + 1,) array of float
        The probability of exactly k tables is at position k.
    """
    check_prior(prior)
    return _successes(_self_links(prior)) if prior.sequential else _with_cycles(prior).table_count()


def seating_links(prior: Prior, labels: Any) -> Floats:
    """The links that make one partition under a sequential prior, and their probabilities.

    The first customer at each table must link to itself. Everyone else may link to any earlier customer at
    the same table. So the partition's probability is the product of the rows' sums.

    Parameters
    ----------
    prior : Prior
        It must be sequential.
    labels : (N,) array_like
        Each customer's table.

    Returns
    -------
    probabilities : (N, N) array of float
        ``P(c_i = j)`` for those links, and 0 for all others.

    Examples
    --------
    >>> from ddcrp import Prior, laws
    >>> laws.seating_links(Prior.crp(3, alpha=2), [0, 0, 0])[2].tolist()
    [0.25, 0.25, 0.0]
    """
    check_prior(prior)
    if prior.order is None:
        raise ValueError("prior must be sequential: with cycles, each link depends on the others")
    tables = as_partition(labels, "labels", prior.n)
    probabilities = prior.link_probabilities()
    rank = np.argsort(prior.order)
    earlier_mates = (tables[:, None] == tables) & (rank < rank[:, None])
    first_at_table = ~earlier_mates.any(axis=1)
    return probabilities * (earlier_mates | np.diag(first_at_table))


def marginalised(prior: Prior, customer: int) -> Exact:
    """The law of the others' partition, when one customer is present but not seen.

    Parameters
    ----------
    prior : Prior
        Of 2 to 10 customers.
    customer : int

    Returns
    -------
    Exact
        A law of N − 1 customers.
    """
    others = _others(prior, customer)
    law = exact(prior)
    rows = position(law.labels[:, others])
    logs = np.full(rows.max() + 1, -np.inf)
    np.logaddexp.at(logs, rows, law.log_probabilities)
    return Exact(len(others), logs)


def removed(prior: Prior, customer: int) -> Exact:
    """The law of the others' partition, had one customer never come.

    The others keep their weights, and so their distances. Under the CRP this equals `marginalised`.

    Parameters
    ----------
    prior : Prior
        Of 2 to 10 customers.
    customer : int

    Returns
    -------
    Exact
        A law of N − 1 customers.
    """
    others = _others(prior, customer)
    return Exact(len(others), sum_over_tables(log_table_probabilities(prior.log_weight_matrix(others))))


def _with_cycles(prior: Prior) -> Exact:
    check_prior(prior, MAX_CUSTOMERS, "an exact law of a prior with cycles")
    return exact(prior)


def _self_links(prior: Prior) -> Floats:
    return np.exp(np.log(prior.alpha) - prior.log_normalisers)


def _others(prior: Prior, customer: int) -> Longs:
    check_prior(prior, MAX_CUSTOMERS, "an exact answer")
    if prior.n < 2:
        raise ValueError("prior has one customer, so there are no others")
    return np.delete(np.arange(prior.n), checks.row_numbers("customer", [customer], prior.n))


def _successes(chances: Floats) -> Floats:
    """The law of the number of successes in independent trials: first for blocks of them, then for all."""
    trials = np.pad(chances, (0, -len(chances) % _BLOCK)).reshape(_BLOCK, -1, 1)
    blocks = np.zeros((trials.shape[1], _BLOCK + 1))
    blocks[:, 0] = 1.0
    for chance in trials:
        gained = blocks[:, :-1] * chance
        blocks *= 1 - chance
        blocks[:, 1:] += gained
    law = np.ones(1)
    least = 0  # The count that law[0] stands for.
    for block in blocks:
        law = np.convolve(law, block)
        # Dropping tails that have underflowed keeps the cost far below N².
        kept = np.flatnonzero(law >= np.finfo(float).tiny)
        law = law[kept[0] : kept[-1] + 1]
        least += kept[0]
    return np.pad(law, (least, len(chances) + 1 - least - len(law)))
