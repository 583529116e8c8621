"""Each likelihood with five rows of data, and the brute-force log marginal that it should equal."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from ddcrp import likelihoods
from tests.reference import marginals

_PLANE = np.array([[-1.2, 30.0], [-0.8, 34.0], [0.1, 28.0], [1.9, 41.0], [2.3, 38.0]])
_SCALE = np.array([[2.0, 0.5], [0.5, 9.0]])
_COUNTS = np.array([[3.0, 0, 1], [2, 1, 0], [0, 0, 4], [0, 2, 3], [1, 1, 1]])
_ANSWERS = np.array([[1.0, 0, 1], [1, 0, 0], [0, 1, 1], [0, 1, 0], [1, 1, 0]])


def _diagonal(x):
    mean, scale = np.nanmean(x, axis=0), np.nanvar(x, axis=0) / 2
    return partial(marginals.diagonal_gaussian, mean=mean, kappa=0.1, dof=3, scale=scale)


_SPEED = np.array([2.0, 0.5, 1.0, 4.0, 3.0])
_CODES = np.array([[7.0, 1], [7, 1], [2, 1], [2, 7], [1, 2]])
_NOISE = np.array([0.9, 3.0])


def _regression(correlation):
    def reference(x):
        """Rows are known by their first value. Each leans on the last one before it that ``x`` has."""
        centre, unit = np.nanmean(x, axis=0), np.nanstd(x, axis=0)
        terms = np.column_stack([np.ones(5), stats.zscore(_SPEED), (_PLANE - centre) / unit])
        variances = np.full(5, 1 / (1 - correlation**2))
        plain = terms.copy()
        for row in range(5):
            if before := [k for k in range(row) if not np.isnan(x[k, 0])]:
                carried = correlation ** (row - before[-1])
                terms[row] -= carried * plain[before[-1]]
                variances[row] *= 1 - carried**2

        def score(rows):
            at = [_PLANE[:, 0].tolist().index(value) for value in rows[:, 0] if not np.isnan(value)]
            return sum(
                marginals.regression(terms[at, 2 + d], terms[at, :2], np.diag(variances[at]), noise)
                - len(at) * np.log(unit[d])
                for d, noise in enumerate(_NOISE / unit)
            )

        return score

    return likelihoods.Regression(_SPEED, correlation, noise=_NOISE), _PLANE, reference


def _fixed(score, **prior):
    return lambda x: partial(score, **prior)


_NIW = {"mean": [0.5, 30.0], "kappa": 0.4, "dof": 3.5, "scale": _SCALE}
_KNOWN = {"sd": 2.0, "prior_mean": [0.0, 30.0], "prior_sd": 3.0}

#: (likelihood, x, reference). Default priors adapt to x, so ``reference(x)`` is what scores a table's rows.
FAMILIES = {
    "gaussian": (likelihoods.Gaussian(), _PLANE, marginals.default_gaussian),
    "gaussian in units": (likelihoods.Gaussian(**_NIW), _PLANE, _fixed(marginals.gaussian, **_NIW)),
    "diagonal": (likelihoods.DiagonalGaussian(), _PLANE, _diagonal),
    "known": (
        likelihoods.GaussianKnownVariance(**_KNOWN),
        _PLANE,
        _fixed(marginals.known_variance, **_KNOWN),
    ),
    "poisson": (
        likelihoods.Poisson(),
        _COUNTS,
        lambda x: partial(marginals.poisson, rate=1 / np.nanmean(x, 0)),
    ),
    "multinomial": (likelihoods.Multinomial(0.7), _COUNTS, _fixed(marginals.multinomial, concentration=0.7)),
    "bernoulli": (likelihoods.Bernoulli(0.6, 1.5), _ANSWERS, _fixed(marginals.bernoulli, a=0.6, b=1.5)),
    "regression": _regression(0.0),
    "correlated": _regression(0.6),
    "negative binomial": (
        likelihoods.NegativeBinomial(2.0),
        _COUNTS,
        lambda x: partial(marginals.negative_binomial, size=2.0, mean=np.nanmean(x, 0)),
    ),
    "categorical": (
        likelihoods.Categorical((1, 2, 7)),
        _CODES,
        _fixed(marginals.categorical, categories=(1, 2, 7)),
    ),
}


def _remembering(reference):
    """Brute force scores the same few sets of rows thousands of times, and some references integrate."""
    known = {}

    def for_data(x):
        score = reference(x)

        def remembered(rows):
            key = np.asarray(x, dtype=float).tobytes(), np.asarray(rows, dtype=float).tobytes()
            if key not in known:
                known[key] = score(rows)
            return known[key]

        return remembered

    return for_data


FAMILIES = {name: (family, x, _remembering(reference)) for name, (family, x, reference) in FAMILIES.items()}
every_family = pytest.mark.parametrize(
    ("likelihood", "x", "reference"), FAMILIES.values(), ids=list(FAMILIES)
)


def hiding(x, *rows):
    """A copy of ``x`` with these rows unobserved."""
    x = np.array(x, dtype=float)
    x[list(rows)] = np.nan
    return x
