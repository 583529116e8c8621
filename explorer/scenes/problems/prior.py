"""Problems on links, weights, decays and cycles."""

import numpy as np
from numpy.random import Generator

import ddcrp
from ddcrp.decays import Window
from ddcrp.partitions import tables
from explorer.scenes.problems.problem import (
    NAMES,
    Problem,
    arrows,
    described,
    joined,
    listed,
    pick,
    some_alpha,
    some_timed_prior,
)
from explorer.scenes.problems.sketch import Sketch, in_time
from explorer.scenes.shared.timed_prior import TimedPrior
from explorer.view.chances import chance, partition_name
from explorer.view.theme import ACCENT, MUTED


def moved_arrow(rng: Generator) -> Problem:
    links = ddcrp.Prior.crp(8, 2.0).sample(1, seed=rng).links[0].tolist()
    who = 2 + int(np.bincount(links, minlength=8)[2:].argmax())  # Someone with followers, if anyone has.
    moved = links.copy()
    moved[who] = pick(rng, [j for j in range(who + 1) if j != links[who]])
    labels = tables(moved)
    name = NAMES[who]
    return Problem(
        "Links make tables",
        f"The links are {arrows(links)}. Then {name} links to {NAMES[moved[who]]} instead. "
        f"How many now sit at {name}'s table, counting {name}?",
        float((labels == labels[who]).sum()),
        f"Everyone whose links lead to {name} stays with {name}. "
        f"The tables are now ({partition_name(labels, NAMES)}).",
        f"np.bincount(ddcrp.partitions.tables({moved}))[{labels[who]}]",
        Sketch(range(len(links)), links=dict.fromkeys(enumerate(links), "")),
    )


def crp_table(rng: Generator) -> Problem:
    sizes = rng.choice(np.arange(1, 8), 3, replace=False).tolist()
    alpha = some_alpha(rng)
    size = pick(rng, sizes)
    n = sum(sizes)
    return Problem(
        "The CRP as links",
        f"Under the CRP with α = {alpha:g}, three tables seat {listed(sizes)} customers. "
        f"One more draws a link. What is the probability that it joins the table of {size}?",
        ddcrp.Prior.crp(n + 1, alpha).link_probabilities(n)[:size].sum(),
        f"Each earlier customer has weight 1, so the table's links add up to {size} / ({alpha:g} + {n}).",
        f"ddcrp.Prior.crp({n + 1}, {alpha}).link_probabilities({n})[:{size}].sum()",
        Sketch([*range(n), n + 1], [*np.repeat(range(3), sizes), MUTED], names=[""] * n + ["?"]),
    )


def any_weights(rng: Generator) -> Problem:
    ba, ca, cb = rng.integers(1, 6, 3).tolist()
    alpha = some_alpha(rng)
    weights = [[0, 0, 0], [ba, 0, 0], [ca, cb, 0]]
    labels = pick(rng, [[0, 0, 0], [0, 1, 0], [0, 1, 1]])
    prior = ddcrp.Prior.from_weights(weights, alpha)
    return Problem(
        "Any weights",
        f"B gives A weight {ba}. C gives A weight {ca} and B weight {cb}. With α = {alpha:g}, what is the "
        f"probability of the partition ({partition_name(labels, NAMES)})?",
        np.exp(prior.partition_log_prob(labels)),
        f"A table's first customer links to itself, and the others to any earlier tablemate: "
        f"{joined(ddcrp.laws.seating_links(prior, labels).sum(axis=1), '×')}.",
        f"ddcrp.exact(ddcrp.Prior.from_weights({weights}, {alpha})).probability({labels})",
        Sketch(range(3), labels, {(1, 0): str(ba), (2, 0): str(ca), (2, 1): str(cb)}),
    )


def table_count(rng: Generator) -> Problem:
    timed = some_timed_prior(rng, 4)
    return Problem(
        "Decay and α",
        f"{described(timed)} What is the expected number of tables?",
        ddcrp.laws.expected_tables(timed.prior),
        "Each self-link opens a table, so add their probabilities: "
        f"{joined(timed.prior.link_probabilities().diagonal(), '+')}.",
        f"ddcrp.laws.expected_tables({timed.code})",
        in_time(timed.times),
    )


def reach(rng: Generator) -> Problem:
    timed = some_timed_prior(rng, int(rng.integers(4, 6)), Window(2.5))
    last = len(timed.times) - 1
    together = ddcrp.laws.coclustering(timed.prior)
    name = NAMES[last]
    links = timed.prior.link_probabilities(last)
    routes = [
        f"{chance(links[j])} × {chance(together[0, j])} through {NAMES[j]}" for j in range(last) if links[j]
    ]
    return Problem(
        "A table outreaches a window",
        f"{described(timed)} What is the probability that A and {name} share a table?",
        together[0, last],
        f"{name} must link to someone who sits with A: {' plus '.join(routes)}.",
        f"ddcrp.laws.coclustering({timed.code})[0, {last}]",
        in_time(timed.times, [ACCENT, *[MUTED] * (last - 1), ACCENT]),
    )


def cycles(rng: Generator) -> Problem:
    timed = TimedPrior((1, 2, 3), Window(pick(rng, [1.5, 2.5])), some_alpha(rng), sequential=False)
    labels = pick(rng, [[0, 0, 1], [0, 1, 1]])
    i, j, alone = (0, 1, 2) if labels[1] == 0 else (1, 2, 0)
    p = timed.prior.link_probabilities()
    ways = [p[i, i] * p[j, i], p[i, j] * p[j, j], p[i, j] * p[j, i]]
    return Problem(
        "Cycles",
        f"{described(timed)} Links may go both ways. What is the probability of the partition "
        f"({partition_name(labels, NAMES)})?",
        np.exp(timed.prior.partition_log_prob(labels)),
        f"The pair's table closes with {NAMES[i]}'s self-link, {NAMES[j]}'s, or a cycle, and {NAMES[alone]} "
        f"links to itself: ({joined(ways, '+')}) × {chance(p[alone, alone])}.",
        f"ddcrp.exact({timed.code}).probability({labels})",
        in_time(timed.times, labels),
    )
