"""An exact law of the partition."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import ddcrp
from ddcrp.enumeration.listing import all_partitions, position


@dataclass(frozen=True, eq=False, repr=False)
class Exact:
    """The probability of every partition of ``n`` customers, impossible ones included.

    The partitions are always in the same order, so two laws can be compared row by row.
    ``log_evidence`` is log p(x), and 0 for a prior alone.
    """

    n: int
    log_probabilities: np.ndarray
    log_evidence: float = 0.0

    @property
    def labels(self) -> np.ndarray:
        """(partitions, N) read-only; one table first, everyone alone last."""
        return all_partitions(self.n)

    @property
    def probabilities(self) -> np.ndarray:
        """(partitions,) summing to 1."""
        return np.exp(self.log_probabilities)

    def index(self, labels: ArrayLike) -> np.ndarray:
        """The row of ``.labels`` for each partition in (..., N) ``labels``, however its tables are named."""
        labels = np.asarray(labels)
        if labels.shape[-1:] != (self.n,):
            raise ValueError(
                f"labels must have {self.n} customers on the last axis, not shape {labels.shape}"
            )
        return position(labels)

    def probability(self, labels: ArrayLike) -> np.ndarray:
        """The probability of each partition in (..., N) ``labels``."""
        return np.exp(self.log_probabilities[self.index(labels)])

    def frequencies(self, labels: ArrayLike) -> np.ndarray:
        """(partitions,) the share of the draws in (..., N) ``labels`` that equal each partition."""
        rows = self.index(labels).ravel()
        if not len(rows):
            raise ValueError("labels must hold at least one partition")
        return np.bincount(rows, minlength=len(self.labels)) / len(rows)

    def total_variation(self, other: "Exact | ArrayLike") -> float:
        """The most that any event's probability differs from another law's, or from (..., N) draws'."""
        if isinstance(other, Exact) and other.n != self.n:
            raise ValueError(f"other is a law of {other.n} customers, not {self.n}")
        theirs = other.probabilities if isinstance(other, Exact) else self.frequencies(other)
        return float(np.abs(self.probabilities - theirs).sum() / 2)

    def table_count(self) -> np.ndarray:
        """(N + 1,) the probability of exactly k tables, at position k."""
        return np.bincount(self.labels.max(axis=1) + 1, self.probabilities)

    def coclustering(self) -> np.ndarray:
        """(N, N) the probability that each pair shares a table."""
        probabilities = self.probabilities
        together = np.triu([probabilities @ (self.labels == seats[:, None]) for seats in self.labels.T], 1)
        return np.minimum(together + together.T, 1) + np.eye(self.n)

    def point_estimate(self) -> np.ndarray:
        """(N,) the partition of least expected variation of information; see ``summaries.point_estimate``."""
        return ddcrp.summaries.point_estimate(self.labels, self.probabilities)

    def confidence(self) -> np.ndarray:
        """(N,) each customer's confidence in the point estimate; see ``summaries.confidence``."""
        return ddcrp.summaries.confidence(self.labels, self.point_estimate(), self.probabilities)

    def __repr__(self) -> str:
        best = self.log_probabilities.argmax()
        return (
            f"<Exact law of {self.n} customers: the likeliest of {len(self.labels):,} partitions is "
            f"{self.labels[best].tolist()}, at {self.probabilities[best]:.3g}; "
            f"log evidence {self.log_evidence:.6g}>"
        )
