"""Coordinate ascent on the ELBO, for the family ``q = Π_i q(c_i) Π_k q(θ_k)``.

This is the fast form of `ddcrp.textbook.variational_update`. Any customer k may start a table, by linking to
itself. U_k is the expected statistics of all whose links lead to k, so that table expects ``q(c_k = k) U_k``.
With each ``q(θ_k)`` the conjugate posterior for those statistics,

    ELBO = Σ_k log m(q(c_k = k) U_k) − KL(q(c) ‖ p(c))
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ddcrp._runtime import checks
from ddcrp.arrays import Ints
from ddcrp.likelihoods import Multinomial
from ddcrp.likelihoods.base import Likelihood, bind
from ddcrp.likelihoods.bound import Bound, dense
from ddcrp.meanfield.links import SoftLinks, candidates_of, count_pairs
from ddcrp.meanfield.words import Words
from ddcrp.prior import Prior

MAX_PAIRS = 200_000_000
MAX_STATISTICS = 20_000_000
MAX_WORK = 4_000_000_000


class Iteration(NamedTuple):
    """The links after an iteration, their ELBO, and whether it has stopped rising."""

    q: SoftLinks
    elbo: float
    converged: bool


class Ascent:
    """A sequential prior and its data, ready to be climbed from any start.

    Customers are numbered in the prior's order here: customer ``k`` is row ``order[k]`` of the data, and row
    ``i`` is customer ``rank[i]``.
    """

    def __init__(self, prior: Prior, likelihood: Likelihood, x: Any) -> None:
        self.prior = checks.instance("prior", prior, Prior, "a Prior")
        if prior.order is None:
            raise ValueError(
                "prior must be sequential: the variational method passes each customer's statistics "
                "to earlier customers, and a cycle has no earliest. Use Gibbs sampling."
            )
        self.order = prior.order
        self.rank = np.argsort(prior.order)
        self.likelihood = likelihood
        self.bound = bind(likelihood, x, prior.n)
        self._family: Bound | Words = self.bound
        if isinstance(likelihood, Multinomial):
            self._family = Words(self.bound.statistics, likelihood.concentration)
        self.candidates = candidates_of(prior, self.order)
        pairs = count_pairs(self.candidates)
        width = self._family.statistics.shape[1]
        _check_size(prior.n, pairs, width)
        #: About how long an iteration takes, in units of one pair with few statistics.
        self.cost = pairs + (pairs // 20 + 3 * prior.n) * width + 10_000
        self.statistics = np.ascontiguousarray(dense(self._family.statistics[self.order]), dtype=float)

    def climb(self, start: Ints | None, tol: float) -> Iterator[Iteration]:
        """Yield the start, and then each iteration, until the ELBO changes by less than ``tol`` of its size.

        ``start`` is a link for each row, or None to start from the prior.
        """
        if start is None:
            q = SoftLinks.untilted(self.candidates)
            divergence = 0.0
        else:
            q = SoftLinks.certain(self.rank[start[self.order]])
            divergence = -self.prior.log_prob(start)
        log_normaliser = self.prior.log_normalisers.sum()
        constant = self.bound.constants.sum()
        previous_elbo = -np.inf
        while True:
            subtrees, tables = q.expected_statistics(self.statistics)
            elbo = float(self._family.log_marginal(tables).sum() + constant - divergence)
            converged = abs(elbo - previous_elbo) <= tol * abs(elbo)
            yield Iteration(q, elbo, converged)
            if converged:
                return
            natural = self._family.expected_natural(tables)
            q, log_weight_and_entropy = SoftLinks.updated(self.candidates, subtrees, natural)
            divergence = log_normaliser - log_weight_and_entropy
            previous_elbo = elbo

    def log_joint(self, labels: Ints) -> float:
        """``log p(partition, x)`` up to a constant: the best ELBO of a q that is sure of the partition."""
        n = len(labels)
        members = sparse.csc_array((np.ones(n), labels[self.order], np.arange(n + 1)))
        tables = members @ self.statistics
        return self.prior.partition_log_prob(labels) + float(self._family.log_marginal(tables).sum())

    def to_rows(self, links: Ints) -> Ints:
        """Turn links ``(..., N)`` between customers in order into links between rows of the data."""
        return self.order.astype(np.int32)[links[..., self.rank]]


# Results that version 0.1.0 pickled look for the class under this name.
Problem = Ascent


def _check_size(n: int, pairs: int, width: int) -> None:
    if n * width > MAX_STATISTICS:
        raise ValueError(
            f"the data have {n:,} rows of {width:,} statistics, and the variational method is limited to "
            f"{MAX_STATISTICS:,} in all. Use fewer columns, or Gibbs sampling."
        )
    limit = min(MAX_PAIRS, MAX_WORK // width)
    if pairs > limit:
        raise ValueError(
            f"the prior reaches about {pairs:,} pairs of rows, and for these columns the variational method "
            f"is limited to {limit:,}. Use a Window, or Gibbs sampling."
        )
