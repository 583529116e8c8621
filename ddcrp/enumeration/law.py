"""The exact prior or posterior of the partition: a product of one factor for each table."""

from typing import Any

import numpy as np

import ddcrp
from ddcrp._runtime import checks
from ddcrp.arrays import Floats
from ddcrp.enumeration.listing import sum_over_tables
from ddcrp.enumeration.result import Exact
from ddcrp.prior import Prior
from ddcrp.table_weights import MAX_CUSTOMERS, log_table_weights, membership


def exact(prior: Prior, likelihood: "ddcrp.likelihoods.Likelihood | None" = None, x: Any = None) -> Exact:
    """The probability of every partition of up to 10 customers, given ``x`` or under the prior alone.

    The prior may have cycles. Without data, nothing is compiled.
    """
    check_prior(prior, MAX_CUSTOMERS, "an exact answer")
    if (likelihood is None) != (x is None):
        raise TypeError("likelihood and x must be given together, or both left out for the prior alone")
    if likelihood is None:
        return Exact(prior.n, sum_over_tables(log_table_probabilities(prior.log_weight_matrix())))

    bound = ddcrp.likelihoods.base.bind(likelihood, x, prior.n)
    scores = log_table_probabilities(prior.log_weight_matrix())
    scores[1:] += bound.log_marginal(membership(prior.n)[1:] @ bound.statistics)
    log_joint = sum_over_tables(scores)
    top = log_joint.max()
    log_total = np.log(np.exp(log_joint - top).sum())
    return Exact(prior.n, log_joint - top - log_total, float(top + log_total + bound.constants.sum()))


def log_table_probabilities(log_weights: Floats) -> Floats:
    """(2**N,) the log probability that each set's links stay inside it and connect it."""
    return log_table_weights(log_weights - np.logaddexp.reduce(log_weights, axis=1, keepdims=True))


def check_prior(prior: Prior, limit: float = np.inf, purpose: str = "") -> None:
    """Refuse anything but a `Prior`, or one with more customers than ``purpose`` allows."""
    checks.instance("prior", prior, Prior, "a Prior")
    if prior.n > limit:
        raise ValueError(f"prior has {prior.n:,} customers, but {purpose} is limited to {limit:,}")
