"""Scenes 5 and 6 without a browser: their numbers against brute force, and the ends of their controls."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

from explorer.scenes import exchangeability, missing
from explorer.session.exports import panels_of
from explorer.session.visit import Visit
from explorer.view.chances import chance, gap, log_chance
from tests.reference import links as brute

DECAYS = {"exponential": lambda a: lambda d: math.exp(-d / a), "window": lambda a: lambda d: float(d < a)}
ENDS = [
    {"decay": decay, "scale": scale, "alpha": alpha}
    for decay, scale, alpha in itertools.product(DECAYS, [0.05, 1.5, 200], [0.01, 100])
]
SHAPES = [
    (exchangeability, {"tab": "trade", "partition": 0}),
    (exchangeability, {"tab": "trade", "partition": 14, "shuffle": 999_999}),
    (exchangeability, {"tab": "size", "n": 1, "shuffle": 1}),
    (exchangeability, {"tab": "size", "n": 7}),
    (exchangeability, {"tab": "many", "crowd": 1}),
    (exchangeability, {"tab": "many", "crowd": 300, "pattern": "apart"}),
    (exchangeability, {"tab": "rename", "shuffle": 2}),
    (missing, {"n": 3, "who": 0, "times": [2, 2, 2]}),
    (missing, {"n": 5, "who": 4, "times": [5.5, 1, 3, 2, 0.5]}),
]


def show(scene, **wanted):
    settings = scene.Settings(**wanted)
    assert not settings.refused
    return scene.view(settings, Visit(patient=True))


def law(times, decay=lambda d: math.exp(-d), alpha=1):
    return brute.partition_law(brute.time_weights(times, decay), alpha)


def layer(view, panel, name):
    (picture,) = [p for p in panels_of(view.panels) if p.id == panel]
    return next(layer for layer in picture.layers if layer.id == name)


def column(table, name):
    labels = table.filter(like="table_of").to_numpy().tolist()
    return dict(zip(map(tuple, labels), table[name], strict=True))


@pytest.mark.parametrize(("scene", "shape"), SHAPES)
def test_the_ends_of_the_controls_keep_every_mark_in_its_picture(scene, shape):
    for end in ENDS:
        view = show(scene, **shape, **end)
        for picture in panels_of(view.panels):
            for marks, (axis, (low, high)) in itertools.product(
                picture.layers, [("x", picture.x), ("y", picture.y)]
            ):
                slack = 0.04 * (high - low)
                assert slack > 0
                for name in {axis, f"{axis}0", f"{axis}1"} & vars(marks).keys():
                    values = np.asarray(getattr(marks, name))
                    assert ((low - slack <= values) & (values <= high + slack)).all(), (end, marks.id, name)
        words = str([view.caption, view.readouts, view.equation.slots])
        assert "nan" not in words
        assert "inf" not in words
        assert len(view.caption) == view.timeline.frames


@pytest.mark.parametrize(("scene", "shape"), SHAPES)
def test_the_script_gives_the_results(scene, shape):
    view, names = show(scene, **shape, decay="window", scale=2.5, alpha=0.7), {}
    exec(view.script(), names)
    pd.testing.assert_frame_equal(names["results"], view.results())


@pytest.mark.parametrize("decay", DECAYS)
def test_a_rotation_gives_the_law_of_the_times_on_screen(decay):
    times, f = [2, 3, 4, 1], DECAYS[decay](2.5)
    view = show(exchangeability, times=times, decay=decay, scale=2.5, alpha=0.7, partition=1)
    after = law(times, f, 0.7)
    assert layer(view, "ddcrp", "customers").x[-1].tolist() == times
    assert brute.total_variation(column(view.results(), "ddcrp_after"), after) < 1e-12
    assert (
        brute.total_variation(column(view.results(), "crp_after"), law([1, 2, 3, 4], lambda d: 1, 0.7))
        < 1e-12
    )
    factors = [float(text) for text in layer(view, "ddcrp", "factors").text[-1]]
    assert math.prod(factors) == pytest.approx(after[0, 0, 0, 1], rel=0.02)


def test_each_bar_stands_over_its_own_partition():
    view, after = show(exchangeability, times=[3, 1, 4, 2]), law([3, 1, 4, 2])
    heights = layer(view, "bars", "ddcrp").y1[-1]
    tags = layer(view, "bars", "tables")
    for place, height in enumerate(heights / heights.sum()):
        tables = np.array(tags.text[-1])[np.rint((tags.x0 + tags.x1) / 2) == place]
        labels = brute.renumber([next(t for t in tables if name in t) for name in "ABCD"])
        assert height == pytest.approx(after[labels])


def test_the_search_finds_the_worst_of_every_permutation_and_then_holds_still():
    before = law(range(5))
    worst = max(brute.total_variation(before, law(times)) for times in itertools.permutations(range(5)))
    found = exchangeability.Settings(tab="size", n=5, searched=[1, 1])
    assert brute.total_variation(before, law(found.times)) == pytest.approx(worst)
    later = exchangeability.Settings(tab="size", n=5, searched=[1, 1], scale=30)
    assert later.times == found.times
    assert found.at_worst
    assert not later.at_worst


def test_a_shuffle_always_moves_someone():
    assert {exchangeability.Settings(tab="size", n=2, shuffle=k).times for k in range(20)} == {(2, 1)}


def test_many_orders_match_brute_force():
    seating = [0, 1, 0, 2, 1]
    view = show(exchangeability, tab="many", crowd=5, seating=seating)
    expected = [law(times)[tuple(seating)] for times in layer(view, "queue", "customers").x]
    assert np.exp(view.results().ddcrp_log_prob).tolist() == pytest.approx(expected)
    assert np.ptp(view.results().crp_log_prob) < 1e-12


def test_no_renaming_changes_the_law():
    for times in itertools.permutations([1, 2, 3, 4]):
        table = show(exchangeability, tab="rename", times=times).results()
        assert brute.total_variation(column(table, "ddcrp_after"), law([1, 2, 3, 4])) < 1e-12


@pytest.mark.parametrize(
    "wanted", [{"times": [1, 1, 2, 3]}, {"times": [1.5, 2, 3, 4]}, {"seating": [0.5] * 12}]
)
def test_a_damaged_link_is_refused(wanted):
    assert exchangeability.Settings(**wanted).refused.keys() == wanted.keys()


def test_the_missing_customer_matches_brute_force_when_times_are_out_of_order():
    times = [3, 1, 4.4, 2.5]
    view = show(missing, n=4, who=3, times=times, decay="exponential", scale=1)
    unseen = {}
    for labels, p in law(times).items():
        unseen[labels[:3]] = unseen.get(labels[:3], 0) + p
    assert brute.total_variation(column(view.results(), "ddcrp_unseen"), unseen) < 1e-12
    assert brute.total_variation(column(view.results(), "ddcrp_removed"), law(times[:3])) < 1e-12
    there, gone = brute.coclustering(law(times))[0, 1], brute.coclustering(law(times[:3]))[0, 1]
    assert view.readouts[1].label == "ddCRP: B with A"
    assert view.readouts[1].value[-1] == f"{there:.3g} → {gone:.3g}"


def test_small_probabilities_are_written_in_full():
    assert [*map(chance, [0, 1, 0.0057356, 9.08e-5, 9.9996e-7])] == [
        "0",
        "1",
        "0.00574",
        "9.08×10⁻⁵",
        "1×10⁻⁶",
    ]
    assert log_chance(math.log(2.5) - 2000 * math.log(10)) == "2.5×10⁻²⁰⁰⁰"
    assert [gap(1e-16), gap(-1e-16), gap(1e-9)] == ["0", "0", "1×10⁻⁹"]
