"""Coordinate ascent on the ELBO, for the family ``q = Π_i q(c_i) Π_k q(θ_k)``.

Any customer k may start a table, whose expected statistics are ``q(c_k = k) U_k``. With each ``q(θ_k)``
the conjugate posterior given those,

    ELBO = Σ_k log m(q(c_k = k) U_k) − KL(q(c) ‖ p(c))
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ddcrp._runtime import checks
from ddcrp.arrays import Ints
from ddcrp.likelihoods import Multinomial
from ddcrp.likelihoods.base import Bound, Likelihood, bind, dense
from ddcrp.meanfield.links import SoftLinks, candidates_of, count_pairs
from ddcrp.meanfield.words import Words
from ddcrp.prior import Prior

MAX_PAIRS = 200_000_000
MAX_STATISTICS = 20_000_000
MAX_WORK = 4_000_000_000


class Step(NamedTuple):
    q: SoftLinks
    elbo: float
    converged: bool


class Problem:
    """A sequential prior and its data, checked and put in order: customer ``k`` is row ``order[k]``."""

    def __init__(self, prior: Prior, likelihood: Likelihood, x: Any) -> None:
        self.prior = checks.instance("prior", prior, Prior, "a Prior")
        if prior.order is None:
            raise ValueError(
                "prior must be sequential: the variational method passes each customer's statistics "
                "to earlier customers, and a cycle has no earliest. Use gibbs."
            )
        self.order, self.rank = prior.order, np.argsort(prior.order)
        self.likelihood, self.bound = likelihood, bind(likelihood, x, prior.n)
        self._family: Bound | Words = self.bound
        if isinstance(likelihood, Multinomial):
            self._family = Words(self.bound.statistics, likelihood.concentration)
        self.candidates = candidates_of(prior, self.order)
        pairs, width = count_pairs(self.candidates), self._family.statistics.shape[1]
        _check_size(prior.n, pairs, width)
        #: About how long an iteration takes, in units of one pair with few statistics.
        self.cost = pairs + (pairs // 20 + 3 * prior.n) * width + 10_000
        self.statistics = np.ascontiguousarray(dense(self._family.statistics[self.order]), dtype=float)

    def climb(self, start: Ints | None, tol: float) -> Iterator[Step]:
        """The links ``start`` (or the prior), then each iteration, until the ELBO settles to ``tol``."""
        log_z, constant = self.prior.log_normalisers.sum(), self.bound.constants.sum()
        if start is None:
            q, divergence = SoftLinks.untilted(self.candidates), 0.0
        else:
            q, divergence = SoftLinks.certain(self.rank[start[self.order]]), -self.prior.log_prob(start)
        before = -np.inf
        while True:
            subtrees, tables = q.expected_statistics(self.statistics)
            elbo = float(self._family.log_marginal(tables).sum() + constant - divergence)
            converged = abs(elbo - before) <= tol * abs(elbo)
            yield Step(q, elbo, converged)
            if converged:
                return
            q, gain = SoftLinks.updated(self.candidates, subtrees, self._family.expected_natural(tables))
            divergence, before = log_z - gain, elbo

    def log_joint(self, labels: Ints) -> float:
        """``log p(partition, x)`` up to a constant: the best ELBO of a q that is sure of the partition."""
        n = len(labels)
        members = sparse.csc_array((np.ones(n), labels[self.order], np.arange(n + 1)))
        tables = members @ self.statistics
        return self.prior.partition_log_prob(labels) + float(self._family.log_marginal(tables).sum())

    def to_rows(self, links: Ints) -> Ints:
        """Links ``(..., N)`` in sequential order, as the caller's rows."""
        return self.order.astype(np.int32)[links[..., self.rank]]


def _check_size(n: int, pairs: int, width: int) -> None:
    if n * width > MAX_STATISTICS:
        raise ValueError(
            f"x has {n:,} rows of {width:,} statistics, and the variational method is limited to "
            f"{MAX_STATISTICS:,} in all. Use fewer columns, or gibbs."
        )
    if pairs > (limit := min(MAX_PAIRS, MAX_WORK // width)):
        raise ValueError(
            f"prior reaches about {pairs:,} pairs of rows, and for these columns the variational method is "
            f"limited to {limit:,}. Use a Window, or gibbs."
        )
