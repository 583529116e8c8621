"""Coordinate ascent on the ELBO, for the family ``q = Π_i q(c_i) Π_k q(θ_k)``.

Any customer k may start a table, whose expected statistics are ``q(c_k = k) U_k``. With each ``q(θ_k)``
the conjugate posterior given those,

    ELBO = Σ_k log m(q(c_k = k) U_k) − KL(q(c) ‖ p(c))
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ddcrp import checks
from ddcrp.arrays import Ints
from ddcrp.likelihoods.base import Likelihood, bind, dense
from ddcrp.meanfield.links import SoftLinks, candidates_of, count_pairs
from ddcrp.prior import Prior

MAX_PAIRS = 200_000_000
MAX_STATISTICS = 20_000_000
MAX_WORK = 4_000_000_000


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
        self.bound = bind(likelihood, x, prior.n)
        self.candidates = candidates_of(prior, self.order)
        pairs, width = count_pairs(self.candidates), self.bound.statistics.shape[1]
        #: About how many multiplications one pass takes.
        self.work = (pairs + prior.n) * width
        _check_size(prior.n, pairs, width)
        self.statistics = np.ascontiguousarray(dense(self.bound.statistics[self.order]), dtype=float)

    def climb(self, start: Ints | None) -> Iterator[tuple[SoftLinks, float]]:
        """q and its ELBO: at the links ``start`` (or the prior), then after each iteration, for ever."""
        log_z, constant = self.prior.log_normalisers.sum(), self.bound.constants.sum()
        if start is None:
            q, divergence = SoftLinks.untilted(self.candidates), 0.0
        else:
            q, divergence = SoftLinks.certain(self.rank[start[self.order]]), -self.prior.log_prob(start)
        while True:
            subtrees, tables = q.expected_statistics(self.statistics)
            yield q, float(self.bound.log_marginal(tables).sum() + constant - divergence)
            q, gain = SoftLinks.updated(self.candidates, subtrees, self.bound.expected_natural(tables))
            divergence = log_z - gain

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
