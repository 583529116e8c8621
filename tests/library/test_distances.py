import datetime
import pickle

import numpy as np
import pandas as pd
import pytest

from ddcrp.distances import Euclidean, Graph, Haversine, Precomputed, Time

# Large enough for neighbours to be found by search, and on a grid, so that many gaps equal the reach.
N = 300
RNG = np.random.default_rng(0)
TIMES = RNG.integers(0, 200, N) * 0.1
POINTS = RNG.integers(0, 15, (N, 2)).astype(float)
NORTH, EAST = RNG.uniform(-90, 90, N), RNG.uniform(-180, 180, N)
EDGES = RNG.integers(0, N, (400, 2))
GIVEN = np.where(RNG.random((N, N)) < 0.3, np.inf, RNG.random((N, N))) * (1 + np.eye(N))
np.fill_diagonal(GIVEN, 0)


def gaps(sequential):
    keys = list(zip(TIMES, range(N), strict=True))
    return np.array([[np.inf if sequential and b > a else abs(a[0] - b[0]) for b in keys] for a in keys])


def great_circles():
    north, east = np.radians(NORTH), np.radians(EAST)
    across = np.outer(np.cos(north), np.cos(north)) * np.sin(np.subtract.outer(east, east) / 2) ** 2
    return 2 * 6371.0088 * np.arcsin(np.sqrt(np.sin(np.subtract.outer(north, north) / 2) ** 2 + across))


def hops(directed):
    matrix = np.full((N, N), np.inf)
    matrix[tuple(EDGES.T)] = 1
    matrix = matrix if directed else np.minimum(matrix, matrix.T)
    np.fill_diagonal(matrix, 0)
    for via in range(N):
        matrix = np.minimum(matrix, matrix[:, via, None] + matrix[via])
    return matrix


CASES = {
    "time": (Time(TIMES), lambda: gaps(True), 0.3),
    "time both ways": (Time(TIMES, sequential=False), lambda: gaps(False), 0.3),
    "plane": (Euclidean(POINTS), lambda: np.linalg.norm(POINTS[:, None] - POINTS, axis=2), 2),
    "globe": (Haversine(NORTH, EAST), great_circles, 1500),
    "graph": (Graph(EDGES, N), lambda: hops(False), 3),
    "directed graph": (Graph(EDGES, N, directed=True), lambda: hops(True), 2.5),
    "given": (Precomputed(GIVEN), lambda: GIVEN, 0.1),
}


@pytest.mark.parametrize(("distance", "plain", "near"), CASES.values(), ids=list(CASES))
def test_the_matrix_and_the_search_equal_plain_formulas(distance, plain, near):
    expected = plain()
    np.testing.assert_allclose(pickle.loads(pickle.dumps(distance)).matrix(), expected, rtol=1e-9)
    for reach in (1e-9, near, 1e9, np.inf):
        pairs, found = distance.pairs(reach), np.full((N, N), np.inf)
        found[pairs.rows(), pairs.columns] = pairs.values
        within = (expected < reach) & ~np.eye(N, dtype=bool)
        assert len(pairs.values) == within.sum()
        np.testing.assert_allclose(found, np.where(within, expected, np.inf), rtol=1e-9)
        assert (np.diff(pairs.values)[np.diff(pairs.rows()) == 0] >= 0).all()


DATES = ["2020-02-28T00:00", "2020-03-01T12:00", "2020-02-27T00:00"]


@pytest.mark.parametrize(
    "dates",
    [
        DATES,
        np.array(DATES, dtype="datetime64[m]"),
        pd.Series(pd.to_datetime(DATES)),
        pd.to_datetime(DATES).tz_localize("Asia/Tokyo"),
        pd.PeriodIndex(DATES, freq="h"),
        [datetime.datetime.fromisoformat(date) for date in DATES],
        pd.to_timedelta([24, 84, 0], unit="h"),
    ],
)
def test_dates_are_days_apart(dates):
    assert Time(dates).matrix()[1].tolist() == [2.5, 0, 3.5]


def test_the_globe_wraps_at_the_date_line():
    assert Haversine([0, 0], [179.5, -179.5]).matrix()[0, 1] == pytest.approx(111.195, abs=1e-3)


def test_a_distance_keeps_its_own_copy():
    values = np.array([[0.0, 1], [2, 0]])
    distances = Time(values[0], sequential=False), Euclidean(values[0]), Precomputed(values)
    values *= 10
    assert [distance.matrix()[0, 1] for distance in distances] == [1, 1, 1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Time([]), ValueError, "t is empty"),
        (lambda: Time([1, np.nan]), ValueError, "t must be finite, but row 1"),
        (lambda: Time(pd.to_datetime(["2020-01-01", None])), ValueError, "t must be finite, but row 1"),
        (lambda: Time(pd.Series([1, None], dtype="Int64")), ValueError, "t must be finite, but row 1"),
        (lambda: Time(["spring", "autumn"]), TypeError, "t must hold numbers or dates"),
        (lambda: Time([[1, 2]]), ValueError, "t must be 1-dimensional"),
        (lambda: Euclidean([[0, np.inf]]), ValueError, "points must be finite"),
        (lambda: Haversine([91], [0]), ValueError, "latitude must be from -90 to 90"),
        (lambda: Haversine([0, 1], [0]), ValueError, "longitude has 1 rows"),
        (lambda: Graph([(0, 3)], 3), ValueError, "edges must be row numbers from 0 to 2"),
        (lambda: Graph([(0, 1, 2)], 3), ValueError, "pairs"),
        (lambda: Precomputed([[0, 1]]), ValueError, "matrix must be a square"),
        (lambda: Precomputed([[0, -1], [1, 0]]), ValueError, "matrix must be zero or more"),
        (lambda: Precomputed([[0, np.nan], [1, 0]]), ValueError, "matrix must be"),
        (lambda: Euclidean(np.arange(20_000)).pairs(), ValueError, "Use a Window"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
