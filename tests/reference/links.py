"""Priors and posteriors by enumerating link vectors: up to 6 customers with cycles, 8 without.

A *law* is a dict from a tuple (of links, or of table numbers by first appearance) to its probability.
``weights[i, j]`` is customer i's affinity for j, and the diagonal is ignored.
"""

import functools
import itertools
import math
from collections import Counter, defaultdict

import numpy as np
from scipy.special import logsumexp


def crp_weights(n):
    """Weight 1 for every earlier customer."""
    return np.tri(n, k=-1)


def time_weights(times, decay, sequential=True):
    """``decay(gap)`` between rows; if sequential, only towards earlier times, with ties in row order."""
    times = list(times)
    weights = np.zeros((len(times), len(times)))
    for i, j in itertools.permutations(range(len(times)), 2):
        if not sequential or (times[j], j) < (times[i], i):
            weights[i, j] = decay(abs(times[i] - times[j]))
    return weights


def link_probabilities(weights, alpha):
    """(N, N) probabilities that i links to j."""
    weights = np.array(weights, dtype=float)
    np.fill_diagonal(weights, alpha)
    return weights / weights.sum(axis=1, keepdims=True)


def renumber(labels):
    """The same partition as a tuple, with tables numbered by first appearance."""
    numbers = {}
    return tuple(numbers.setdefault(label, len(numbers)) for label in labels)


def tables(links):
    """The partition that one link vector makes."""
    labels = list(range(len(links)))
    for customer, target in enumerate(links):
        old, new = labels[customer], labels[target]
        labels = [new if label == old else label for label in labels]
    return renumber(labels)


def link_law(weights, alpha):
    """The prior law of the link vector, without those that are impossible."""
    probabilities = link_probabilities(weights, alpha).tolist()
    choices = [[j for j, p in enumerate(row) if p > 0] for row in probabilities]
    return {
        links: math.prod(row[j] for row, j in zip(probabilities, links, strict=True))
        for links in itertools.product(*choices)
    }


def partitions_of(law):
    """The law of the partition, from a law of the link vector."""
    partitions = defaultdict(float)
    for links, probability in law.items():
        partitions[tables(links)] += probability
    return dict(partitions)


def partition_law(weights, alpha):
    """The prior law of the partition, without those that are impossible."""
    return partitions_of(link_law(weights, alpha))


def log_likelihood(labels, x, log_marginal):
    """log p(x | partition), where ``log_marginal(rows)`` scores the rows of one table."""
    x, labels = np.asarray(x, dtype=float), np.asarray(labels)
    return sum(log_marginal(x[labels == table]) for table in np.unique(labels))


def link_posterior(weights, alpha, x, log_marginal):
    """The posterior law of the link vector, and the log evidence."""
    x = np.asarray(x, dtype=float)

    @functools.cache
    def score_table(members):
        return log_marginal(x[list(members)])

    @functools.cache
    def score(labels):
        members = [tuple(i for i, label in enumerate(labels) if label == table) for table in set(labels)]
        return sum(map(score_table, members))

    prior = link_law(weights, alpha)
    log_joint = np.array([math.log(p) + score(tables(links)) for links, p in prior.items()])
    log_evidence = float(logsumexp(log_joint))
    return dict(zip(prior, np.exp(log_joint - log_evidence), strict=True)), log_evidence


def posterior(weights, alpha, x, log_marginal):
    """The posterior law of the partition, and the log evidence."""
    law, log_evidence = link_posterior(weights, alpha, x, log_marginal)
    return partitions_of(law), log_evidence


def frequencies(draws):
    """The empirical law of an array of labels or links, whose last axis is the customers."""
    draws = np.asarray(draws)
    rows = draws.reshape(-1, draws.shape[-1]).tolist()
    return {row: count / len(rows) for row, count in Counter(map(tuple, rows)).items()}


def total_variation(first, second):
    """Half the summed absolute differences between two laws."""
    return sum(abs(first.get(key, 0.0) - second.get(key, 0.0)) for key in first.keys() | second.keys()) / 2


def coclustering(law):
    """(N, N) probabilities of sharing a table, from a law of the partition."""
    return sum(p * np.equal.outer(labels, labels) for labels, p in law.items())
