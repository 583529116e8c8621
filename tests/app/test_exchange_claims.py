"""What scenes 5 and 6 say, over the range of their settings, against brute force."""

import functools
import itertools
import math
import re
from collections import defaultdict

import numpy as np
import pytest

from explorer.app import PAGES
from explorer.scenes import exchangeability, missing
from explorer.session.replies import Request, reply
from explorer.session.visit import Visit
from tests.app.claims import Claims, grid, near, readout, show, value
from tests.app.test_exchange_scenes import DECAYS, layer
from tests.reference import links as brute

NOTHING = 2e-13  # A total variation that the scenes may call 0.
PRIORS = [
    *grid(decay=["window"], scale=[0.05, 1.5, 2.5, 3.5], alpha=[0.01, 1, 100]),
    *grid(decay=["exponential"], scale=[0.05, 0.3, 1, 4, 200], alpha=[0.01, 1, 100]),
]


@functools.cache
def law(times, decay, scale, alpha):
    return brute.partition_law(brute.time_weights(times, DECAYS[decay](scale)), alpha)


def crp(n, alpha):
    return law(tuple(range(n)), "window", math.inf, alpha)


def orders(n):
    return list(itertools.permutations(range(1, n + 1)))


def change(times, prior):
    return brute.total_variation(law(tuple(sorted(times)), **prior), law(tuple(times), **prior))


def most_change(n, prior):
    return max(change(times, prior) for times in orders(n))


def labels_of(name):
    tables = name.split(", ")
    return brute.renumber(table for _, table in sorted((who, table) for table in tables for who in table))


def unchanged_forms(opening, times, prior):
    still = change(times, prior) < NOTHING
    return {
        opening + " With these settings, no permutation changes the ddCRP's law.": lambda: (
            most_change(len(times), prior) < NOTHING
        ),
        opening
        + " But another permutation changes the ddCRP's law, by a total variation of {}.": lambda most: (
            still and near(most, most_change(len(times), prior))
        ),
    }


def check_trade(claims, prior, times, partition):
    view = show(exchangeability, **prior, times=times, partition=partition)
    labels = labels_of(view.equation.slots["tables"])
    before, after = (law(at, **prior).get(labels, 0) for at in ((1, 2, 3, 4), times))
    ratio = max(before, after) / min(before, after) if before and after else math.nan

    def differs(_, size, way):
        sizes = {"slightly": 1 < ratio < 1.05, "far": ratio >= 1000}
        right = sizes[size] if size in sizes else near(size.removesuffix(" times"), ratio)
        return right and way == ("more" if after > before else "less")

    still = "The CRP's bars stay still. Under the ddCRP"
    forms = unchanged_forms("Neither law has changed.", times, prior) | {
        "Nobody has moved. Shuffle, or drag a customer onto another.": lambda: times == (1, 2, 3, 4),
        still + " ({}) is unchanged, but not every partition is.": lambda _: (
            math.isclose(before, after, rel_tol=1e-11) and change(times, prior) > NOTHING / 4
        ),
        still + ", ({}) is now possible.": lambda _: before == 0 < after,
        still + ", ({}) is now impossible.": lambda _: after == 0 < before,
        **{
            still + f", ({{}}) is now {{}} {way} likely.": functools.partial(differs, way=way)
            for way in ("more", "less")
        },
    }
    claims.check(view.caption[-1], forms, (prior, times, partition))
    assert near(readout(view, "Total variation")[-1], change(times, prior))
    movers = [who for who, time, own in zip("ABCD", times, range(1, 5), strict=True) if time != own]
    assert re.findall(r"\b[A-D]\b", view.caption[1]) == movers
    # The first caption's recipe: add up each customer's arrows, and multiply the sums.
    arrows = (layer(view, "ddcrp", "links").width[-1].reshape(4, 4) - 1) / 3.2
    assert arrows.sum(axis=1).prod() == pytest.approx(after, abs=1e-12)


@pytest.mark.slow
def test_trading_times():
    claims, partitions = Claims(), itertools.cycle(range(15))
    for prior, times in itertools.product(PRIORS, orders(4)):
        check_trade(claims, prior, times, next(partitions))
    assert not claims.unmet


def test_a_permutation_that_changes_nothing_does_not_prove_exchangeability():
    prior = {"decay": "window", "scale": 2.5, "alpha": 1}
    assert sum(change(times, prior) > NOTHING for times in orders(4)) == 20
    assert show(exchangeability, **prior).caption[-1] == (
        "Neither law has changed. But another permutation changes the ddCRP's law, "
        f"by a total variation of {most_change(4, prior):.3g}."
    )


def check_size(claims, prior, n, wanted):
    view = show(exchangeability, tab="size", n=n, **prior, **wanted)
    times = tuple(layer(view, "queue", "customers").x[-1].astype(int).tolist())
    before, moved = law(tuple(range(1, n + 1)), **prior), change(times, prior)
    from_crp = brute.total_variation(before, crp(n, prior["alpha"]))
    forms = unchanged_forms("No probability has moved.", times, prior) | {
        "One customer has nobody to trade with.": lambda: n == 1,
        "Everyone keeps their time.": lambda: list(times) == sorted(times),
        "No permutation changes this law.": lambda: most_change(n, prior) < NOTHING,
        "Self-links outweigh the rest, so nearly everyone sits alone. That looks the same in any order.": (
            lambda: before[tuple(range(n))] > 0.95 and most_change(n, prior) < 0.05
        ),
        "The weights are all equal, so this is exactly the CRP, which is exchangeable.": lambda: (
            from_crp < NOTHING and DECAYS[prior["decay"]](prior["scale"])(n - 1) == 1
        ),
        "The weights are nearly equal, so this is nearly the CRP, which is exchangeable.": lambda: (
            from_crp < 0.05 and 0.9 < DECAYS[prior["decay"]](prior["scale"])(n - 1) < 1
        ),
        "This permutation moves {}% of the probability to other partitions.": lambda p: near(p, 100 * moved),
        "No permutation moves more than this one: {}% of the probability to other partitions.": lambda p: (
            near(p, 100 * moved) and moved > most_change(n, prior) - NOTHING
        ),
    }
    claims.check(view.caption[-1], forms, (prior, n, wanted))
    if view.caption[1].startswith("Of all the permutations"):
        assert moved > most_change(n, prior) - NOTHING
    assert near(readout(view, "Distance from the CRP"), from_crp)


@pytest.mark.slow
def test_the_size_of_the_change():
    claims = Claims()
    for prior, n in itertools.product(PRIORS, [1, 2, 4, 5]):
        searched = [prior["scale"], prior["alpha"]]
        for wanted in (
            {},
            {"times": range(1, n + 1)},
            {"searched": searched},
            {"searched": searched, "searched_decay": "window"},
        ):
            check_size(claims, prior, n, wanted)
    assert not claims.unmet


def check_many(claims, prior, seating):
    view = show(exchangeability, tab="many", crowd=len(seating), seating=seating, **prior)
    queues = layer(view, "queue", "customers").x.tolist()
    first, *others = (law(tuple(times), **prior).get(brute.renumber(seating), 0) for times in queues)
    level = " The CRP has not moved."
    forms = {
        "Impossible under the ddCRP: someone cannot reach any earlier tablemate." + level: lambda: now == 0,
        "This order is as likely as the first, under both laws.": lambda: math.isclose(
            now, first, rel_tol=1e-6
        ),
        "Less likely under the ddCRP than in the first order." + level: lambda: now < first,
        "More likely under the ddCRP than in the first order." + level: lambda: now > first,
    }
    for said, now in zip(view.caption[1:], others, strict=True):
        claims.check(said, forms, (prior, seating, now))
    assert len(set(readout(view, "CRP"))) == 1


@pytest.mark.slow
def test_more_customers():
    claims = Claims()
    for prior, seating in itertools.product(PRIORS, [[0], [0, 0, 1, 1], [0, 1, 2, 0]]):
        check_many(claims, prior, seating)
    assert not claims.unmet


def test_renaming():
    for times in orders(4):
        view = show(exchangeability, tab="rename", times=times)
        at = dict(zip(times, "ABCD", strict=True))
        name = ", ".join("".join(sorted(at[time] for time in table)) for table in [(1, 2), (3, 4)])
        when = "still" if name == "AB, CD" else "now"
        said = f"The same people at the same tables are {when} called ({name}). No bar has moved."
        unmoved = "No tag has moved. Shuffle, or drag a name onto another customer."
        assert view.caption[-1] == (unmoved if times == (1, 2, 3, 4) else said)


@pytest.mark.parametrize("n", [3, 4, 6])
@pytest.mark.parametrize("way", ["searched", "dragged", "shuffled"])
def test_the_permutation_survives_in_the_link_whatever_else_changes(n, way):
    def after(link, *changes):
        answer = reply(PAGES, Request(link, changes=list(changes)), Visit(patient=True))
        return answer["link"], answer["view"]

    link, view = after(f"scene=exchangeability&tab=size&n={n}")
    chosen = {
        "searched": view.controls[1].sets,
        "dragged": {"times": [n, *range(1, n)]},
        "shuffled": {"shuffle": 5},
    }
    link, view = after(link, *chosen[way].items())
    times = layer(view, "queue", "customers").x[-1].tolist()
    tabs = [("tab", tab) for tab in ("trade", "many", "rename", "size")]
    for step in [("decay", "window"), ("alpha", 3), *tabs, ("decay", "exponential"), ("scale", 9)]:
        link, view = after(link, step)
        if "tab=size" in link:
            assert layer(view, "queue", "customers").x[-1].tolist() == times, step


def test_a_link_to_a_search_that_names_no_decay_searches_with_the_one_on_screen():
    found = exchangeability.Settings(decay="window", scale=2.5, searched=[2.5, 1])
    prior = {"decay": "window", "scale": 2.5, "alpha": 1}
    assert found.at_worst
    assert change(found.times, prior) == pytest.approx(most_change(4, prior))


def check_missing(claims, prior, times, who):
    view = show(missing, n=len(times), who=who, times=times, **prior)
    rest = [i for i in range(len(times)) if i != who]
    unseen = defaultdict(float)
    for labels, p in law(times, **prior).items():
        unseen[brute.renumber(labels[i] for i in rest)] += p
    removed = law(tuple(times[i] for i in rest), **prior)
    moved = brute.total_variation(unseen, removed)
    pair = tuple(rest.index("ABCDE".index(view.equation.slots[end])) for end in ("early", "late"))
    there, gone = brute.coclustering(unseen)[pair], brute.coclustering(removed)[pair]
    still = "The CRP's bars stay still."
    forms = {
        "Here nobody notices that {} is missing, under either law.": lambda _: moved < NOTHING,
        still + " Under the ddCRP, {} is now impossible: {} was the bridge.": lambda *_: gone == 0 < there,
        still + " The ddCRP's move, by a total variation of {}.": lambda written: near(written, moved),
    }
    claims.check(view.caption[-1], forms, (prior, times, who))
    plain, decayed = (shown.value[-1].split(" → ") for shown in view.readouts)
    assert [*map(near, [*plain, *decayed], [1 / (1 + prior["alpha"])] * 2 + [there, gone])] == [True] * 4
    direct, indirect = (value(view.equation.slots[part][0]) for part in ("direct", "indirect"))
    assert direct + indirect == pytest.approx(there, rel=0.006, abs=NOTHING)


@pytest.mark.slow
def test_the_missing_customer():
    claims = Claims()
    for prior, times in itertools.product(
        PRIORS, [(1, 2, 3), (2, 2, 2), (3, 1, 4.4, 2.5), (5.5, 1, 3, 2, 0.5)]
    ):
        for who in range(len(times)):
            check_missing(claims, prior, times, who)
    assert not claims.unmet


def test_the_answers_to_the_questions():
    usual, narrow = (change((1, 3, 2, 4), {"decay": "exponential", "scale": a, "alpha": 1}) for a in (1, 0.1))
    asked = exchangeability.question()
    assert "total variation" in asked.prompt
    assert (asked.options[asked.answer], narrow < usual) == ("Less", True)
    written = re.search(r"from (\S+) to (\S+):", asked.why).groups()
    assert [*map(near, written, [usual, narrow])] == [True, True]

    asked = missing.question()
    assert asked.options[asked.answer] == "No"
    for prior in PRIORS:
        with_last, without = (brute.coclustering(law(times, **prior))[0, 1] for times in [(1, 2, 3), (1, 2)])
        assert np.isclose(with_last, without, rtol=1e-12, atol=0)
