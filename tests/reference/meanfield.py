"""Coordinate ascent on independent links, with every expectation a sum over all link vectors.

``q`` and ``link_prior`` are (N, N) probabilities of links that can form no cycle but a self-link. A family is
its (N, S) ``statistics`` and two functions of (K, S) statistics: ``log_marginal`` and ``expected_natural``.
"""

import itertools

import numpy as np
from scipy.special import rel_entr


def _starter(links, customer):
    while links[customer] != customer:
        customer = links[customer]
    return customer


def seating(q):
    """(N, N) the probability that each customer's links end at each customer."""
    customers = range(len(q))
    seats = np.zeros(q.shape)
    for links in itertools.product(*map(np.flatnonzero, q)):
        seats[customers, [_starter(links, i) for i in customers]] += q[customers, links].prod()
    return seats


def iterate(q, link_prior, order, statistics, expected_natural):
    """Update the tables' parameters, and then each ``q(c_i = j) ∝ exp E[log p(x, c) | c_i = j]``."""
    q = q.copy()
    fit = statistics @ expected_natural(seating(q).T @ statistics).T
    for i in order:
        logs = np.full(len(q), -np.inf)
        for j in np.flatnonzero(link_prior[i]):
            q[i] = np.eye(len(q))[j]
            logs[j] = np.log(link_prior[i, j]) + np.sum(seating(q) * fit)
        q[i] = np.exp(logs - np.logaddexp.reduce(logs))
    return q


def elbo(q, link_prior, statistics, log_marginal):
    """The ELBO, without the terms that belong to one row alone."""
    return log_marginal(seating(q).T @ statistics).sum() - rel_entr(q, link_prior).sum()
