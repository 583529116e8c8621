"""The results of sampling `ddcrp.Regions`."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ddcrp import partitions
from ddcrp.arrays import Ints, Longs
from ddcrp.likelihoods.bound import Bound
from ddcrp.mcmc.archive import Archive
from ddcrp.mcmc.batch import Batch
from ddcrp.mcmc.fit import Fit
from ddcrp.mcmc.hyperpriors import Learned
from ddcrp.regions import Regions


class RegionBatch(Batch):
    """A `Batch` whose ``labels`` are regions, with the further traces of a `RegionFit`."""

    def __init__(
        self, traces: dict[str, np.ndarray], offsets: list[list[Ints]], archive: Archive, labels: Ints
    ) -> None:
        super().__init__(traces, offsets, archive)
        self.labels = labels


class RegionFit(Fit):
    """A `Fit` of `ddcrp.Regions`. Its ``labels``, and every summary of them, are the regions.

    Attributes
    ----------
    n_regions, largest_region : (chains, draws) array of int
        The number of regions, and the size of the largest. There is no ``largest_table``.
    n_tables : (chains, draws) array of int
        The number of tables that the links make.
    gamma : (chains, draws) array of float
    prior : Prior
        The prior over links, as it was given.
    """

    _noun = "region"
    n_regions: np.ndarray
    largest_region: np.ndarray
    gamma: np.ndarray

    def __init__(
        self,
        traces: dict[str, np.ndarray],
        archive: Archive,
        regions: Archive,
        prior: Regions,
        bound: Bound,
        learned: Learned,
        plain: bool,
    ) -> None:
        super().__init__(traces, archive, prior.prior, bound, learned, plain)
        self._regions = regions

    @cached_property
    def tables(self) -> Ints:
        """Every draw's tables, ``(chains, draws, N)``. They are expanded on first use."""
        return partitions.tables(self.links)

    def parts(self) -> Ints:
        """Divide each region of the point estimate into its connected parts.

        Returns
        -------
        labels : (N,) array of int
            See `partitions.connected_parts`. Two rows are neighbours if either can link to the other.
        """
        pairs = self.learned_prior().prior.log_weights
        return partitions.connected_parts(self._estimate, np.column_stack((pairs.rows(), pairs.columns)))

    def learned_prior(self) -> Regions:  # type: ignore[override]
        """The prior, with whatever was learned held at its posterior median.

        Returns
        -------
        Regions
        """
        return Regions(super().learned_prior(), float(np.median(self.gamma)))

    def _partition_traces(self) -> list[str]:
        return ["n_regions", "largest_region"]

    def _labels_of(self, chain: int, draws: Longs) -> Iterator[Ints]:
        return (block.astype(np.int32) for block in self._regions.read(chain, draws))
