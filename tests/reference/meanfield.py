"""The variational method as its paper writes it: with the reachability matrix ``R = (I − Q)⁻¹``.

``R[m, i]`` is the probability that the links lead from m to i. Customers are in sequential order, and
``log_weights`` and ``q`` are (N, N) lower triangles with self-links on the diagonal. A family is its
(N, S) ``statistics`` and two functions of (K, S) statistics: ``log_marginal`` and ``expected_natural``.
"""

import numpy as np
from scipy.special import log_softmax, rel_entr, softmax


def reachability(q):
    return np.linalg.inv(np.eye(len(q)) - np.tril(q, -1))


def table_statistics(q, statistics):
    return (reachability(q) * q.diagonal()).T @ statistics


def iterate(q, log_weights, statistics, expected_natural):
    """Update every table's parameters and then each link in turn, with a fresh inverse for each."""
    q = q.copy()
    fit = statistics @ expected_natural(table_statistics(q, statistics)).T
    for i in range(len(q)):
        reach = reachability(q)
        at_table = reach[:, i] @ fit
        scores = (reach * q.diagonal()) @ at_table
        scores[i] = at_table[i]
        q[i] = softmax(log_weights[i] + scores)
    return q


def elbo(q, log_weights, statistics, log_marginal):
    """The ELBO, without the terms that belong to one row alone."""
    divergence = rel_entr(q, np.ones_like(q)).sum() - q[q > 0] @ log_softmax(log_weights, axis=1)[q > 0]
    return log_marginal(table_statistics(q, statistics)).sum() - divergence
