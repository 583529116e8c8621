import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import ddcrp
from explorer.pictures.colours import table_colours
from explorer.pictures.restaurant import restaurant


@settings(derandomize=True)
@given(st.lists(st.lists(st.integers(0, 11), min_size=12, max_size=12), min_size=1, max_size=5))
def test_customers_share_a_colour_exactly_when_they_share_a_table(frames):
    for labels, colours in zip(np.array(frames), table_colours(frames), strict=True):
        assert np.array_equal(labels[:, None] == labels, colours[:, None] == colours)


def test_the_larger_part_keeps_its_colour_through_a_split_and_a_merge():
    whole, split, merged = table_colours([[0, 0, 0, 0, 1], [0, 1, 1, 1, 2], [0, 1, 1, 1, 1]])
    assert split[1:].tolist() == whole[1:].tolist()
    assert split[0] not in whole
    assert merged.tolist() == [split[0], *[whole[0]] * 4]


def test_a_new_table_leaves_the_colours_of_later_ones_alone():
    assert table_colours([0, 0, 0, 1])[3] == table_colours([0, 1, 0, 2])[3]


@pytest.mark.parametrize(("n", "alpha"), [(2, 1), (12, 1), (13, 0.01), (40, 100), (600, 3)])
def test_everyone_has_a_seat_of_their_own_at_their_table_inside_the_picture(n, alpha):
    colours = table_colours(ddcrp.Prior.crp(n, alpha).sample(3, seed=1).labels)
    picture = restaurant(colours)
    tops, counts, guests = picture.layers
    for frame, (x, y) in enumerate(zip(guests.x, guests.y, strict=True)):
        assert pdist(np.column_stack([x, y])).min() >= 2
        assert np.abs(x).max() + 1 <= picture.x[1]
        assert np.abs(y).max() + 1 <= picture.y[1]
        assert counts.value[frame].sum() == n
        lone = counts.value[frame][colours[frame]] == 1
        assert np.allclose(x[lone], tops.x[colours[frame]][lone])
