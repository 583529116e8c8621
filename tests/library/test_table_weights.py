import itertools

import numpy as np
import pytest

from ddcrp.table_weights import log_table_weights
from tests.reference import links


@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_each_set_weighs_as_much_as_its_connected_link_graphs(n):
    rng = np.random.default_rng(n)
    weights = rng.exponential(size=(n, n)) * (rng.random((n, n)) < 0.7)
    np.fill_diagonal(weights, 0.3)
    with np.errstate(divide="ignore"):
        found = np.exp(log_table_weights(np.log(weights)))
    for mask in range(1, 2**n):
        members = [i for i in range(n) if mask >> i & 1]
        inside, size = weights[np.ix_(members, members)], len(members)
        connected = [c for c in itertools.product(range(size), repeat=size) if max(links.tables(c)) == 0]
        assert found[mask] == pytest.approx(sum(inside[range(size), c].prod() for c in connected), rel=1e-12)


def test_ten_customers_with_equal_weights_count_the_connected_mappings():
    # Of the n**n mappings, the sum over k of (n − 1)! n**k / k! are connected.
    expected = sum(np.prod(np.arange(k + 1.0, 10)) * 10**k for k in range(10))
    assert np.exp(log_table_weights(np.zeros((10, 10)))[-1]) == pytest.approx(expected, rel=1e-12)


def test_weights_too_small_for_a_float_still_count():
    log_weights = np.array([[0, -1000], [-2000, 0.0]])
    assert log_table_weights(log_weights)[3] == pytest.approx(-1000)


def test_eleven_customers_are_refused():
    with pytest.raises(ValueError, match="at most 10"):
        log_table_weights(np.zeros((11, 11)))
