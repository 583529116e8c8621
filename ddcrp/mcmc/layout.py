"""A prior and its data, laid out for the kernel. Chains share one layout."""

import numpy as np
from scipy import sparse

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Longs
from ddcrp.likelihoods.bound import Bound
from ddcrp.mcmc.kernel.chain import Chain, Links
from ddcrp.mcmc.kernel.chance import Random
from ddcrp.mcmc.kernel.tables import Rows, Tables
from ddcrp.mcmc.kernel.weights import TINY, Fading, Weights, pack
from ddcrp.pairs import Pairs
from ddcrp.prior import Prior
from ddcrp.weights import RunningWeights

_MAX_TABLE_CELLS = 5 * checks.MAX_CELLS


class Layout:
    """The kernel's customer ``k`` is row ``order[k]``: in time order, or else next to its neighbours."""

    def __init__(self, prior: Prior, bound: Bound, regions: bool) -> None:
        self.prior = prior
        self.bound = bound
        self.order = _order(prior)
        self.rank = np.argsort(self.order)
        self.rows = _rows(bound, self.order)
        #: Whether to use the short cuts of a sequential prior. The sampler of regions does not.
        self.sequential = prior.sequential and not regions
        self.running = self.sequential and isinstance(prior.store, RunningWeights)
        starts, columns, logs = (
            _no_pairs(prior.n) if self.running else prior.store.pairs.renumbered(self.order)
        )
        #: The kernel's weights, and its α, are the prior's divided by ``exp(log_unit)``. None is then over 1.
        self.log_unit = float(logs.max(initial=0.0))
        #: The stored weights, in the kernel's form.
        self.pairs = Pairs(starts, columns, np.empty_like(logs))
        pack(logs - self.log_unit if self.log_unit else logs, self.pairs.values)

    def chain(self, links: np.ndarray) -> Chain:
        """A chain that starts from ``links``, which are in the caller's rows."""
        targets = self.rank[links[self.order]]
        tables = Tables(self.rows, partitions.tables(targets))
        return Chain(
            n=self.prior.n, links=Links(targets), tables=tables, weights=self.weights(), random=Random()
        )

    def weights(self) -> Weights:
        """The prior's weights. Their values are shared, and the rest is the caller's to change."""
        return Weights(
            log_alpha=np.log(self.prior.alpha) - self.log_unit,
            totals=np.exp(self.prior.store.log_totals[self.order] - self.log_unit),
            running=self.running,
            fading=self._fading(),
            starts=self.pairs.starts,
            ends=self.pairs.starts[1:].copy(),
            columns=self.pairs.columns,
            values=self.pairs.values,
        )

    def distances(self) -> Floats:
        """The distance of each stored pair."""
        prior = self.prior
        if self.running or prior.distance is None or prior.decay is None:
            return np.empty(0)
        return prior.distance.pairs(prior.decay.reach).renumbered(self.order).values

    def _fading(self) -> Fading:
        """Running weights themselves, or else a rough likeness of the stored ones along the order."""
        store = self.prior.store
        if self.running and isinstance(store, RunningWeights):
            return Fading(store.time.times[self.order], store.rate)
        starts, columns, values = self.pairs
        row = np.argmax(np.diff(starts))
        edges = slice(starts[row], starts[row + 1])
        shares = np.maximum(values[edges], TINY)
        typical_gap = np.average(np.abs(columns[edges] - row), weights=shares) if len(shares) else 1.0
        return Fading(np.arange(self.prior.n, dtype=float), 1 / typical_gap)


def _order(prior: Prior) -> Longs:
    if prior.order is not None:
        return prior.order
    return np.arange(prior.n) if prior.distance is None else prior.distance.order


def _no_pairs(n: int) -> Pairs:
    return Pairs(np.zeros(n + 1, dtype=np.int64), np.empty(0, dtype=np.int32), np.empty(0))


def _rows(bound: Bound, order: Longs) -> Rows:
    statistics = bound.statistics[order]
    if not sparse.issparse(statistics):
        return Rows(width=statistics.shape[1], dense=statistics)
    used = np.union1d(0, statistics.indices)
    if bound.n * len(used) > _MAX_TABLE_CELLS:
        raise ValueError(
            f"the data have {bound.n:,} rows and use {len(used) - 1:,} words, and rows times words is "
            f"limited to {_MAX_TABLE_CELLS:,}. Leave out the rarest words."
        )
    return Rows(
        width=len(used),
        dense=np.empty((0, 0)),
        sparse=True,
        starts=statistics.indptr,
        words=np.searchsorted(used, statistics.indices),
        counts=statistics.data,
    )
