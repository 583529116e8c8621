"""Types, units and sizes at the edge of what the library takes."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ddcrp import Prior, exact
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Euclidean, Graph, Precomputed, Time
from ddcrp.likelihoods import (
    Bernoulli,
    DiagonalGaussian,
    Gaussian,
    GaussianKnownVariance,
    Multinomial,
    Poisson,
)

CRP = Prior.crp(4, 1)


def evidence(likelihood, x):
    return exact(CRP, likelihood, x).log_evidence


@pytest.mark.parametrize("n", [20, 400])
@pytest.mark.parametrize("steps", [1, 3])
def test_rounding_does_not_decide_who_is_at_the_edge_of_a_window(n, steps):
    expected = Prior(Time(range(n)), Window(steps), 1).weights()
    hours = pd.date_range("2020", periods=n, freq="h")
    for times, width in ((np.arange(n) / 10, steps / 10), (hours, steps / 24)):
        assert np.array_equal(Prior(Time(times), Window(width), 1).weights(), expected)


@pytest.mark.parametrize(
    ("times", "gap"),
    [
        (np.array(["1700-01-01", "2100-01-01"], "M8[ns]"), 146_097),
        ([Decimal("1.5"), Decimal(2)], 0.5),
        (np.array([-(2**62), 2**62]), 2.0**63),
    ],
)
def test_gaps_in_time_do_not_overflow(times, gap):
    assert Time(times).matrix()[1, 0] == gap


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_straight_lines_in_extreme_units(unit):
    points = Euclidean(unit * np.array([[0, 0], [3, 4], [30, 40]]))
    assert points.matrix()[0] / unit == pytest.approx([0, 5, 50])
    assert points.search(6 * unit).columns.tolist() == [1, 0]


@pytest.mark.parametrize("edges", [{(0, 1), (1, 2)}, zip([0, 1], [1, 2], strict=True)])
def test_edges_may_be_a_set_or_an_iterator(edges):
    assert Graph(edges, 3).matrix()[0].tolist() == [0, 1, 2]


def test_small_integer_parameters_do_not_wrap_round():
    assert Exponential(np.uint8(2))([2]) == pytest.approx([np.exp(-1)])
    x = np.eye(4)
    assert evidence(Multinomial(np.int8(100)), x) == evidence(Multinomial(100), x)
    assert evidence(Bernoulli(np.uint8(200), np.uint8(200)), x) == evidence(Bernoulli(200, 200), x)


def test_a_vanishing_scale_links_only_equal_times():
    assert Prior(Time([1, 1, 1]), Exponential(1e-320), 1).weights().sum() == 3
    assert Prior(Time([1, 1, 2]), Exponential(1e-320), 1).weights().sum() == 1


@pytest.mark.parametrize("likelihood", [Gaussian(), DiagonalGaussian()])
def test_rounding_error_is_not_clustered(likelihood):
    assert evidence(likelihood, [0.1 + 0.2, 0.1 + 0.2, 0.3, 0.3]) == pytest.approx(
        evidence(likelihood, [0.3] * 4)
    )


def test_pandas_missing_marks_in_a_list():
    assert evidence(Gaussian(), [1, pd.NA, None, 4]) == evidence(Gaussian(), [1, np.nan, np.nan, 4])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Time([[1, 2], [3]]), ValueError, "t must hold one time"),
        (lambda: Exponential(np.timedelta64(2, "ns")), TypeError, "scale must be a number"),
        (lambda: Precomputed([[0, -1], [1e9, 0]]), ValueError, "matrix must be zero or more"),
        (lambda: Prior.from_weights(sparse.eye_array(2) * 1j, 1), TypeError, "weights must be real"),
        (lambda: Prior.crp(10**11, 1), ValueError, "n is limited"),
        (lambda: CRP.partition_log_prob(["a", None, "b", "b"]), ValueError, "labels must be .* row 1"),
        (lambda: evidence(GaussianKnownVariance(1e-9), [0, 1, 2, 3]), ValueError, "data span millions"),
        (lambda: evidence(Poisson(), [10**15] * 4), ValueError, "data have counts that add up"),
    ],
)
def test_what_would_go_wrong_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call()
