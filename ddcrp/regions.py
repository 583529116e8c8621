"""The region-level ddCRP of Ghosh, Ungureanu, Sudderth and Blei (2011)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp.arrays import Ints, Longs
from ddcrp.prior import Prior


@dataclass(frozen=True, eq=False)
class RegionDraws:
    """Independent draws of a `Regions` prior.

    Attributes
    ----------
    links : (size, N) array of int
    labels : (size, N) array of int
        Each customer's region, numbered from 0 by first appearance.
    """

    links: Ints
    labels: Ints

    @cached_property
    def tables(self) -> Ints:
        """Each customer's table, ``(size, N)``."""
        return partitions.tables(self.links)

    @property
    def n_tables(self) -> Ints:
        """The number of tables in each draw, ``(size,)``."""
        return self.tables.max(axis=-1) + 1

    @property
    def n_regions(self) -> Ints:
        """The number of regions in each draw, ``(size,)``."""
        return self.labels.max(axis=-1) + 1


@dataclass(frozen=True, eq=False)
class Regions:
    """Links make tables, and the tables then choose dishes by an ordinary CRP.

    All the customers who eat one dish form a *region*, and share one set of parameters. So many small
    tables do no harm: they only say that neighbours tend to agree. `ddcrp.exact` and `ddcrp.gibbs` take
    this in place of a prior, and their ``labels`` are then the regions.

    Parameters
    ----------
    prior : Prior
        The prior over links.
    gamma : float
        The concentration of the CRP over tables. A larger one gives more regions.

    Examples
    --------
    >>> import ddcrp
    >>> links = ddcrp.Prior(ddcrp.distances.Time(range(9)), ddcrp.decays.Window(2), alpha=0.1)
    >>> x = [0.1, -0.1, 0.0, 5.0, 5.1, 4.9, 0.0, 0.1, -0.1]
    >>> likelihood = ddcrp.likelihoods.GaussianKnownVariance(sd=0.2, prior_sd=5)
    >>> ddcrp.exact(ddcrp.Regions(links), likelihood, x).point_estimate().tolist()
    [0, 0, 0, 1, 1, 1, 0, 0, 0]
    """

    prior: Prior
    gamma: float = 1.0

    def __post_init__(self) -> None:
        checks.instance("prior", self.prior, Prior, "a Prior")
        checks.field(self, "gamma")

    @property
    def n(self) -> int:
        """The number of customers, N."""
        return self.prior.n

    @property
    def order(self) -> Longs | None:
        """The `Prior.order` of the links."""
        return self.prior.order

    def sample(self, size: int, seed: Any = None) -> RegionDraws:
        """Draw links, and then regions.

        Parameters
        ----------
        size : int
            The number of independent draws.
        seed : int or numpy.random.Generator, optional
            It gives the same links as it does in `Prior.sample`.

        Returns
        -------
        RegionDraws
        """
        rng = checks.generator(seed)
        draws = self.prior.sample(size, rng)
        return RegionDraws(draws.links, self._serve(draws.labels, rng))

    def _serve(self, tables: Ints, rng: np.random.Generator) -> Ints:
        """Draw the regions, given the tables ``(size, N)``."""
        # The first k customers of a CRP are a CRP of k, so one of the greatest length serves every draw.
        dishes = Prior.crp(int(tables.max()) + 1, self.gamma).sample(len(tables), rng).labels
        return np.take_along_axis(dishes, tables, axis=1)


def links_prior(prior: Any) -> Prior:
    """The prior over links in the ``prior`` argument of an inference call.

    Parameters
    ----------
    prior : Prior or Regions

    Returns
    -------
    Prior
    """
    return prior.prior if isinstance(prior, Regions) else checks.instance("prior", prior, Prior, "a Prior")
