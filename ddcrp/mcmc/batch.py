"""Draws of several chains, as the caller sees them."""

from functools import cached_property

import numpy as np

from ddcrp import partitions
from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.archive import Archive
from ddcrp.mcmc.hyperpriors import Learning
from ddcrp.mcmc.kernel.record import TRACES
from ddcrp.mcmc.layout import Layout
from ddcrp.prior import Prior


class Traces:
    """One value for each chain and draw: every attribute is ``(chains, draws)``."""

    def __init__(self, traces: dict[str, np.ndarray]) -> None:
        #: ``log p(links | α, decay) + log p(x | links)``.
        self.log_joint = traces["log_joint"]
        self.n_tables = traces["n_tables"]
        self.largest_table = traces["largest_table"]
        self.alpha = traces["alpha"]
        #: The decay's width, scale or midpoint; NaN if it has none.
        self.decay_parameter = traces["decay_parameter"]


class Batch(Traces):
    """The draws of one call of `Sampler.advance`. ``links`` and ``labels`` are ``(chains, draws, N)``."""

    def __init__(self, traces: dict[str, np.ndarray], offsets: list[list[Ints]], archive: Archive) -> None:
        super().__init__(traces)
        self._offsets, self._archive = offsets, archive

    @cached_property
    def links(self) -> Ints:
        return self._archive.expand(np.concatenate(self._offsets, axis=1))

    @cached_property
    def labels(self) -> Ints:
        return partitions.tables(self.links)


def named_traces(recorded: Floats, prior: Prior, layout: Layout, learning: Learning) -> dict[str, np.ndarray]:
    """The kernel's traces ``(chains, draws, len(TRACES))``, in the caller's units."""
    raw, shape = dict(zip(TRACES, np.moveaxis(recorded, -1, 0), strict=True)), recorded.shape[:2]
    fixed = np.nan if prior.decay is None or prior.decay.parameter is None else prior.decay.parameter
    alpha = (
        np.full(shape, prior.alpha) if learning.alpha is False else np.exp(raw["log_alpha"] + layout.log_unit)
    )
    return {
        "log_joint": raw["log_joint"] + layout.bound.constants.sum(),
        "n_tables": raw["n_tables"].astype(np.int64),
        "largest_table": raw["largest_table"].astype(np.int64),
        "alpha": alpha,
        "decay_parameter": np.full(shape, float(fixed))
        if learning.range is None
        else np.exp(raw["log_decay"]),
    }
