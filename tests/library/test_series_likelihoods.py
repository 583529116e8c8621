"""What `Regression`, `NegativeBinomial` and `Categorical` do beyond the tests that every family shares."""

import numpy as np
import pytest
from scipy import stats

from ddcrp.likelihoods import Categorical, NegativeBinomial, Poisson, Regression, noise_scale, season
from tests.library.test_likelihoods import score
from tests.reference import marginals


def test_columns_have_their_own_covariates_correlations_weights_and_gaps():
    rng = np.random.default_rng(0)
    t = rng.permutation(9)
    covariates = np.stack([season(t, 4.5), rng.normal(size=(9, 2))], axis=1)
    weights = np.column_stack([np.ones(9), rng.uniform(0.5, 2, 9)])
    x = rng.normal(size=(9, 2))
    x[3, 0] = x[6, 1] = np.nan
    x = stats.zscore(x, nan_policy="omit")
    covariances = 0.7 ** np.abs(np.subtract.outer(t, t)) / (1 - 0.7**2), np.diag(1 / weights[:, 1])
    expected = 0
    for d, seen in enumerate(~np.isnan(x.T)):
        design = np.column_stack([np.ones(9), stats.zscore(covariates[:, d])])
        expected += marginals.regression(x[seen, d], design[seen], covariances[d][np.ix_(seen, seen)], 0.5)
    assert score(Regression(covariates, [0.7, 0], t, noise=0.5, weights=weights), x) == pytest.approx(
        expected
    )


def test_units_change_only_the_jacobian():
    t = np.arange(20.0)
    x = np.random.default_rng(0).normal(t).round(3)
    expected = score(Regression(t, 0.5), x) - 20 * np.log(1e40)
    assert score(Regression(1e9 + t / 8, 0.5), 1e40 * (x + 1e3)) == pytest.approx(expected)


def test_blur_keeps_equal_values_from_a_boundless_density():
    x = np.repeat([0.0, 1.0], 500)
    assert score(Regression(), x, slice(500)) / 500 > 4
    expected = stats.norm.logpdf(0.1, scale=0.1)
    assert score(Regression(blur=0.2), x, slice(500)) / 500 == pytest.approx(expected, abs=0.03)


def test_the_noise_scale_ignores_steps_typos_and_gaps():
    x = np.repeat([10, 16, 1e5], 500)[:, None] + np.random.default_rng(0).normal(0, [0.6, 2], (1500, 2))
    x[100] = 2050
    x[::7, 0] = np.nan
    assert noise_scale(x) == pytest.approx([0.6, 2], rel=0.08)
    assert noise_scale([[1, np.nan], [1, np.nan]]).tolist() == [0, 0]


def test_exposure_multiplies_the_mean_and_the_size():
    x, exposure = np.array([3.0, 0, np.nan, 11]), np.array([1, 0.5, 1, 3])
    expected = marginals.negative_binomial(x, [2.0], 2.0, exposure)
    assert score(NegativeBinomial(2.0, 2.0, exposure), x) == pytest.approx(expected)


def test_a_large_size_gives_the_poisson():
    assert score(NegativeBinomial(1e6), [3, 0, 7]) == pytest.approx(score(Poisson(), [3, 0, 7]), abs=1e-4)


@pytest.mark.parametrize("size", [0.5, 3, 20])
def test_the_size_is_estimated_across_a_change(size):
    x = np.random.default_rng(0).negative_binomial(size, size / (size + np.repeat([10, 40], 3000)))
    assert NegativeBinomial().bind(x).parameters[0] == pytest.approx(size, rel=0.15)


@pytest.mark.parametrize("likelihood", [Regression(), NegativeBinomial(), Categorical()])
@pytest.mark.parametrize("x", [[3.0], [0, 0, 0], [[1, 5], [2, 5], [3, np.nan]], [np.nan] * 2])
def test_data_with_no_spread_has_a_finite_score(likelihood, x):
    assert np.isfinite(score(likelihood, x))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Regression([1, 2]).bind([1, 2, 3]), "covariates has 2 rows"),
        (lambda: Regression([1, np.nan]), "covariates must be finite"),
        (lambda: Regression(correlation=1.2), "correlation must be in"),
        (lambda: Regression(weights=[1, 0]), "weights must be positive"),
        (lambda: Regression(weights=[1, 1]).bind([1, 2, 3]), "weights has shape"),
        (lambda: NegativeBinomial().bind([1, 2.5]), "x must be counts"),
        (lambda: Categorical([1, 2]).bind([1, 3]), "one of the categories, but row 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
