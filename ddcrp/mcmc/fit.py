"""The result of Gibbs sampling."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ddcrp import diagnostics, partitions, summaries
from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods.base import Bound
from ddcrp.mcmc.archive import Archive
from ddcrp.mcmc.batch import Traces
from ddcrp.mcmc.learning import Learned
from ddcrp.mcmc.predictive import log_predictive
from ddcrp.prior import Prior
from ddcrp.summaries.comparison import compare
from ddcrp.summaries.pairwise import check_coclustering_size

if TYPE_CHECKING:
    import pandas as pd

# The point estimate is taken over evenly spaced draws once draws × N passes this, but over no fewer than these.
_ESTIMATE_LABELS = 2_000_000
_ESTIMATE_DRAWS = 100


class Fit(Traces):
    """Posterior draws. ``links`` and ``labels`` are ``(chains, draws, N)``, and are expanded when asked for."""

    def __init__(
        self,
        traces: dict[str, np.ndarray],
        archive: Archive,
        prior: Prior,
        bound: Bound,
        learned: Learned,
        plain: bool,
    ) -> None:
        super().__init__(traces)
        self.prior = prior
        #: What was learned, and within what range.
        self.learned = learned
        self._archive, self._bound, self._plain = archive, bound, plain
        self._chains, self._draws = self.log_joint.shape

    @cached_property
    def links(self) -> Ints:
        return self._collect(self._link_blocks())

    @cached_property
    def labels(self) -> Ints:
        return self._collect(self._label_blocks())

    def point_estimate(self) -> Ints:
        """``(N,)``: the partition with the least mean variation of information to the draws."""
        return self._estimate.copy()

    def confidence(self) -> Floats:
        """``(N,)``: each row's mean probability of sitting with the others at its table, or of sitting alone."""
        return self._comparison[1].copy()

    def coclustering(self) -> Floats:
        """``(N, N)``: the share of draws in which two rows sit together."""
        check_coclustering_size(self._bound.n)
        return summaries.coclustering(self.labels)

    def log_predictive(self, x_complete: Any) -> Floats:
        """The log posterior predictive density of each row that was NaN in ``x``, in row order."""
        return log_predictive(self._bound, x_complete, self._label_blocks())

    def learned_prior(self) -> Prior:
        """The prior, with whatever was learned held at its posterior median."""
        prior = self.prior.replace(alpha=float(np.median(self.alpha)))
        if prior.decay is None or self.learned.decay_range is None:
            return prior
        return prior.replace(decay=prior.decay.with_parameter(float(np.median(self.decay_parameter))))

    @property
    def traces(self) -> dict[str, np.ndarray]:
        """What convergence is judged on. None of it depends on how tables are numbered."""
        names = ["log_joint", "n_tables", "largest_table"]
        names += ["alpha"] * self.learned.alpha + ["decay_parameter"] * (self.learned.decay_range is not None)
        return {name: getattr(self, name) for name in names} | {"distance_to_estimate": self._comparison[0]}

    def summary(self) -> "pd.DataFrame":
        """A row for each trace: ``mean``, ``sd``, ``5%``, ``95%``, ``r_hat``, ``ess``, ``converged`` and ``note``."""
        return self._diagnosis.table()

    @property
    def converged(self) -> bool:
        """Whether R̂ < 1.05 and the effective sample size is over 100 on every trace that varies."""
        return self._diagnosis.converged

    @property
    def verdict(self) -> str:
        """Whether the chains converged, and if not what to do, in words."""
        return self._diagnosis.verdict("Use moves='auto', or run longer." if self._plain else "Run longer.")

    def __repr__(self) -> str:
        size = f"{self._chains} × {self._draws:,} draws of {self._bound.n:,} customers"
        return f"<Gibbs fit: {size}, {self._estimate.max() + 1:,} tables. {self.verdict}{self.learned.note}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("links", "labels")}

    def _link_blocks(self, each: int | None = None) -> Iterator[Ints]:
        """Blocks ``(draws, N)``, chain after chain: all draws, or ``each`` evenly spaced ones of each chain."""
        count = min(each or self._draws, self._draws)
        draws = ((np.arange(count) + 0.5) * self._draws / count).astype(np.int64)
        for chain in range(self._chains):
            yield from self._archive.links(chain, draws)

    def _label_blocks(self, each: int | None = None) -> Iterator[Ints]:
        return map(partitions.tables, self._link_blocks(each))

    def _collect(self, blocks: Iterator[Ints]) -> Ints:
        whole, done = np.empty((self._chains * self._draws, self._bound.n), dtype=np.int32), 0
        for block in blocks:
            whole[done : done + len(block)] = block
            done += len(block)
        return whole.reshape(self._chains, self._draws, -1)

    @cached_property
    def _estimate(self) -> Ints:
        draws = max(_ESTIMATE_DRAWS, _ESTIMATE_LABELS // self._bound.n)
        return summaries.point_estimate(np.concatenate(list(self._label_blocks(-(-draws // self._chains)))))

    @cached_property
    def _comparison(self) -> tuple[Floats, Floats]:
        """Each draw's distance to the point estimate, and each row's confidence, in one pass."""
        distances, confidence = [], np.zeros(self._bound.n)
        for labels in self._label_blocks():
            parts = compare(labels, np.full(len(labels), 1 / self.log_joint.size), self._estimate)
            distances.append(parts[0])
            confidence += parts[1]
        return np.concatenate(distances).reshape(self.log_joint.shape), np.minimum(confidence, 1.0)

    @cached_property
    def _diagnosis(self) -> diagnostics.Diagnosis:
        draws = max(_ESTIMATE_DRAWS, _ESTIMATE_LABELS // self._bound.n)
        sample = np.concatenate(list(self._label_blocks(min(-(-draws // self._chains), 50))))
        return diagnostics.Diagnosis(self.traces, sample.reshape(self._chains, -1, self._bound.n))
