"""One chain, with the moves that its prior allows. This is where Python hands over to the kernel."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.links.cycles import CycleSweep
from ddcrp.mcmc.kernel.links.sequential import SequentialSweep
from ddcrp.mcmc.kernel.partitions.moves import Moves
from ddcrp.mcmc.kernel.record import TRACES, Tally
from ddcrp.mcmc.kernel.regions.dishes import Dishes
from ddcrp.mcmc.kernel.regions.record import REGION_TRACES, Numbering
from ddcrp.mcmc.kernel.regions.split_merge import RegionMoves
from ddcrp.mcmc.kernel.run import run_regions, run_sequential, run_with_cycles
from ddcrp.mcmc.layout import Layout
from ddcrp.mcmc.learner import Learner
from ddcrp.prior import Prior

_FIRST_TRIES = 8.0
_REGION_TRIES = 2


class Recorded(NamedTuple):
    """Some draws of one chain."""

    #: Each link less its customer, in the kernel's order: ``(draws, N)``.
    offsets: Ints
    #: ``(draws, K)``, for the runner's K ``trace_names``.
    traces: Floats
    #: Each row's region, ``(draws, N)``, if there are regions.
    regions: Ints | None


class Runner(ABC):
    trace_names: tuple[str, ...] = TRACES
    #: Warm-up takes the chains to be this many times as slow as they seem. See `effort`.
    caution = 1.0

    def __init__(self, layout: Layout, chain: Chain, learner: Learner, rng: np.random.Generator) -> None:
        self.chain = chain
        self.learner = learner
        self.tally = Tally(chain.n)
        #: How many sweeps are made in place of one.
        self.repeats = 1
        self._bound = layout.bound
        self._rng = rng
        self._connect()

    def _connect(self) -> None:
        """Set the kernel's addresses, which no copy or pickle carries over."""
        self.chain.random.connect(self._rng)
        self.chain.tables.marginal = self._bound.marginal
        self.learner.connect()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._connect()

    def advance(self, draws: int, thin: int) -> Recorded:
        offsets = np.empty((draws, self.chain.n), dtype=np.int32)
        traces = np.empty((draws, len(self.trace_names)))
        regions = self._run(thin * self.repeats, offsets, traces)
        self.learner.raise_any_failure()
        return Recorded(offsets, traces, regions)

    @abstractmethod
    def _run(self, sweeps: int, offsets: Ints, traces: Floats) -> Ints | None:
        """Fill the two arrays. Return the regions, if there are any."""


class SequentialRunner(Runner):
    """With ``auto``, it adds moves between partitions."""

    def __init__(
        self, layout: Layout, chain: Chain, learner: Learner, rng: np.random.Generator, auto: bool
    ) -> None:
        super().__init__(layout, chain, learner, rng)
        self.sweep = SequentialSweep(chain)
        self.moves = Moves(chain.n, chain.weights.fading)
        self.moves.tries = _FIRST_TRIES if auto and chain.n > 1 else 0.0

    def _run(self, sweeps: int, offsets: Ints, traces: Floats) -> None:
        learning = self.learner.learning
        run_sequential(self.chain, self.sweep, self.moves, learning, self.tally, sweeps, offsets, traces)


class CycleRunner(Runner):
    """With ``auto``, it moves a learned decay together with the links."""

    # A few slow tables hide among many quick ones, so a further sweep is seldom wasted.
    caution = 2.0

    def __init__(
        self, layout: Layout, chain: Chain, learner: Learner, rng: np.random.Generator, auto: bool
    ) -> None:
        super().__init__(layout, chain, learner, rng)
        self.sweep = CycleSweep(chain)
        if auto:
            learner.learning.joint_tries = learner.learning.decay_tries

    def _run(self, sweeps: int, offsets: Ints, traces: Floats) -> None:
        run_with_cycles(self.chain, self.sweep, self.learner.learning, self.tally, sweeps, offsets, traces)


class RegionRunner(Runner):
    """With ``auto``, it also splits and merges whole regions."""

    trace_names = REGION_TRACES
    # A sweep is dear, and the regions are few, so their traces hide nothing.
    caution = 0.4

    def __init__(
        self,
        layout: Layout,
        chain: Chain,
        learner: Learner,
        rng: np.random.Generator,
        auto: bool,
        gamma: float,
    ) -> None:
        gamma = learner.starting_gamma(gamma)
        self.dishes = Dishes(chain.n, gamma)
        super().__init__(layout, chain, learner, rng)
        self.sweep = CycleSweep(chain)
        self.moves = RegionMoves(chain.n, _REGION_TRIES if auto else 0)
        self.numbering = Numbering(layout.rank)
        if auto:
            learner.learning.joint_tries = learner.learning.decay_tries
        # The chain's labels are its tables so far. They start with dishes from the prior.
        tables = chain.tables.labels
        chain.tables.labels = Prior.crp(int(tables.max()) + 1, gamma).sample(1, rng).labels[0, tables]

    def _connect(self) -> None:
        super()._connect()
        self.learner.connect_gamma(self.dishes)

    def _run(self, sweeps: int, offsets: Ints, traces: Floats) -> Ints:
        labels = np.empty_like(offsets)
        parts = self.sweep, self.dishes, self.moves, self.learner.learning, self.tally, self.numbering
        run_regions(self.chain, *parts, sweeps, offsets, traces, labels)
        return labels
