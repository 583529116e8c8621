"""Fitted values, change probabilities and the check of fit, for every family and every method."""

import numpy as np
import pytest

import ddcrp
from ddcrp import Prior, likelihoods
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time
from tests.library.families import FAMILIES, every_family, hiding

TIMES = [3.0, 0.0, 1.5, 4.0, 1.5]
LABELS = np.array([0, 0, 1, 1, 1], dtype=np.int32)


@every_family
def test_replicates_have_the_mean_and_spread_that_they_state(likelihood, x, reference):
    bound, rng = likelihood.bind(x), np.random.default_rng(0)
    seating = bound.seat(LABELS, np.arange(5))
    values, mean, sd = np.stack([bound.likelihood.replicate(seating, rng) for _ in range(1000)], axis=1)
    residuals = (values - mean) / sd
    assert residuals.mean() == pytest.approx(0, abs=0.05)
    assert np.mean(residuals**2) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("name", sorted(FAMILIES.keys() - {"correlated", "categorical"}))
def test_the_interval_holds_its_share_of_the_drawn_means(name):
    likelihood, x, _ = FAMILIES[name]
    bound, rng = likelihood.bind(x), np.random.default_rng(0)
    fitted = ddcrp.exact(Prior.crp(5, 1.0), likelihood, x).fitted(LABELS, level=0.6)
    seating = bound.seat(LABELS, np.arange(5))
    drawn = np.array([likelihood.replicate(seating, rng).mean for _ in range(1500)])
    origin, unit = bound.units or (0, 1 / x.sum(axis=1, keepdims=True) if name == "multinomial" else 1)
    drawn = origin + unit * drawn
    # The standard error of each share is 0.01.
    assert np.mean(drawn < fitted.low, axis=0) == pytest.approx(0.2, abs=0.045)
    assert np.mean(drawn > fitted.high, axis=0) == pytest.approx(0.2, abs=0.045)
    assert np.all(np.abs(drawn.mean(axis=0) - fitted.mean) < 4.5 * drawn.std(axis=0) / np.sqrt(1500))


def test_fitted_values_are_each_tables_line_and_fill_unobserved_rows():
    t = np.arange(60)
    line = np.where(t < 30, 100 + 2 * t, 400 - 3 * t)
    x = hiding(line + np.random.default_rng(0).normal(0, 0.2, 60), 10)
    fitted = ddcrp.exact(Prior(Time(t), Window(1.5), 0.01), likelihoods.Regression(t), x).fitted()
    assert fitted.mean[:, 0] == pytest.approx(line, abs=0.2)


def test_fitted_categories_are_probabilities():
    law = ddcrp.exact(Prior.crp(4, 1.0), likelihoods.Categorical(), [5, 5, 5, 9])
    assert law.fitted([0, 0, 0, 1]).mean[[0, 3]] == pytest.approx(np.array([[3.5, 0.5], [1, 3]]) / 4)


def test_every_method_gives_the_probability_of_a_change_in_time_order():
    model = Prior(Time(TIMES), Exponential(2), 0.7), *FAMILIES["gaussian"][:2]
    law = ddcrp.exact(*model)
    expected = 1 - law.coclustering()[range(5), [4, 1, 1, 0, 2]]
    assert law.change_probability() == pytest.approx(expected)
    assert ddcrp.gibbs(*model, seed=0).change_probability() == pytest.approx(expected, abs=0.04)
    fit = ddcrp.variational(*model, seed=0)
    assert fit.change_probability() == pytest.approx(
        1 - fit.coclustering()[range(5), [4, 1, 1, 0, 2]], abs=0.06
    )
    assert fit.check_fit(seed=0).passed


def _wandering(rng):
    return np.convolve(rng.normal(size=310), 0.6 ** np.arange(11), "valid")


@pytest.mark.parametrize(
    ("simulate", "wrong", "right", "feature"),
    [
        (_wandering, likelihoods.Gaussian(), likelihoods.Regression(correlation=0.6), "correlation"),
        (
            lambda rng: rng.negative_binomial(2, 0.3, 300),
            likelihoods.Poisson(),
            likelihoods.NegativeBinomial(),
            "spread",
        ),
        (
            lambda rng: rng.normal(size=300) + 9 * (np.arange(300) % 100 == 0),
            likelihoods.DiagonalGaussian(),
            likelihoods.Regression(weights=np.where(np.arange(300) % 100, 1, 0.01)),
            "tails",
        ),
    ],
)
def test_the_check_names_what_a_wrong_model_misses(simulate, wrong, right, feature):
    x, prior = simulate(np.random.default_rng(0)), Prior(Time(range(300)), Window(1.5), 1e-30)
    check = ddcrp.exact(prior, wrong, x).check_fit(seed=0)
    assert (check.passed, check.p_values[feature]) == (False, 0)
    assert "does not" in check.verdict
    assert ddcrp.exact(prior, right, x).check_fit(seed=0).verdict.startswith("The model describes the data")


@every_family
def test_the_check_passes_over_unobserved_rows(likelihood, x, reference):
    fit = ddcrp.gibbs(Prior.crp(5, 1.0), likelihood, hiding(x, 2), draws=50, seed=0)
    check = fit.check_fit(100, seed=0)
    assert (check.replicates, check.passed) == (100, True)


def test_a_prior_has_nothing_to_fit_or_check():
    law = ddcrp.exact(Prior.crp(3, 1.0))
    for call in law.fitted, law.check_fit:
        with pytest.raises(ValueError, match="holds no data"):
            call()
