"""A likelihood written by a user: it works under every method, and each mistake gets a sentence."""

import math
import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import integrate, special, stats

import ddcrp
from ddcrp import files, fitting
from ddcrp.likelihoods import Likelihood
from tests.reference import links as brute

WAITS = np.array([0.2, 0.1, np.nan, 9.0, 14.0])
PRIOR = ddcrp.Prior(ddcrp.distances.Time(range(5)), ddcrp.decays.Exponential(2.0), 0.5)


@dataclass(frozen=True)
class Waits(Likelihood):
    shape: float = 2.0
    rate: float = 1.5
    takes = "positive numbers"

    def accepts(self, values):
        return values > 0

    def parameters(self, x):
        return [self.shape, self.rate]

    def statistics(self, x):
        return np.column_stack([np.ones(len(x)), x[:, 0]])

    @staticmethod
    def log_marginal(statistics, parameters):
        n, total = statistics
        shape, rate = parameters
        prior = math.lgamma(shape) - shape * math.log(rate)
        return math.lgamma(shape + n) - (shape + n) * math.log(rate + total) - prior


class WaitsWithGradient(Waits):
    def expected_natural(self, statistics, parameters):
        shape, rate = (parameters + statistics).T
        return np.column_stack([special.digamma(shape) - np.log(rate), -shape / rate])


def _by_quadrature(rows):
    rows = rows[~np.isnan(rows)]

    def density(rate):
        return stats.gamma.pdf(rate, 2.0, scale=1 / 1.5) * np.prod(rate * np.exp(-rate * rows))

    return np.log(integrate.quad(density, 0, np.inf, epsabs=0)[0])


def test_it_works_under_every_method():
    law, log_evidence = brute.posterior(PRIOR.weights(), 0.5, WAITS, _by_quadrature)
    assert ddcrp.exact(PRIOR, Waits(), WAITS).log_evidence == pytest.approx(log_evidence)
    fit = ddcrp.gibbs(PRIOR, Waits(), WAITS, draws=20_000, seed=0)
    assert brute.total_variation(brute.frequencies(fit.labels), law) < 0.02
    bound = ddcrp.variational(PRIOR, WaitsWithGradient(), WAITS, seed=0).elbo[-1]
    assert log_evidence - 2 < bound < log_evidence


def test_the_variational_part_is_optional():
    with pytest.raises(ValueError, match=r"the variational method needs Waits\.expected_natural"):
        ddcrp.variational(PRIOR, Waits(), WAITS)


def test_the_command_takes_the_values_that_it_says(monkeypatch):
    monkeypatch.setitem(fitting.choices.LIKELIHOODS, "waits", Waits)
    choices = fitting.Choices(likelihood="waits")
    model = fitting.build_model(files.read_table(b"year,wait\n2001,0.5\n2002,1.5\n2003,7.25\n"), choices)
    assert model.likelihood == Waits()
    with pytest.raises(ValueError, match=r"line 3.*takes positive numbers"):
        fitting.build_model(files.read_table(b"year,wait\n2001,0.5\n2002,0\n2003,7.25\n"), choices)


def _formula(function):
    return {"log_marginal": staticmethod(function)}


def _gammaln(statistics, parameters):
    return special.gammaln(2 + statistics[0]) - (2 + statistics[0]) * math.log(1 + statistics[1])


MISTAKES = {
    "must be positive numbers, but row 0": {"accepts": lambda self, values: values > 1},
    "accepts must test a whole array.*ambiguous": {"accepts": lambda self, values: 0 < values < 99},
    "True or False for each value": {"accepts": lambda self, values: True},
    "for an empty table, whose statistics are zero": _formula(lambda s, p: s[1] ** 2 / s[0]),
    "parameters must return a flat list": {"parameters": lambda self, x: {"shape": 2}},
    r"statistics must return a row for each customer, in shape \(5, S\)": {"statistics": lambda self, x: x.T},
    "statistics is not finite for row 0": {"statistics": lambda self, x: np.where(x < 1, np.nan, x)},
    "constants must return one number for each customer": {"constants": lambda self, x: x},
    "must be a @staticmethod": {"log_marginal": lambda self, statistics, parameters: 0.0},
    "failed on a table of 2 statistics.*IndexError": _formula(lambda s, p: s[2]),
    "must return one number": _formula(lambda s, p: s),
    "must be 0 for an empty table": _formula(lambda s, p: 1 + s[0]),
    "not finite for a table of one row": {"parameters": lambda self, x: [2.0, x.mean()]},
    "write math.lgamma": _formula(_gammaln),
    "is not a marginal likelihood": _formula(lambda s, p: -s[1] * s[1]),
    "must be the gradient of log_marginal": {"expected_natural": lambda self, s, p: s},
    "must return the shape it is given": {"expected_natural": lambda self, s, p: s[0]},
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_gets_a_sentence_before_sampling(message):
    mistaken = type("Mistaken", (Waits,), MISTAKES[message])
    with pytest.raises((ValueError, TypeError), match=message):
        ddcrp.Sampler(PRIOR, mistaken(), WAITS)


def test_a_family_is_still_checked_once_it_is_moved_into_the_package():
    formula = lambda statistics, parameters: statistics[2]  # noqa: E731
    formula.__module__ = "ddcrp.likelihoods.waits"
    with pytest.raises(ValueError, match="failed on a table of 2 statistics"):
        type("Moved", (Waits,), _formula(formula))().bind(WAITS)


FAMILY = """
import ddcrp
import helpers
from helpers import bonus

class Square(ddcrp.likelihoods.Likelihood):
    def statistics(self, x):
        return x

    @staticmethod
    def log_marginal(statistics, parameters):
        return FACTOR * bonus() * helpers.other() * statistics[0] ** 2

for FACTOR in 1.0, 10.0:
    helpers.BONUS *= FACTOR
    print(Square().bind([1.0]).log_marginal([1.0]))
"""
HELPERS = """
import numba
BONUS = {}
inner = numba.njit(lambda: BONUS)
bonus = numba.njit(lambda: inner())
other = numba.njit(lambda: BONUS)
"""


@pytest.mark.slow
def test_an_edited_constant_or_helper_takes_effect_in_this_process_and_the_next(tmp_path):
    (tmp_path / "family.py").write_text(FAMILY)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    for bonus in 2.0, 3.0:
        (tmp_path / "helpers.py").write_text(HELPERS.format(bonus))
        command = [sys.executable, tmp_path / "family.py"]
        printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
        assert list(map(float, printed.split())) == [bonus**2, 1000 * bonus**2]
