"""One chain, and where the chains of a run start."""

from typing import Any

import numpy as np

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp._runtime.jit import callback
from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.hyperpriors import Learning
from ddcrp.mcmc.kernel.blocks import add_blocks, rebuild_blocks, settle_blocks
from ddcrp.mcmc.kernel.bridge import bridge, cross
from ddcrp.mcmc.kernel.closed import redraw_links
from ddcrp.mcmc.kernel.moves import MOVE_FIELDS, REPERTOIRE, regroup
from ddcrp.mcmc.kernel.record import TRACES, run
from ddcrp.mcmc.layout import Layout
from ddcrp.mcmc.learner import Learner
from ddcrp.pairs import Pairs
from ddcrp.prior import Prior

_MAX_RAISES = 40


class Chain:
    def __init__(self, layout: Layout, start: Ints, rng: np.random.Generator) -> None:
        self.rng, self.state = rng, layout.state(start, rng)
        self.learner: Learner | None = None

    def choose_stages(self, auto: bool, learning: Learning, distances: Pairs | None, number: int) -> None:
        """Add to the sweep what this run needs. Nothing else is compiled."""
        s = self.state
        if learning.alpha is not False or learning.decay is not False:
            self.learner = Learner(s, learning, distances, number)
        if not (s.sequential or s.sparse):
            s.rebuild_blocks, s.add_blocks = callback(rebuild_blocks).address, callback(add_blocks).address
            s.settle_blocks = callback(settle_blocks).address
        if auto and s.sequential and s.n > 1:
            s.regroup = callback(regroup).address
            s.repertoire = np.zeros(REPERTOIRE * MOVE_FIELDS, dtype=np.int32)
        if auto and not s.sequential and s.decay_tries:
            s.bridge, s.cross = callback(bridge).address, callback(cross).address
        if s.sequential and (s.regroup or s.decay_tries):
            s.redraw_links = callback(redraw_links).address

    def advance(self, draws: int, thin: int) -> tuple[Ints, Floats]:
        """The offsets ``(draws, N)`` and traces ``(draws, len(TRACES))`` of the next draws."""
        s = self.state
        offsets, traces = np.empty((draws, s.n), dtype=np.int32), np.empty((draws, len(TRACES)))
        run(s, thin * s.repeats, offsets, traces)
        if self.learner is not None:
            self.learner.check()
        return offsets, traces


def streams(rng: np.random.Generator, chains: int) -> list[np.random.Generator]:
    """A generator for each chain. The first is the same however many there are."""
    return [np.random.Generator(np.random.SFC64(key)) for key in rng.integers(2**63, size=chains)]


def starting_links(prior: Prior, chains: int, given: Any, rng: np.random.Generator) -> Ints:
    """Unless ``given``: singletons, then draws of the prior with α raised until their partitions differ."""
    if given is not None:
        if prior.log_prob(checks.links("start", given, prior.n)) == -np.inf:
            raise ValueError("start has a link that the prior does not allow")
        return np.tile(np.asarray(given, dtype=np.int32), (chains, 1))
    starts = np.tile(np.arange(prior.n, dtype=np.int32), (chains, 1))
    seen = {starts[0].tobytes()}
    for start in starts[1:]:
        alpha = prior.alpha
        for _ in range(_MAX_RAISES):
            start[:] = prior.replace(alpha=alpha).sample(1, rng).links[0]
            labels = partitions.tables(start)
            if labels.tobytes() not in seen:
                break
            # Too many tables are as alike as too few, so come back down from singletons.
            alpha = alpha / 3 if labels[-1] == prior.n - 1 else min(max(4 * alpha, 1e-3), 1e100)
        seen.add(labels.tobytes())
    return starts
