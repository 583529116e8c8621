import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.session import links
from explorer.view.settings import Choice, Edits, Integer, Number, Numbers, SceneSettings, Toggle


class Example(SceneSettings):
    preset = Choice("Preset", "small", {"small": "Small", "large": "Large"}, resets=["n"])
    n = Integer("Customers", lambda s: {"small": 4, "large": 40}[s.preset], 1, 50)
    who = Integer("Chosen", 0, 0, lambda s: s.n - 1)
    alpha = Number("α", 1.0, 1e-6, 1e20, log=True)
    both = Toggle("Both ways")
    times = Numbers("Times", [1, 2, 3], -5, 5, count=3)
    drawn = Numbers("Points", [0, 0], 0, 1, width=2, most=3)
    moved = Edits("Moved", -5, 5, width=2)


def restore(query, **changes):
    return links.read(query).settings(Example, changes, None)


coordinates = st.floats(-5, 5)


@settings(derandomize=True)
@given(
    alpha=st.floats(1e-6, 1e20),
    both=st.booleans(),
    times=st.tuples(coordinates, coordinates, coordinates),
    drawn=st.sampled_from([(), (0, 0), (0.5, 1, 0.25, 0)]),
    moved=st.lists(st.tuples(st.integers(0, 99), coordinates, coordinates), max_size=4),
)
def test_a_link_restores_every_value_exactly(**wanted):
    original = Example(preset="large", who=30, **wanted)
    restored = restore(links.write("example", original))
    assert (restored.values, restored.refused, original.refused) == (original.values, {}, {})


def test_a_link_names_only_what_differs_from_the_defaults():
    assert links.write("example", Example(preset="large", n=40)) == "v=2&scene=example&preset=large"


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("alpha=0", "alpha", "it must be from 1e-06 to 1e+20"),
        ("alpha=nan", "alpha", "it must be from 1e-06 to 1e+20"),
        ("alpha=two", "alpha", "it is not a number"),
        ("alpha=", "alpha", "it is not a number"),
        ("n=2.5", "n", "it must be a whole number"),
        ("who=4", "who", "it must be from 0 to 3"),
        ("preset=huge", "preset", "it must be one of small, large"),
        ("both=yes", "both", "it must be 0 or 1"),
        ("times=1_2", "times", "it has the wrong number of values"),
        ("drawn=1_1_1", "drawn", "it has the wrong number of values"),
        ("drawn=" + "_".join("1" * 8), "drawn", "it may have at most 3 items"),
        ("moved=1~2", "moved", "each item must be an index and its value"),
        ("moved=-1~2~2", "moved", "each item must be an index and its value"),
        (f"moved={'9' * 400}~2~2", "moved", "each item must be an index and its value"),
        ("colour=red", "colour", "this page has no such setting"),
        ("self=1", "self", "this page has no such setting"),
    ],
)
def test_a_bad_value_is_named_and_takes_its_default(text, name, why):
    restored = restore(text)
    assert restored.refused == {name: why}
    assert restored.values == Example().values


def test_choosing_a_preset_resets_what_it_names_and_nothing_else():
    changed = restore("n=7&alpha=3", preset="large")
    assert (changed.n, changed.alpha) == (40, 3)
    assert restore("n=7", preset="large", n=9).n == 9


def test_none_restores_a_default():
    assert restore("alpha=3", alpha=None).alpha == 1


def test_edits_change_a_copy_and_skip_items_that_are_gone():
    original = np.zeros((3, 2))
    edited = restore("moved=1~2~-3_7~1~1").moved.over(original)
    assert edited.tolist() == [[0, 0], [2, -3], [0, 0]]
    assert not original.any()
