"""Brute-force answers for the problems of the scenes on inference."""

from functools import partial

import numpy as np
from scipy.special import softmax

from tests.reference import links, marginals


def model(problem):
    """The arguments of `links.posterior`."""
    if problem.scale is None:
        weights = links.crp_weights(problem.n)
    else:
        weights = links.time_weights(
            range(problem.n), lambda d: np.exp(-d / problem.scale), problem.sequential
        )
    score = partial(marginals.known_variance, sd=1.0, prior_sd=problem.spread)
    return weights, problem.alpha, problem.values, score


def conditional(problem, state, who):
    """P(who's link | the other links, x), by scoring the whole state once for each candidate."""
    weights, alpha, x, score = model(problem)
    options = [[*state[:who], j, *state[who + 1 :]] for j in range(problem.n)]
    fits = softmax([links.log_likelihood(links.tables(option), x, score) for option in options])
    odds = links.link_probabilities(weights, alpha)[who] * fits
    return odds / odds.sum()
