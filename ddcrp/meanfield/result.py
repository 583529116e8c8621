"""The result of the variational method."""

from functools import cached_property
from typing import Any

import numpy as np

from ddcrp import laws, summaries
from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.predictive import log_predictive
from ddcrp.meanfield.ascent import Problem
from ddcrp.meanfield.links import SoftLinks
from ddcrp.prior import Draws
from ddcrp.summaries.pairwise import check_coclustering_size

_SUMMARY_LABELS = 2_000_000
_SUMMARY_DRAWS = (40, 1000)


class Approximation:
    """Independent links that approximate the posterior. Everything is in the caller's row order."""

    def __init__(
        self, problem: Problem, q: SoftLinks, start: Ints | None, elbos: Floats, converged: bool, seed: int
    ) -> None:
        self._problem, self._q, self._seed = problem, q, seed
        #: The links that the run started from, or "prior".
        self.start = "prior" if start is None else start
        #: The ELBO after each iteration.
        self.elbo = elbos[1:]
        #: The ELBO before the first iteration, and the latest. Both are at most the log evidence.
        self.initial_elbo, self.lower_bound = float(elbos[0]), float(elbos[-1])
        #: Whether the ELBO has stopped rising. It does not say that this is the best optimum.
        self.converged = converged

    def link_probabilities(self) -> Floats:
        """``q(c_i = j)``, (N, N) with rows that sum to 1."""
        order = self._problem.order
        checks.matrix_size("the matrix of link probabilities", len(order))
        matrix = np.zeros((len(order), len(order)))
        for customers, rows in self._q.blocks():
            matrix[rows.spread(order[customers]), order[rows.columns]] = rows.values
        return matrix

    def likeliest_links(self) -> tuple[Ints, Floats]:
        """Each customer's likeliest link and its probability, each (N,), for any N."""
        links, chances = np.empty(self._q.n, np.int32), np.empty(self._q.n)
        for customers, rows in self._q.blocks():
            chances[customers] = rows.reduce(np.maximum, rows.values, 0.0)
            likeliest = rows.values == rows.spread(chances[customers])
            links[customers] = rows.reduce(np.maximum, np.where(likeliest, rows.columns, -1), -1)
        return self._problem.to_rows(links), chances[self._problem.rank]

    def sample(self, size: int, seed: Any = None) -> Draws:
        """Independent draws of q, with ``.links`` and ``.labels``, each (size, N)."""
        size = checks.sample_size(size, self._q.n, checks.MAX_CELLS)
        return Draws(self._problem.to_rows(self._q.sample(size, checks.generator(seed))))

    def coclustering(self) -> Floats:
        """(N, N) the exact probability under q that each pair shares a table, for up to 5,000 customers."""
        check_coclustering_size(self._q.n)
        return laws.sequential_coclustering(self.link_probabilities(), self._problem.order)

    def point_estimate(self) -> Ints:
        """(N,) the partition of least mean variation of information to seeded draws of q."""
        return self._estimate.copy()

    def confidence(self) -> Floats:
        """(N,) each row's confidence in the point estimate; see ``summaries.confidence``."""
        return summaries.confidence(self._labels, self._estimate)

    def log_predictive(self, x_complete: Any) -> Floats:
        """The log density of each row that was NaN, in row order, averaged over seeded draws of q."""
        return log_predictive(self._problem.bound, x_complete, [self._labels])

    @cached_property
    def _labels(self) -> Ints:
        return self.sample(int(np.clip(_SUMMARY_LABELS // self._q.n, *_SUMMARY_DRAWS)), self._seed).labels

    @cached_property
    def _estimate(self) -> Ints:
        return summaries.point_estimate(self._labels)

    def __repr__(self) -> str:
        count = len(self.elbo)
        iterations = f"{count} iteration{'' if count == 1 else 's'}"
        state = f"converged in {iterations}" if self.converged else f"not converged after {iterations}"
        advice = "a local optimum, often too sure of itself" if self.converged else "raise max_iter to go on"
        return (
            f"<Variational fit of {self._q.n:,} customers: {state} at ELBO {self.lower_bound:.6g}; {advice}>"
        )
