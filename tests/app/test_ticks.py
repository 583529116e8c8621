import numpy as np
import pytest

from explorer.pictures.ticks import log_ticks, round_step, round_ticks

ROUND = [float(f"{digit}e{power}") for power in range(-9, 10) for digit in (1, 2, 5)]


def test_a_step_is_the_smallest_round_number_that_is_large_enough():
    for least in [*ROUND, *10 ** np.random.default_rng(0).uniform(-8, 8, 200)]:
        assert round_step(least) == min(step for step in ROUND if step >= least)


def test_ticks_stay_inside_their_range_and_zero_has_no_sign():
    assert [f"{tick:g}" for tick in round_ticks(-0.1, 0.65, 0.15)] == ["0", "0.2", "0.4", "0.6"]


@pytest.mark.parametrize(
    ("low", "high", "ticks"), [(0.9, 200, [1, 10, 100]), (1.5, 6, [2, 5]), (1.1, 1.2, [])]
)
def test_log_ticks_are_as_round_as_the_range_allows(low, high, ticks):
    assert log_ticks(np.log10(low), np.log10(high)).tolist() == ticks
