"""The prior: ``P(c_i = j) = w_ij / Z_i`` and ``P(c_i = i) = α / Z_i``, with ``Z_i = α + Σ_j w_ij``."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Ints, Longs
from ddcrp.decays import Constant, Decay, as_decay
from ddcrp.distances import Distance, Time
from ddcrp.pairs import Pairs
from ddcrp.table_weights import log_table_weights
from ddcrp.weights import Weights, from_decay, from_matrix

MAX_TABLE_WITH_CYCLES = 10
_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True, eq=False)
class Draws:
    """Independent draws of a prior. ``links`` and ``labels`` are ``(size, N)``."""

    links: Ints

    @cached_property
    def labels(self) -> Ints:
        return partitions.tables(self.links)

    @property
    def n_tables(self) -> Ints:
        return self.labels.max(axis=-1) + 1


class Prior:
    """Each customer links to another with weight ``decay(distance)``, or to itself with weight ``alpha``."""

    distance: Distance | None
    decay: Decay | None
    alpha: float
    #: How the weights are kept.
    store: Weights

    def __init__(self, distance: Distance, decay: Decay | Callable[[Floats], Any], alpha: float) -> None:
        self.distance = checks.instance("distance", distance, Distance, "a distance such as Time(t)")
        self.decay = as_decay(decay)
        self.alpha = checks.positive("alpha", alpha)
        self.store = from_decay(self.distance, self.decay)

    @classmethod
    def from_weights(cls, weights: Any, alpha: float) -> Self:
        """A prior from an ``N × N`` array or sparse matrix of affinities, whose diagonal is ignored."""
        prior = cls.__new__(cls)
        prior.distance = prior.decay = None
        prior.alpha = checks.positive("alpha", alpha)
        prior.store = from_matrix(weights)
        return prior

    @classmethod
    def crp(cls, n: int, alpha: float) -> Self:
        """The ordinary CRP: equal weight on every earlier row."""
        if checks.count("n", n) > checks.MAX_CELLS:
            raise ValueError(f"n is limited to {checks.MAX_CELLS:,}, not {n:,}")
        return cls(Time(np.arange(n)), Constant(), alpha)

    def replace(self, *, alpha: float | None = None, decay: Decay | None = None) -> "Prior":
        """The same prior with another α or decay."""
        prior = copy.copy(self)
        if alpha is not None:
            prior.alpha = checks.positive("alpha", alpha)
        if decay is None:
            return prior
        if self.distance is None:
            raise ValueError("decay cannot be set on a prior made from weights, which has no distance")
        return Prior(self.distance, decay, prior.alpha)

    @property
    def n(self) -> int:
        return self.store.n

    @property
    def order(self) -> Longs | None:
        """An order in which every link goes to an earlier customer, or None if there is none."""
        return self.store.order

    @property
    def sequential(self) -> bool:
        """Whether the links can form no cycle other than a self-link."""
        return self.order is not None

    @property
    def log_weights(self) -> Pairs:
        """Sparse rows of ``log w_ij``, heaviest first."""
        return self.store.pairs

    @property
    def log_normalisers(self) -> Floats:
        """``log Z_i``, ``(N,)``."""
        return np.logaddexp(np.log(self.alpha), self.store.log_totals)

    def log_weight_matrix(self, customers: Any = None) -> Floats:
        """``log w_ij`` among these customers (by default all), with ``log α`` on the diagonal."""
        rows = np.arange(self.n) if customers is None else checks.row_numbers("customers", customers, self.n)
        checks.matrix_size("the matrix of weights", len(rows))
        block = self._log_rows(rows)
        return block if customers is None else block[:, rows]

    def log_weight_row(self, customer: int) -> Floats:
        """One customer's ``log w_ij``, ``(N,)``, with ``log α`` for itself."""
        return self._log_rows(checks.row_numbers("customer", [customer], self.n))[0]

    def weights(self) -> Floats:
        """``w_ij``, ``(N, N)``, with zeros on the diagonal."""
        weights = np.exp(self.log_weight_matrix())
        np.fill_diagonal(weights, 0.0)
        return weights

    def link_probabilities(self, customer: int | None = None) -> Floats:
        """``P(c_i = j)``: ``(N, N)`` with rows that sum to 1, or the ``(N,)`` row of one customer."""
        if customer is None:
            return np.exp(self.log_weight_matrix() - self.log_normalisers[:, None])
        return np.exp(self.log_weight_row(customer) - self.log_normalisers[int(customer)])

    def sample(self, size: int, seed: Any = None) -> Draws:
        """Independent draws. One seed uses the same random numbers whatever α and the decay are."""
        size, rng = checks.sample_size(size, self.n, 10 * checks.MAX_CELLS), checks.generator(seed)
        alone = np.exp(np.log(self.alpha) - self.log_normalisers)
        alone[self.store.log_totals == -np.inf] = 1.0
        links = np.empty((size, self.n), dtype=np.int32)
        step = max(1, _BLOCK_CELLS // self.n)
        for block in np.split(links, range(step, size, step)):
            u = rng.random((*block.shape, 2))
            block[:] = np.where(u[..., 0] < alone, np.arange(self.n), self.store.quantiles(u[..., 1]))
        return Draws(links)

    def log_prob(self, links: Any) -> float:
        """The log probability of one link vector."""
        links = checks.links("links", links, self.n)
        logs = np.where(links == np.arange(self.n), np.log(self.alpha), self.store.log_of_links(links))
        return float(np.sum(logs - self.log_normalisers))

    def partition_log_prob(self, labels: Any) -> float:
        """The log probability of one partition: any N if sequential, otherwise tables of up to 10."""
        labels = np.asarray(labels)
        if labels.ndim != 1:
            raise ValueError(f"labels must be one partition, but has shape {labels.shape}")
        checks.one_each("labels", len(labels), self.n)
        checks.every("labels", labels, ~checks.missing(labels), "names of tables")
        labels = partitions.canonical(labels)
        if self.order is None:
            return self._log_weight_with_cycles(labels) - float(self.log_normalisers.sum())
        logs = self.store.log_at_own_table(labels)
        logs[self.order[np.unique(labels[self.order], return_index=True)[1]]] = np.log(self.alpha)
        return float(np.sum(logs - self.log_normalisers))

    def _log_weight_with_cycles(self, labels: Ints) -> float:
        sizes = np.bincount(labels)
        if sizes.max() > MAX_TABLE_WITH_CYCLES:
            raise ValueError(
                f"labels has a table of {sizes.max()}, but for a prior with cycles "
                f"the exact probability is limited to tables of {MAX_TABLE_WITH_CYCLES}"
            )
        tables = np.split(np.argsort(labels), np.cumsum(sizes)[:-1])
        return float(sum(log_table_weights(self.log_weight_matrix(table))[-1] for table in tables))

    def _log_rows(self, rows: Longs) -> Floats:
        block = self.store.log_rows(rows)
        block[np.arange(len(rows)), rows] = np.log(self.alpha)
        return block

    def __repr__(self) -> str:
        source = f"weights on {self.n} customers" if self.decay is None else f"{self.distance}, {self.decay}"
        return f"Prior({source}, alpha={self.alpha:g}, {'sequential' if self.sequential else 'with cycles'})"
