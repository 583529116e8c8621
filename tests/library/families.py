"""Each likelihood with five rows of data, and the brute-force log marginal that it should equal."""

from functools import partial

import numpy as np
import pytest

from ddcrp import likelihoods
from tests.reference import marginals

_PLANE = np.array([[-1.2, 30.0], [-0.8, 34.0], [0.1, 28.0], [1.9, 41.0], [2.3, 38.0]])
_SCALE = np.array([[2.0, 0.5], [0.5, 9.0]])
_COUNTS = np.array([[3.0, 0, 1], [2, 1, 0], [0, 0, 4], [0, 2, 3], [1, 1, 1]])
_ANSWERS = np.array([[1.0, 0, 1], [1, 0, 0], [0, 1, 1], [0, 1, 0], [1, 1, 0]])


def _diagonal(x):
    mean, scale = np.nanmean(x, axis=0), np.nanvar(x, axis=0) / 2
    return partial(marginals.diagonal_gaussian, mean=mean, kappa=0.1, dof=3, scale=scale)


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
}

every_family = pytest.mark.parametrize(
    ("likelihood", "x", "reference"), FAMILIES.values(), ids=list(FAMILIES)
)


def hiding(x, *rows):
    """A copy of ``x`` with these rows unobserved."""
    x = np.array(x, dtype=float)
    x[list(rows)] = np.nan
    return x
