"""Draws of several chains, as the caller sees them."""

from functools import cached_property

import numpy as np

from ddcrp import partitions
from ddcrp.arrays import Ints
from ddcrp.mcmc.archive import Archive


class Traces:
    """One value for each chain and draw. Every attribute has the shape ``(chains, draws)``.

    Attributes
    ----------
    log_joint : ndarray
        ``log p(links | α, decay) + log p(x | links)``.
    n_tables, largest_table : ndarray of int
        The number of tables, and the number of customers at the largest.
    alpha : ndarray
    decay_parameter : ndarray
        The decay's width, scale or midpoint, or NaN if it has none.
    """

    log_joint: np.ndarray
    n_tables: np.ndarray
    largest_table: np.ndarray
    alpha: np.ndarray
    decay_parameter: np.ndarray

    def __init__(self, traces: dict[str, np.ndarray]) -> None:
        vars(self).update(traces)


class Batch(Traces):
    """The draws of one call of `Sampler.advance`, with the same traces as a `Fit`."""

    def __init__(self, traces: dict[str, np.ndarray], offsets: list[list[Ints]], archive: Archive) -> None:
        super().__init__(traces)
        self._offsets = offsets
        self._archive = archive

    @cached_property
    def links(self) -> Ints:
        """Each customer's link, in shape ``(chains, draws, N)``."""
        return self._archive.expand(np.concatenate(self._offsets, axis=1))

    @cached_property
    def labels(self) -> Ints:
        """Each customer's table, in shape ``(chains, draws, N)``."""
        return partitions.tables(self.links)
