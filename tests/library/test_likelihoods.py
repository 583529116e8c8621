import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from ddcrp.likelihoods import (
    Bernoulli,
    DiagonalGaussian,
    Gaussian,
    GaussianKnownVariance,
    Multinomial,
    Poisson,
)
from ddcrp.likelihoods.bound import dense
from tests.library.families import FAMILIES, every_family, hiding
from tests.reference import marginals

seeded = settings(derandomize=True, deadline=None, max_examples=30)


def score(likelihood, x, rows=slice(None)):
    bound = likelihood.bind(x)
    return bound.log_marginal(dense(bound.statistics)[rows].sum(axis=0)) + bound.constants[rows].sum()


@every_family
@pytest.mark.parametrize("hidden", [(), (1,)])
def test_every_table_equals_scipys_chain_rule(likelihood, x, reference, hidden):
    x, likelihood = hiding(x, *hidden), pickle.loads(pickle.dumps(likelihood))
    for chosen in map(np.array, itertools.product([False, True], repeat=5)):
        assert score(likelihood, x, chosen) == pytest.approx(reference(x)(x[chosen]), abs=1e-9)


@pytest.mark.parametrize("columns", [1, 2, 3, 4, 5, 9])
def test_gaussians_of_every_width(columns):
    rng = np.random.default_rng(columns)
    x = rng.normal(size=(12, columns)) @ rng.normal(size=(columns, columns))
    assert score(Gaussian(), x, slice(7)) == pytest.approx(marginals.default_gaussian(x)(x[:7]))


@pytest.mark.parametrize("name", ["diagonal", "known", "poisson", "bernoulli"])
def test_independent_columns_keep_the_observed_cells(name):
    likelihood, x, reference = FAMILIES[name]
    x = x.copy()
    x[0, 1] = x[3, 0] = np.nan
    expected = reference(x)(x[:4])
    assert score(likelihood, x, slice(4)) == pytest.approx(expected)
    assert score(likelihood, pd.DataFrame(x).astype("Float64"), slice(4)) == pytest.approx(expected)


@every_family
def test_expected_natural_parameters_are_the_gradient(likelihood, x, reference):
    bound = likelihood.bind(x)
    table = np.array([0.3, 1, 0.8, 0.1, 0.55]) @ dense(bound.statistics)
    steps = 1e-5 * np.eye(len(table))
    gradient = (bound.log_marginal(table + steps) - bound.log_marginal(table - steps)) / 2e-5
    assert bound.expected_natural(table[None])[0] == pytest.approx(gradient, abs=1e-6)


@seeded
@given(st.sampled_from([Gaussian(), DiagonalGaussian()]), st.integers(-100, 100), st.sampled_from([0, 1e9]))
def test_units_change_only_the_jacobian(likelihood, power, offset):
    x, unit = np.array([[-1.25, 30], [-0.75, 34], [0.5, 28], [2, 41]]), 10.0**power
    expected = score(likelihood, x, slice(3)) - 6 * np.log(unit)
    assert score(likelihood, (x + offset) * unit, slice(3)) == pytest.approx(expected, abs=1e-5)


def test_known_variance_keeps_its_digits_far_from_zero():
    x = np.array([-1.25, 0.5, 2])
    assert score(GaussianKnownVariance(1, 1e9, 3), x + 1e9) == pytest.approx(
        marginals.known_variance(x, 1, 0, 3)
    )


def test_sparse_counts_equal_dense_ones():
    likelihood, x, reference = FAMILIES["multinomial"]
    assert score(likelihood, sparse.csr_matrix(x)) == pytest.approx(reference(x)(x))


@pytest.mark.parametrize("likelihood", [Gaussian(), DiagonalGaussian(), GaussianKnownVariance(1), Poisson()])
@pytest.mark.parametrize(
    "x", [[3.0], [0, 0, 0], [[1, 5], [2, 5], [3, 5]], [[1, 2], [2, 4], [3, 6]], [np.nan] * 2]
)
def test_data_with_no_spread_has_a_finite_score(likelihood, x):
    assert np.isfinite(score(likelihood, x))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Gaussian().bind([[1, 2], [3, np.nan]]), ValueError, "row 1 of x is partly NaN"),
        (lambda: Multinomial().bind([[1, 2], [3, np.nan]]), ValueError, "row 1 of x is partly NaN"),
        (lambda: Gaussian().bind([1, np.inf]), ValueError, "x must be finite"),
        (lambda: Gaussian().bind(["a", "b"]), TypeError, "x must be an array of real numbers"),
        (lambda: Gaussian(scale=[[1, 2], [2, 1]]), ValueError, "positive definite"),
        (lambda: Gaussian(dof=0.5).bind([[1, 2], [3, 5]]), ValueError, "dof must be over 1"),
        (lambda: Gaussian(mean=[0, 0, 0]).bind([[1, 2]]), ValueError, "mean has 3 values"),
        (lambda: GaussianKnownVariance(0), ValueError, "sd must be positive"),
        (lambda: Poisson().bind([1, 2.5]), ValueError, "x must be counts"),
        (lambda: Multinomial().bind([[1, -2]]), ValueError, "x must be counts"),
        (lambda: Bernoulli().bind([0, 2]), ValueError, "x must be 0 or 1"),
        (lambda: Gaussian().bind([1, np.nan]).held_out([1, np.nan]), ValueError, "row 1 is NaN"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
