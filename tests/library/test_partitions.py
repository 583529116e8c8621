import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ddcrp import partitions
from tests.reference import links

seeded = settings(derandomize=True, deadline=None, max_examples=60)
link_vectors = st.integers(1, 9).flatmap(
    lambda n: arrays(np.int64, (2, 3, n), elements=st.integers(0, n - 1))
)


def rows(array):
    return list(map(tuple, array.reshape(-1, array.shape[-1]).tolist()))


def returns_to_itself(vector, customer):
    visited = [vector[customer]]
    while len(visited) < len(vector):
        visited.append(vector[visited[-1]])
    return customer in visited


@seeded
@given(link_vectors)
def test_tables_and_cycles_equal_brute_force(vectors):
    assert partitions.tables(vectors).shape == vectors.shape
    assert rows(partitions.tables(vectors)) == [links.tables(vector) for vector in rows(vectors)]
    expected = [tuple(returns_to_itself(vector, i) for i in range(len(vector))) for vector in rows(vectors)]
    assert rows(partitions.on_cycle(vectors)) == expected


@seeded
@given(link_vectors)
def test_canonical_numbers_any_names_by_first_appearance(labels):
    expected = [links.renumber(row) for row in rows(labels)]
    assert rows(partitions.canonical(-labels)) == rows(partitions.canonical(labels.astype(str))) == expected


def test_many_vectors_are_each_numbered_from_zero():
    vectors = np.random.default_rng(0).integers(0, 7, (30_000, 7))
    assert rows(partitions.tables(vectors)[::97]) == [links.tables(vector) for vector in rows(vectors[::97])]


@pytest.mark.parametrize("function", [partitions.tables, partitions.on_cycle])
@pytest.mark.parametrize("vector", [[0, 2], [-1, 0], [0, 0.5], [0, np.nan], [], 0])
def test_links_to_nobody_are_refused(function, vector):
    with pytest.raises(ValueError, match="links"):
        function(vector)
