"""Setting a chain up to learn α and the decay's parameter."""

import ctypes
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ddcrp._runtime.jit import callback
from ddcrp._runtime.pointers import address_of
from ddcrp.decays import Decay, Window
from ddcrp.distances import Distance
from ddcrp.mcmc.hyperpriors import Learning
from ddcrp.mcmc.kernel.learn import learn
from ddcrp.mcmc.kernel.state import State
from ddcrp.mcmc.layout import Layout, pack
from ddcrp.pairs import Pairs

# Each try of a new parameter weighs every stored pair, so large inputs try less often.
_PAIRS_A_SWEEP = 500_000
_MOST_TRIES = 2.0
_BLOCK_PAIRS = 1 << 15
_CFunction = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)


class Learner:
    """The kernel calls back here for SciPy's densities and for stored weights."""

    def __init__(self, s: State, learning: Learning, distances: Pairs | None, chain: int) -> None:
        self._state, self._callbacks = s, list[Any]()
        self._failure: Exception | None = None
        alpha, parameter = learning.start_values(chain)
        s.learn = callback(learn).address
        s.learns_alpha, s.alpha_density = learning.alpha is not False, self._density(learning.alpha)
        s.log_alpha += math.log(alpha / learning.prior.alpha)
        if parameter is None or learning.range is None or learning.prior.decay is None:
            return
        s.log_decay, s.decay_density = math.log(parameter), self._density(learning.decay)
        s.decay_low, s.decay_high = np.log(learning.range)
        s.log_steps = np.full(3, -1.0)
        if distances is None:
            s.decay_tries, s.rate = _MOST_TRIES, 1 / parameter
        else:
            self._share_out(learning.prior.decay, distances)

    def _share_out(self, decay: Decay, distances: Pairs) -> None:
        s, pairs = self._state, len(distances.values)
        s.ends, s.other_ends = s.ends.copy(), s.ends.copy()
        if isinstance(decay, Window):
            s.decay_tries, s.other_weights, s.distances = _MOST_TRIES, s.weights, distances.values
            return
        s.decay_tries = min(_MOST_TRIES, _PAIRS_A_SWEEP / max(pairs, 1))
        s.weights, s.other_weights, s.flat = np.empty(pairs), np.empty(pairs), False
        buffers = s.weights, s.other_weights

        def reweigh(log_decay: float) -> float:
            trial = decay.with_parameter(math.exp(log_decay))
            for first in range(0, pairs, _BLOCK_PAIRS):
                block = slice(first, first + _BLOCK_PAIRS)
                pack(trial.log_of_finite(distances.values[block]), buffers[s.buffer][block])
            return 0.0

        s.reweigh = self._address(reweigh)

    def _density(self, choice: Any) -> int:
        return (
            0 if isinstance(choice, bool) else self._address(lambda log: choice.logpdf(math.exp(log)) + log)
        )

    def _address(self, function: Callable[[float], float]) -> int:
        def guarded(value: float) -> float:
            try:
                return function(value)
            except Exception as error:  # It cannot pass through compiled code, so it waits for `check`.
                self._failure = error
                return math.nan

        self._callbacks.append(_CFunction(guarded))
        return address_of(self._callbacks[-1])

    def check(self) -> None:
        if self._failure is not None:
            raise self._failure


def stored_distances(layout: Layout) -> Pairs | None:
    """The distances of the layout's stored pairs, or None for running weights."""
    distance: Distance | None = layout.prior.distance
    if layout.running or distance is None or layout.prior.decay is None:
        return None
    return distance.pairs(layout.prior.decay.reach).renumbered(layout.order)
