"""Every kind of result gives the same summaries of its own law, and the methods keep to themselves."""

import ast
from pathlib import Path

import numpy as np
import pytest

import ddcrp
from ddcrp import Prior
from ddcrp.decays import Exponential
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian
from ddcrp.summaries import Partitions, Result
from tests.library.families import every_family, hiding
from tests.reference import links as brute
from tests.reference import marginals

TIMES = [3.0, 0.0, 1.5, 4.0, 1.5]
PRIOR = Prior(Time(TIMES), Exponential(2), 0.7)
X = np.array([2.1, -0.2, 0.1, 1.9, 0.3])
SEEN = hiding(X, 0, 2)


class Listed(Result):
    """The least that a subclass can be: a law given as a dict, handed over one partition at a time."""

    def __init__(self, law):
        self.n, self._bound, self.law = 5, Gaussian().bind(SEEN), law

    def _partitions(self):
        return [Partitions(np.int32([labels]), np.array([share])) for labels, share in self.law.items()]


def _posterior(x, score):
    return brute.posterior(brute.time_weights(TIMES, lambda d: np.exp(-d / 2)), 0.7, x, score)[0]


def _result_and_law(kind):
    if kind == "gibbs":
        fit = ddcrp.gibbs(PRIOR, Gaussian(), SEEN, draws=300, warmup=10, chains=2, seed=0)
        return fit, brute.frequencies(fit.labels)
    if kind == "variational":
        fit = ddcrp.variational(PRIOR, Gaussian(), SEEN, start="prior", seed=0)
        return fit, brute.frequencies(fit._labels)
    law = _posterior(SEEN, marginals.default_gaussian(SEEN))
    return ddcrp.exact(PRIOR, Gaussian(), SEEN) if kind == "exact" else Listed(law), law


def _predictive(law, seen, x, score, row):
    mates = [seen[np.equal(labels, labels[row])] for labels in law]
    densities = np.exp([score(np.concatenate([rows, x[[row]]])) - score(rows) for rows in mates])
    return np.log(densities @ list(law.values()))


@pytest.mark.parametrize("kind", ["exact", "gibbs", "variational", "a subclass"])
def test_the_summaries_are_those_of_the_results_own_law(kind):
    result, law = _result_and_law(kind)
    assert isinstance(result, Result)
    assert result.n == 5
    counts = [sum(p for labels, p in law.items() if len(set(labels)) == k) for k in range(6)]
    assert result.table_count() == pytest.approx(counts)
    score = marginals.default_gaussian(SEEN)
    assert result.log_predictive(X) == pytest.approx([_predictive(law, SEEN, X, score, i) for i in (0, 2)])

    together, estimate = brute.coclustering(law), result.point_estimate()
    # The variational co-clustering is exact, where its law here is that of 1,000 draws.
    tolerance = 4 * 0.5 / np.sqrt(1000) if kind == "variational" else 1e-9
    assert result.coclustering() == pytest.approx(together, abs=tolerance)
    for i, confidence in enumerate(result.confidence()):
        mates = (estimate == estimate[i]) & (np.arange(5) != i)
        alone = sum(p for labels, p in law.items() if labels.count(labels[i]) == 1)
        assert confidence == pytest.approx(together[i, mates].mean() if mates.any() else alone)

    losses = {c: ddcrp.summaries.variation_of_information(list(law), c) @ list(law.values()) for c in law}
    assert losses[tuple(estimate)] == pytest.approx(min(losses.values()))
    estimate[:] = 9
    result.confidence()[:] = 9
    assert max(*result.point_estimate(), *result.confidence()) < 9


@every_family
def test_the_exact_predictive_equals_brute_force(likelihood, x, reference):
    seen = hiding(x, 3)
    expected = _predictive(_posterior(seen, reference(seen)), seen, x, reference(seen), 3)
    assert ddcrp.exact(PRIOR, likelihood, seen).log_predictive(x) == pytest.approx([expected])


def test_the_law_of_a_prior_has_nothing_to_predict():
    with pytest.raises(ValueError, match="holds no data"):
        ddcrp.exact(PRIOR).log_predictive(X)


METHODS = {"enumeration", "mcmc", "meanfield"}


def _dotted_names(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)


@pytest.mark.parametrize("package", [*sorted(METHODS), "summaries"])
def test_no_method_uses_the_parts_of_another(package):
    paths = (Path(ddcrp.__file__).parent / package).rglob("*.py")
    names = [name.split(".") for path in paths for name in _dotted_names(path)]
    used = {parts[1] for parts in names if parts[0] == "ddcrp" and parts[1:]}
    assert package in used
    assert used & METHODS <= {package}
