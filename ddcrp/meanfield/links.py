"""A distribution q over independent links, with customers numbered in sequential order."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from ddcrp.arrays import Floats, Ints, Longs
from ddcrp.meanfield import kernel
from ddcrp.meanfield.kernel import Candidates, Scores
from ddcrp.pairs import Pairs
from ddcrp.prior import Prior
from ddcrp.weights import RunningWeights

_BLOCK_PAIRS = 1 << 19


def candidates_of(prior: Prior, order: Longs) -> Candidates:
    """The prior's log weights, without listing the pairs where a formula gives them."""
    own = np.full(prior.n, np.log(prior.alpha))
    store = prior.store
    if not isinstance(store, RunningWeights):
        return Candidates(own, *prior.log_weights.renumbered(order), np.empty(0))
    times = store.time.times[order]
    nothing = Pairs(np.zeros(prior.n + 1, np.int64), np.empty(0, np.int32), np.empty(0))
    return Candidates(own, *nothing, store.rate * (times - times[0]))


def count_pairs(candidates: Candidates) -> int:
    """About how many candidates, or blocks of them, one pass looks at."""
    ages = candidates.ages
    near = np.arange(len(ages)) - np.searchsorted(ages, ages - kernel.NEGLIGIBLE)
    return len(candidates.columns) + int(near.sum()) + len(ages) ** 2 // (2 * kernel.BLOCK)


class SoftLinks(NamedTuple):
    """Independent links. Their probabilities are not stored, but worked out from these when needed."""

    candidates: Candidates
    scores: Scores

    @classmethod
    def untilted(cls, candidates: Candidates) -> Self:
        """q in proportion to the weights alone."""
        n = len(candidates.own)
        return cls(candidates, _blank_scores(np.zeros((n, 0))))

    @classmethod
    def certain(cls, links: Longs) -> Self:
        """q with all its probability on one link vector."""
        others = links != np.arange(len(links))
        starts = np.append(0, np.cumsum(others, dtype=np.int64))
        pairs = Pairs(starts, links[others].astype(np.int32), np.zeros(starts[-1]))
        return cls.untilted(Candidates(np.where(others, -np.inf, 0.0), *pairs, np.empty(0)))

    @classmethod
    def updated(cls, candidates: Candidates, subtrees: Floats, natural: Floats) -> tuple[Self, float]:
        """The forward pass: the new q, and its ``Σ q_ij (log w_ij − log q_ij)``."""
        q = cls(candidates, _blank_scores(subtrees))
        return q, kernel.forward(candidates, q.scores, np.ascontiguousarray(natural), *_scratch(q.n))

    @property
    def n(self) -> int:
        return len(self.candidates.own)

    def expected_statistics(self, statistics: Floats) -> tuple[Floats, Floats]:
        """The backward pass: the expected statistics of each customer's subtree, and of its own table."""
        subtrees = statistics.copy()
        self_links = np.empty(self.n)
        kernel.backward(self.candidates, self.scores, subtrees, self_links, *_scratch(self.n))
        return subtrees, self_links[:, None] * subtrees

    def blocks(self) -> Iterator[tuple[slice, Pairs]]:
        """Runs of customers, and their sparse rows of q. Each block overwrites the one before."""
        starts = np.zeros(self.n + 1, np.int64)
        targets, q = _scratch(self.n + _BLOCK_PAIRS)
        first = 0
        while first < self.n:
            rows = kernel.export(self.candidates, self.scores, first, starts, targets, q)
            filled = starts[rows]
            yield slice(first, first + rows), Pairs(starts[: rows + 1], targets[:filled], q[:filled])
            first += rows

    def sample(self, size: int, rng: np.random.Generator) -> Ints:
        """(size, N) independent link vectors."""
        links = np.empty((size, self.n), np.int32)
        for customers, (starts, targets, q) in self.blocks():
            # Rows sum to 1, so row r of a block covers (r, r + 1) of the running total.
            u = rng.random((len(starts) - 1, size)) + np.arange(len(starts) - 1)[:, None]
            found = np.searchsorted(np.cumsum(q), u, side="right").T
            links[:, customers] = targets[np.clip(found, starts[:-1], starts[1:] - 1)]
        return links


def _blank_scores(subtrees: Floats) -> Scores:
    n, width = subtrees.shape
    low = np.full((n // kernel.BLOCK + 1, width), np.inf)
    return Scores(subtrees, np.zeros((n, width)), np.zeros(n), low, -low)


def _scratch(size: int) -> tuple[Ints, Floats]:
    return np.empty(size, np.int32), np.empty(size)
