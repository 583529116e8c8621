"""One chain, with the moves that its prior allows. This is where Python hands over to the kernel."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.links.cycles import CycleSweep
from ddcrp.mcmc.kernel.links.sequential import SequentialSweep
from ddcrp.mcmc.kernel.partitions.moves import Moves
from ddcrp.mcmc.kernel.record import TRACES, Tally
from ddcrp.mcmc.kernel.run import run_sequential, run_with_cycles
from ddcrp.mcmc.layout import Layout
from ddcrp.mcmc.learner import Learner

_FIRST_TRIES = 8.0


class Runner(ABC):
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

    def advance(self, draws: int, thin: int) -> tuple[Ints, Floats]:
        """The offsets ``(draws, N)`` and traces ``(draws, len(TRACES))`` of the next draws."""
        offsets = np.empty((draws, self.chain.n), dtype=np.int32)
        traces = np.empty((draws, len(TRACES)))
        self._run(thin * self.repeats, offsets, traces)
        self.learner.raise_any_failure()
        return offsets, traces

    @abstractmethod
    def _run(self, sweeps: int, offsets: Ints, traces: Floats) -> None: ...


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

    def __init__(
        self, layout: Layout, chain: Chain, learner: Learner, rng: np.random.Generator, auto: bool
    ) -> None:
        super().__init__(layout, chain, learner, rng)
        self.sweep = CycleSweep(chain)
        if auto:
            learner.learning.joint_tries = learner.learning.decay_tries

    def _run(self, sweeps: int, offsets: Ints, traces: Floats) -> None:
        run_with_cycles(self.chain, self.sweep, self.learner.learning, self.tally, sweeps, offsets, traces)
