"""Exact laws of a prior: for any N if it is sequential, otherwise for up to 10 customers.

Nothing here is compiled, so nothing waits for Numba.
"""

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.enumeration.law import check_prior, exact, log_table_probabilities
from ddcrp.enumeration.listing import position, sum_over_tables
from ddcrp.enumeration.result import Exact
from ddcrp.prior import Prior
from ddcrp.summaries.draws import MAX_COCLUSTERING
from ddcrp.summaries.sequential import sequential_coclustering
from ddcrp.table_weights import MAX_CUSTOMERS

_BLOCK = 64


def coclustering(prior: Prior) -> Floats:
    """(N, N) the probability that each pair shares a table, for up to 5,000 customers."""
    check_prior(prior, MAX_COCLUSTERING, "co-clustering, an N × N matrix,")
    if prior.order is None:
        return _with_cycles(prior).coclustering()
    return sequential_coclustering(prior.link_probabilities(), prior.order)


def expected_tables(prior: Prior) -> float:
    """The mean number of tables: ``Σ α / Z_i`` if sequential, and more than that with cycles."""
    check_prior(prior)
    if prior.sequential:
        return float(_self_links(prior).sum())
    return float(_with_cycles(prior).table_count() @ np.arange(prior.n + 1))


def table_count(prior: Prior) -> Floats:
    """(N + 1,) the probability of exactly k tables, at position k."""
    check_prior(prior)
    return _successes(_self_links(prior)) if prior.sequential else _with_cycles(prior).table_count()


def marginalised(prior: Prior, customer: int) -> Exact:
    """The law of the others' partition when ``customer`` is present but unseen. N is 2 to 10."""
    others = _others(prior, customer)
    law = exact(prior)
    rows = position(law.labels[:, others])
    logs = np.full(rows.max() + 1, -np.inf)
    np.logaddexp.at(logs, rows, law.log_probabilities)
    return Exact(len(others), logs)


def removed(prior: Prior, customer: int) -> Exact:
    """The law of the others' partition had ``customer`` never come. Under the CRP it equals `marginalised`.

    The others keep their weights, and so their distances.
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
    """The law of the number of successes in independent trials."""
    trials = np.pad(chances, (0, -len(chances) % _BLOCK)).reshape(_BLOCK, -1, 1)
    blocks = np.zeros((trials.shape[1], _BLOCK + 1))
    blocks[:, 0] = 1.0
    for chance in trials:
        gained = blocks[:, :-1] * chance
        blocks *= 1 - chance
        blocks[:, 1:] += gained
    law, least = np.ones(1), 0
    for block in blocks:
        law = np.convolve(law, block)
        # Dropping tails that have underflowed keeps the cost far below N².
        kept = np.flatnonzero(law >= np.finfo(float).tiny)
        law, least = law[kept[0] : kept[-1] + 1], least + kept[0]
    return np.pad(law, (least, len(chances) + 1 - least - len(law)))
