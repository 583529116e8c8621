"""The result of Gibbs sampling."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ddcrp import diagnostics, partitions, summaries
from ddcrp._runtime.threads import on_threads
from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods.base import Bound
from ddcrp.mcmc.archive import Archive
from ddcrp.mcmc.batch import Traces
from ddcrp.mcmc.hyperpriors import Learned
from ddcrp.mcmc.predictive import log_predictive
from ddcrp.prior import Prior
from ddcrp.summaries.comparison import compare
from ddcrp.summaries.pairwise import check_coclustering_size

if TYPE_CHECKING:
    import pandas as pd

# The point estimate is over evenly spaced draws: as many as make this many labels, and at least this many.
_ESTIMATE_LABELS = 2_000_000
_ESTIMATE_DRAWS = 100


class Fit(Traces):
    """Posterior draws. ``links`` and ``labels`` are ``(chains, draws, N)``, expanded on first use."""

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
        return self._collect(lambda chain: self._archive.links(chain, np.arange(self._draws)))

    @cached_property
    def labels(self) -> Ints:
        return self._collect(self._labels_of)

    def point_estimate(self) -> Ints:
        """``(N,)``: the partition with the least mean variation of information to the draws."""
        return self._estimate.copy()

    def confidence(self) -> Floats:
        """``(N,)``: each row's mean probability of sitting with the rest of its table, or else alone."""
        return self._comparison[1].copy()

    def coclustering(self) -> Floats:
        """``(N, N)``: the share of draws in which two rows sit together."""
        check_coclustering_size(self._bound.n)
        return summaries.coclustering(self.labels)

    def log_predictive(self, x_complete: Any) -> Floats:
        """The log posterior predictive density of each row that was NaN in ``x``, in row order."""
        blocks = (block for chain in range(self._chains) for block in self._labels_of(chain))
        return log_predictive(self._bound, x_complete, blocks)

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
        """A row for each trace: mean, sd, 5%, 95%, r_hat, ess, converged and a note."""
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
        return {
            name: value for name, value in vars(self).items() if name not in ("links", "labels", "_sample")
        }

    def _labels_of(self, chain: int, count: int | None = None) -> Iterator[Ints]:
        """Blocks ``(draws, N)`` of one chain: all its draws, or ``count`` evenly spaced ones."""
        count = min(count or self._draws, self._draws)
        draws = ((np.arange(count) + 0.5) * self._draws / count).astype(np.int64)
        return map(partitions.tables, self._archive.links(chain, draws))

    def _collect(self, blocks_of: Callable[[int], Iterator[Ints]]) -> Ints:
        whole = np.empty((self._chains, self._draws, self._bound.n), dtype=np.int32)
        for chain in range(self._chains):
            np.concatenate(list(blocks_of(chain)), out=whole[chain])
        return whole

    @cached_property
    def _sample(self) -> Ints:
        count = -(-max(_ESTIMATE_DRAWS, _ESTIMATE_LABELS // self._bound.n) // self._chains)
        return np.array([np.concatenate(list(self._labels_of(c, count))) for c in range(self._chains)])

    @cached_property
    def _estimate(self) -> Ints:
        return summaries.point_estimate(self._sample)

    @cached_property
    def _comparison(self) -> tuple[Floats, Floats]:
        """Each draw's distance to the point estimate, and each row's confidence, in one pass."""
        estimate, share = self._estimate, 1 / self.log_joint.size

        def of_chain(chain: int) -> tuple[Floats, Floats]:
            distances, confidence = [], np.zeros(self._bound.n)
            for labels in self._labels_of(chain):
                parts = compare(labels, np.full(len(labels), share), estimate)
                distances.append(parts[0])
                confidence += parts[1]
            return np.concatenate(distances), confidence

        distances, confidences = zip(*on_threads(of_chain, self._chains), strict=True)
        return np.array(distances), np.minimum(np.sum(confidences, axis=0), 1.0)

    @cached_property
    def _diagnosis(self) -> diagnostics.Diagnosis:
        return diagnostics.Diagnosis(self.traces, self._sample[:, :: 1 + self._sample.shape[1] // 64])
