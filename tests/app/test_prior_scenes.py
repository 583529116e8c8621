"""Scenes 2, 3, 4 and 10 at the ends of their controls."""

import itertools

import numpy as np
import pytest

from explorer.scenes import decay, space, weights, words
from explorer.session.visit import Visit
from explorer.view.panels import Picture
from explorer.view.wording import number
from tests.app.test_pages import check_script
from tests.reference import links as brute

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def show(scene, **wanted):
    settings = scene.Settings(**wanted)
    assert not settings.refused
    return scene.view(settings, Visit(patient=True))


def pictures(panel):
    return [panel] if isinstance(panel, Picture) else [p for inner in panel.panels for p in pictures(inner)]


def layer(view, picture, name):
    return next(m for p in pictures(view.panels) if p.id == picture for m in p.layers if m.id == name)


def readout(view, label):
    value = next(readout.value for readout in view.readouts if readout.label == label)
    return value if isinstance(value, str) else value[-1]


def corners(scene, **ends):
    for values in itertools.product(*ends.values()):
        wanted = dict(zip(ends, values, strict=True))
        yield pytest.param(scene, wanted, id=f"{scene.__name__.rpartition('.')[2]}-{values}")


@pytest.mark.parametrize(
    ("scene", "wanted"),
    [
        *corners(weights, preset=weights.PRESETS, alpha=(0.01, 100), n=(1, 8)),
        *corners(decay, decay=decay.FAMILIES, a=(0.1, 1000), alpha=(0.01, 100), n=(1, 61)),
        *corners(decay, a=(0.1, 1000), n=(2000,), who=(0, 1999)),
        *corners(space, both=(False, True), scale=(0.1, 1000), alpha=(1e-6, 100), n=(1, 8, 300)),
        *corners(words, decay=("window", "logistic"), a=(1, 3000), word=(1, 2619)),
        *corners(words, best=(False,), alpha=(1, 100_000), shuffled=(False, True)),
    ],
)
def test_the_ends_of_the_controls_keep_every_dot_and_bar_in_view(scene, wanted):
    view = show(scene, **wanted)
    for picture in pictures(view.panels):
        for axis, (low, high) in (("x", sorted(picture.x)), ("y", sorted(picture.y))):
            assert -np.inf < low < high < np.inf
            for marks in picture.layers:
                for name in {axis, f"{axis}1"} & vars(marks).keys():
                    at, opacity = np.broadcast_arrays(getattr(marks, name), marks.opacity)
                    at = at[opacity > 0]
                    assert not ((at < low - 1e-9) | (at > high + 1e-9)).any(), (picture.id, marks.id, name)
    said = str([view.caption, view.equation.slots, [readout.value for readout in view.readouts]])
    assert "nan" not in said
    assert "inf" not in said


def test_with_no_weights_everyone_sits_alone():
    view = show(weights, preset="zero", alpha=0.01)
    assert view.results()["link"].tolist() == list(range(7))
    assert view.caption[-1] == "With no weight on anyone else, G must link to itself, whatever α is."


def test_a_window_that_reaches_nobody_seats_everyone_alone():
    view = show(decay, decay="window", a=1, alpha=0.01)
    assert (readout(view, "Tables"), readout(view, "Exact mean")) == ("12", "12.000")
    assert view.caption.startswith("The window reaches nobody")


@pytest.mark.parametrize(("scene", "picture"), [(weights, "graph"), (decay, "graph"), (space, "plane")])
def test_raising_alpha_only_turns_links_into_self_links(scene, picture):
    low, high = (layer(show(scene, alpha=alpha), picture, "links").target for alpha in (0.05, 2))
    assert (low != high).any()
    assert ((high == low) | (high == np.arange(low.shape[-1]))).all()


def test_wide_bins_hold_all_the_draws_and_all_the_law():
    view = show(decay, n=1000, alpha=1, a=5)
    bars, exact = layer(view, "count", "draws"), layer(view, "count", "exact")
    assert np.diff(exact.x).min() > 1
    assert (bars.y1[-1].sum(), exact.y.sum()) == pytest.approx((1, 1), abs=2e-4)
    assert exact.x @ exact.y == pytest.approx(183.296, abs=0.1)


def test_the_curves_over_alpha_match_brute_force():
    view, points = show(space, n=4), np.array(space.CLUMPS[:4]) @ [1, 1j]
    both = np.exp(-np.abs(points[:, None] - points) / 0.8)
    for name, matrix in (("Both ways", both), ("One way", np.tril(both))):
        laws = [brute.partition_law(matrix, alpha) for alpha in space.ALPHAS]
        means = [sum((max(labels) + 1) * p for labels, p in law.items()) for law in laws]
        assert np.exp(layer(view, "means", name).y) == pytest.approx(means)


@pytest.mark.parametrize(
    "link",
    [
        "scene=weights&preset=cliques&n=5&edits=24~2.5_1~4",
        "scene=decay&decay=logistic&n=70&moved=3~50.5",
        "scene=space&both=0&n=20&moved=1~5~5",
        "scene=words&shuffled=1&best=0",
    ],
)
def test_scripts_include_what_was_changed(link):
    check_script(link)


def test_amounts_keep_their_whole_digits():
    assert [number(value) for value in (0, 0.125, 29.44, 10943.4)] == ["0", "0.125", "29.4", "10,943"]
