"""Brute-force answers for the examples of the scenes on inference."""

from functools import partial

import numpy as np
from scipy.special import softmax

from tests.reference import links, marginals


def model(example):
    """The arguments of `links.posterior`."""
    if example.scale is None:
        weights = links.crp_weights(example.n)
    else:
        weights = links.time_weights(
            range(example.n), lambda d: np.exp(-d / example.scale), example.sequential
        )
    score = partial(marginals.known_variance, sd=1.0, prior_sd=example.spread)
    return weights, example.alpha, example.values, score


def conditional(example, state, who):
    """P(who's link | the other links, x), by scoring the whole state once for each candidate."""
    weights, alpha, x, score = model(example)
    options = [[*state[:who], j, *state[who + 1 :]] for j in range(example.n)]
    fits = softmax([links.log_likelihood(links.tables(option), x, score) for option in options])
    odds = links.link_probabilities(weights, alpha)[who] * fits
    return odds / odds.sum()
