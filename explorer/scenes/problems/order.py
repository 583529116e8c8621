"""Problems on what the ddCRP gives up: exchangeability and marginal invariance."""

import numpy as np
from numpy.random import Generator

import ddcrp
from ddcrp.decays import Exponential, Window
from explorer.scenes.problems.problem import NAMES, Problem, described, joined, pick, some_timed_prior
from explorer.scenes.problems.sketch import in_time
from explorer.view.chances import chance, partition_name
from explorer.view.theme import MUTED, WARM

# Swaps between tables, after which the tables hold other times than before.
SWAPS = [
    ([0, 0, 1, 1], 1, 2),
    ([0, 1, 0, 1], 1, 2),
    ([0, 0, 0, 1], 1, 3),
    ([0, 1, 1, 0], 2, 3),
    ([0, 0, 1, 2], 1, 3),
]


def swap(rng: Generator) -> Problem:
    timed = some_timed_prior(rng, 4, Exponential(pick(rng, [3, 4, 5])))
    labels, i, j = pick(rng, SWAPS)
    order = np.arange(4)
    order[[i, j]] = j, i
    after = timed.at(np.array(timed.times)[order]).prior
    before = np.exp(timed.prior.partition_log_prob(labels))
    return Problem(
        "Exchangeability",
        f"{described(timed)} The partition ({partition_name(labels, NAMES)}) has probability "
        f"{chance(before)}. What is it after {NAMES[i]} and {NAMES[j]} swap times?",
        np.exp(after.partition_log_prob(labels)),
        f"In their new order, the customers' factors are "
        f"{joined(ddcrp.laws.seating_links(after, labels).sum(axis=1)[order], '×')}.",
        f"ddcrp.exchangeability.permuted_law({timed.code}, {order.tolist()}).probability({labels})",
        in_time(timed.times, labels),
    )


def missing(rng: Generator) -> Problem:
    timed = some_timed_prior(rng, 3, pick(rng, [None, Window(2.5)]))
    unseen = ddcrp.laws.marginalised(timed.prior, 1)
    removed = ddcrp.laws.removed(timed.prior, 1)
    there = unseen.probabilities[0]
    gone = removed.probabilities[0]
    return Problem(
        "The missing customer",
        f"{described(timed)} By how much does the probability that A and C share a table "
        "fall if B never comes?",
        round(there - gone, 12),
        f"With B it is {chance(there)}, directly or through B. Without B it is {chance(gone)}.",
        f"ddcrp.laws.marginalised({timed.code}, 1).total_variation(ddcrp.laws.removed({timed.code}, 1))",
        in_time(timed.times, [MUTED, WARM, MUTED]),
    )
