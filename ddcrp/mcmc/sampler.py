"""Several chains, run on threads a batch at a time."""

from functools import partial
from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp._runtime.threads import on_threads
from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods import Likelihood
from ddcrp.likelihoods.base import bind
from ddcrp.mcmc.archive import BLOCK_CELLS, Archive
from ddcrp.mcmc.batch import Batch, named_traces
from ddcrp.mcmc.chain import Chain, starting_links, streams
from ddcrp.mcmc.effort import Effort
from ddcrp.mcmc.fit import Fit
from ddcrp.mcmc.hyperpriors import Learning
from ddcrp.mcmc.layout import Layout
from ddcrp.mcmc.learner import stored_distances
from ddcrp.prior import Prior

MOVES = ("auto", "links")


class Sampler:
    """The Gibbs sampler of `gibbs`, to run in parts. The draws do not depend on how the run is divided.

    ``start`` is a link vector for every chain to start from, in place of dispersed ones.
    """

    def __init__(
        self,
        prior: Prior,
        likelihood: Likelihood,
        x: Any,
        *,
        warmup: int = 500,
        chains: int = 4,
        thin: int = 1,
        learn_alpha: Any = False,
        learn_decay: Any = False,
        moves: str = "auto",
        start: Any = None,
        seed: Any = None,
    ) -> None:
        self.prior = checks.instance("prior", prior, Prior, "a Prior")
        self.warmup, self.thin = checks.count("warmup", warmup, 0), checks.count("thin", thin)
        self.chains = checks.count("chains", chains)
        self.moves = checks.choice("moves", moves, MOVES)
        #: How many draws each chain has made, warm-up included.
        self.done = 0
        rng, bound = checks.generator(seed), bind(likelihood, x, prior.n)
        self._learning = Learning(prior, learn_alpha, learn_decay)
        self._layout = Layout(self._learning.prior, bound)
        generators = streams(rng, self.chains)
        #: The links that the chains start from, ``(chains, N)``.
        self.start = starting_links(self._learning.narrowest_start(), self.chains, start, rng)
        distances = None if self._learning.range is None else stored_distances(self._layout)
        self._chains = [Chain(self._layout, *parts) for parts in zip(self.start, generators, strict=True)]
        for number, chain in enumerate(self._chains):
            chain.choose_stages(moves == "auto", self._learning, distances, number)
        self._effort = Effort([chain.state for chain in self._chains], self.warmup, moves == "auto")
        self._archive = Archive(self._layout.order, self.chains)
        self._traces: list[Floats] = []

    @property
    def batch_size(self) -> int:
        """A number of draws that takes a moment and little memory, whatever N is."""
        return max(1, min(250, BLOCK_CELLS // self.prior.n) // self.thin)

    def advance(self, draws: int) -> Batch:
        """Make more draws in every chain, and return them. Those after warm-up are kept for `result`."""
        end, parts = self.done + checks.count("draws", draws), []
        while self.done < end:
            size = self._effort.next_stop(self.done, min(end, self.done + self.batch_size)) - self.done
            offsets, traces = zip(*on_threads(partial(self._advance_chain, size), self.chains), strict=True)
            parts.append(list(offsets))
            self._traces.append(np.stack(traces))
            self.done += size
            self._effort.review(self.done, self._traces)
        return Batch(self._named(np.concatenate(self._traces[-len(parts) :], axis=1)), parts, self._archive)

    def _advance_chain(self, draws: int, number: int) -> tuple[Ints, Floats]:
        offsets, traces = self._chains[number].advance(draws, self.thin)
        if self.done >= self.warmup:
            self._archive.append(number, offsets)
        return offsets, traces

    def _named(self, traces: Floats) -> dict[str, np.ndarray]:
        return named_traces(traces, self.prior, self._layout, self._learning)

    def result(self) -> Fit:
        """The draws since warm-up."""
        if self.done <= self.warmup:
            raise ValueError(
                f"there is no result yet: {self.done} draws are made, and warm-up takes {self.warmup}"
            )
        traces = self._named(np.concatenate(self._traces, axis=1)[:, self.warmup :])
        could_regroup = self.moves == "links" and self._layout.prior.sequential
        return Fit(
            traces, self._archive, self.prior, self._layout.bound, self._learning.learned(), could_regroup
        )
