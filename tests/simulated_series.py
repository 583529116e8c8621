"""Kinds of series whose right answer is known, for the tests and the benchmark of the default model."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from ddcrp import files, fitting


class Case(NamedTuple):
    frame: pd.DataFrame
    #: Each row's right table.
    truth: np.ndarray
    #: How many rows a change may be out by.
    slack: int = 3
    #: Rows that must be flagged.
    typos: tuple[int, ...] = ()


def _case(values, truth=None, times=None, **rest):
    frame = pd.DataFrame(values).rename(columns="v{}".format)
    frame.insert(0, "time", np.arange(len(frame)) if times is None else times)
    return Case(frame, np.zeros(len(frame), dtype=int) if truth is None else truth, **rest)


def _parts(n, *levels):
    return np.array(levels)[np.arange(n) * len(levels) // n]


def _late(n):
    return (np.arange(n) >= 0.6 * n).astype(int)


def _correlated(rng, n, correlation):
    return lfilter([1], [1, -correlation], rng.normal(size=n + 100))[100:]


def _counts(rng, mean, size):
    return rng.negative_binomial(size, size / (size + mean))


def _wave(n, period):
    return np.sin(2 * np.pi * np.arange(n) / period)


#: Each gives n values with no change, and the size of a step that can be told from their noise.
BACKGROUNDS = {
    "noise": lambda rng, n: (rng.normal(size=n), 3),
    "a line": lambda rng, n: (np.linspace(0, 20, n) + rng.normal(size=n), 5),
    "growth with added noise": lambda rng, n: (5 * np.exp(np.linspace(0, 3, n)) + rng.normal(size=n), 12),
    "a random walk": lambda rng, n: (rng.normal(size=n).cumsum(), 12),
    "a walk with drift": lambda rng, n: (rng.normal(0.5, 1, n).cumsum(), 12),
    "correlation 0.5": lambda rng, n: (_correlated(rng, n, 0.5), 6),
    "correlation 0.9": lambda rng, n: (_correlated(rng, n, 0.9), 12),
    "heavy tails": lambda rng, n: (rng.standard_t(3, n), 5),
    "very heavy tails": lambda rng, n: (rng.standard_t(1.5, n), 7),
    "a season": lambda rng, n: (3 * _wave(n, 12) + rng.normal(size=n), 4),
    "a long season": lambda rng, n: (4 * _wave(n, n / 4.3) + rng.normal(size=n), 5),
    "a week on a line": lambda rng, n: (
        np.linspace(0, 9, n) + 6 * (np.arange(n) % 7 > 4) + rng.normal(size=n),
        6,
    ),
}


def _unchanging(background):
    return lambda rng, n: _case(background(rng, n)[0])


def _stepping(background):
    def simulate(rng, n):
        values, step = background(rng, n)
        return _case(values + step * _late(n), _late(n))

    return simulate


def _growth(rng, n, step):
    return 100 * np.exp(np.linspace(0, 4, n) + step + rng.normal(0, 0.05, n))


def _sales(rng, n, factor=1):
    """Monthly, with 1% growth, a peak in December and 3% noise."""
    months = np.resize([0.8, 0.85, 0.95, 1, 1.05, 1, 1, 0.9, 1, 1.05, 1.2, 1.5], n)
    growth = np.geomspace(1, 1.01 ** min(n, 300), n)
    return (2000 * growth * months * factor * rng.lognormal(0, 0.03, n)).round()


def _typo(rng, n):
    values = 20 + 2 * _late(n) + rng.normal(0, 0.5, n)
    values[n // 4] = 2050
    return _case(values, _late(n), typos=(n // 4,))


def _one_column_of_six(rng, n):
    values = rng.normal(size=(n, 6))
    values[:, 2] += 4 * _late(n)
    return _case(values, _late(n))


def _missing(rng, n):
    values = np.linspace(0, 10, n) + 6 * _late(n) + rng.normal(size=n)
    return _case(np.where(rng.random(n) < 0.2, np.nan, values), _late(n))


def _uneven(rng, n):
    times = rng.exponential(size=n).cumsum()
    return _case(20 * times / n + 6 * _late(n) + rng.normal(size=n), _late(n), times)


KINDS = {
    **{name: _unchanging(background) for name, background in BACKGROUNDS.items()},
    "growth": lambda rng, n: _case(_growth(rng, n, 0)),
    "growing seasonal sales": lambda rng, n: _case(_sales(rng, n)),
    "skewed noise": lambda rng, n: _case(rng.exponential(size=n)),
    "uniform noise": lambda rng, n: _case(rng.random(n)),
    "a walk with heavy tails": lambda rng, n: _case(rng.standard_t(3, n).cumsum()),
    "ratings": lambda rng, n: _case(rng.integers(1, 6, n)),
    "mostly zeros": lambda rng, n: _case((rng.random(n) < 0.3) * rng.exponential(5, n).round(1)),
    "over-dispersed counts": lambda rng, n: _case(_counts(rng, np.full(n, 8), 1.5)),
    "growing counts": lambda rng, n: _case(_counts(rng, np.geomspace(2, 30, n), 5)),
    "seasonal counts": lambda rng, n: _case(rng.poisson(5 * np.exp(_wave(n, 12)))),
    "columns that move together": lambda rng, n: _case(rng.normal(size=(n, 1)) + rng.normal(0, 0.2, (n, 4))),
    **{f"a step in {name}": _stepping(background) for name, background in BACKGROUNDS.items()},
    "a step in growth": lambda rng, n: _case(_growth(rng, n, 0.5 * _late(n)), _late(n)),
    "growing seasonal sales with a step": lambda rng, n: _case(
        _sales(rng, n, 1 - 0.3 * _late(n)), _late(n), slack=0
    ),
    "a step in counts": lambda rng, n: _case(_counts(rng, 4 + 26 * _late(n), 3), _late(n)),
    "a change of slope": lambda rng, n: _case(
        np.abs(np.linspace(-24, 16, n)) + rng.normal(size=n), _late(n), slack=n // 20
    ),
    "a change of spread": lambda rng, n: _case(rng.normal(0, 1 + 4 * _late(n)), _late(n), slack=6),
    "a small step beside a huge one": lambda rng, n: _case(
        rng.normal(_parts(n, 10, 13, 1000), 0.6), _parts(n, 0, 1, 2)
    ),
    "a mistyped value": _typo,
    "a level that comes back": lambda rng, n: _case(rng.normal(_parts(n, 0, 5, 0)), _parts(n, 0, 1, 0)),
    "two levels by turns": lambda rng, n: _case(
        rng.normal(_parts(n, *[0, 8] * 4)), _parts(n, *[0, 1] * 4), slack=1
    ),
    "two levels, twice each": lambda rng, n: _case(rng.normal(_parts(n, 0, 5, 0, 5)), _parts(n, 0, 1, 0, 1)),
    "three columns": lambda rng, n: _case(rng.normal(np.outer(_late(n), [2, -2, 1.5])), _late(n)),
    "one column of six": _one_column_of_six,
    "missing rows": _missing,
    "uneven times": _uneven,
    "tied times": lambda rng, n: _case(rng.normal(4 * _late(n)), _late(n), np.arange(n) // 3),
}


def simulate(kind, n, seed):
    return KINDS[kind](np.random.default_rng([seed, n, *kind.encode()]), n)


def is_right(case, series):
    """Whether the runs have the right labels, start where they should, and have their typos flagged."""
    if series is None:
        return False
    found, planted = (np.flatnonzero(np.diff(labels, prepend=-1)) for labels in (series.labels, case.truth))
    return (
        series.labels[found].tolist() == case.truth[planted].tolist()
        and np.abs(found - planted).max() <= case.slack
        and series.flagged[list(case.typos)].all()
    )


def chosen_series(frame, **choices):
    return fitting.choose_model(files.Table(frame), fitting.Choices(**choices)).parts[0].series
