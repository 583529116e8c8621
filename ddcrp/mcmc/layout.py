"""A prior and its data, laid out for the kernel. Chains share one layout."""

from typing import Any

import numpy as np
from scipy import sparse

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp._runtime.jit import callback
from ddcrp._runtime.pointers import VECTOR, address_of
from ddcrp.arrays import Floats, Ints, Longs
from ddcrp.likelihoods.base import Bound
from ddcrp.mcmc.kernel.draw import LONG_ROW
from ddcrp.mcmc.kernel.pieces import NO_GATES
from ddcrp.mcmc.kernel.rows import LOG_TINY, TINY
from ddcrp.mcmc.kernel.running import NODE_FIELDS
from ddcrp.mcmc.kernel.state import LANES, State
from ddcrp.mcmc.kernel.sweep import begin, update
from ddcrp.prior import Prior
from ddcrp.weights import RunningWeights

# Beyond N tables, a move may hold two trial ones and a spare.
_SLACK = 4
_MAX_TABLE_CELLS = 5 * checks.MAX_CELLS


class Layout:
    """The kernel's customer ``k`` is row ``order[k]``: in time order, or else next to its neighbours."""

    def __init__(self, prior: Prior, bound: Bound) -> None:
        self.prior, self.bound, self.n = prior, bound, prior.n
        self.order = _order(prior)
        self.rank = np.argsort(self.order)
        #: The kernel's weights, and its α, are the prior's divided by ``exp(log_unit)``.
        self.log_unit = 0.0
        self.running = isinstance(prior.store, RunningWeights)
        self._shared = self._likelihood() | self._weights()

    def _likelihood(self) -> dict[str, Any]:
        statistics = self.bound.statistics[self.order]
        fields: dict[str, Any] = {"parameters": self.bound.parameters, "sparse": sparse.issparse(statistics)}
        if not fields["sparse"]:
            width = statistics.shape[1]
            padded = np.pad(statistics, ((0, 0), (0, -width % VECTOR)))
            return fields | {"statistics": padded, "width": width, "stride": padded.shape[1]}
        used = np.union1d(0, statistics.indices)
        if self.n * len(used) > _MAX_TABLE_CELLS:
            raise ValueError(
                f"x has {self.n:,} rows and uses {len(used) - 1:,} words, and rows × words is limited to "
                f"{_MAX_TABLE_CELLS:,}. Leave out the rarest words."
            )
        rows = {"row_starts": statistics.indptr, "row_words": np.searchsorted(used, statistics.indices)}
        return fields | rows | {"statistics": statistics.data, "width": len(used), "stride": len(used)}

    def _weights(self) -> dict[str, Any]:
        store = self.prior.store
        if isinstance(store, RunningWeights):
            times = store.time.times[self.order]
            least_gap = np.diff(times).min(initial=np.ptp(times))
            return {"running": True, "lazy": True, "times": times, "least_gap": least_gap, "rate": store.rate}
        starts, columns, logs = store.pairs.renumbered(self.order)
        self.log_unit = float(logs.max(initial=0.0))
        weights = np.empty_like(logs)
        pack(logs - self.log_unit if self.log_unit else logs, weights)
        rows = {"starts": starts, "ends": starts[1:], "columns": columns, "weights": weights}
        # Moves between partitions guess the weights as if they fell exponentially along the order.
        proxy = {"times": np.arange(self.n), "rate": 1 / self._typical_gap(starts, columns, weights)}
        longest, flat = np.diff(starts).max(), bool(weights.min(initial=1.0) == 1)
        return (
            rows
            | proxy
            | {"flat": flat, "lazy": bool(longest > LONG_ROW) and not flat, "longest_row": longest}
        )

    def _typical_gap(self, starts: Longs, columns: Ints, weights: Floats) -> float:
        row = np.argmax(np.diff(starts))
        pairs = slice(starts[row], starts[row + 1])
        shares = np.maximum(weights[pairs], TINY)
        return float(np.average(np.abs(columns[pairs] - row), weights=shares)) if len(shares) else 1.0

    def state(self, links: np.ndarray, rng: np.random.Generator) -> State:
        """A chain that starts from ``links``, in the caller's rows. ``rng`` must outlive it."""
        n, prior, source = self.n, self.prior, rng.bit_generator.ctypes
        s = State(n=n, log_n=np.log(n), sequential=prior.sequential, gates=NO_GATES, **self._shared)
        s.begin, s.update, s.formula = callback(begin).address, callback(update).address, self.bound.address
        s.next_double, s.generator = address_of(source.next_double), source.state_address
        s.lazy = s.lazy and not s.sparse
        s.log_alpha = np.log(prior.alpha) - self.log_unit
        s.log_normaliser = prior.log_normalisers.sum() - n * self.log_unit
        s.totals = np.exp(prior.store.log_totals[self.order] - self.log_unit)
        s.links = self.rank[links[self.order]]
        s.labels, s.rows_used = partitions.tables(s.links), n
        s.unused, s.active = np.arange(n + _SLACK, dtype=np.int32), np.arange(s.width + 1, dtype=np.int32)
        s.n_active = 1 if s.sparse else s.width
        s.zero_the_rest(_lengths(s), n + _SLACK)
        return s


def _lengths(s: State) -> dict[str, int]:
    """The arrays that do not have one element for each customer or table."""
    rows = s.n + _SLACK
    # A table can be offered twice, near and far; and the child lists hold blocks as well as customers.
    doubled = "offered masses offsets log_odds odds first_child next_sibling previous_sibling"
    return (
        {"tables": rows * s.stride, "subtrees": 0 if s.sparse else rows * s.stride, "lanes": rows * LANES}
        | {"nodes": rows * NODE_FIELDS}
        | dict.fromkeys(doubled.split(), 2 * rows)
        | dict.fromkeys(("piece", "scratch", "region"), s.stride)
    )


def pack(logs: Floats, weights: Floats) -> None:
    """Fill ``weights`` as the kernel stores them."""
    if logs.min(initial=0.0) > LOG_TINY:
        np.exp(logs, out=weights)
    else:
        np.exp(np.maximum(logs, LOG_TINY), out=weights)
        np.copyto(weights, logs, where=logs <= LOG_TINY)


def _order(prior: Prior) -> Longs:
    if prior.order is not None:
        return prior.order
    return np.arange(prior.n) if prior.distance is None else prior.distance.order
