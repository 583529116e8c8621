"""Hyperpriors for α and the decay's parameter, and what a chain needs in order to learn them."""

import ctypes
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ddcrp.compiled import address_of, callback
from ddcrp.decays import Decay
from ddcrp.distances import Distance
from ddcrp.mcmc.kernel.learn import learn
from ddcrp.mcmc.kernel.state import State
from ddcrp.mcmc.layout import Layout, pack
from ddcrp.pairs import Pairs
from ddcrp.prior import Prior

# A learned window stops at the width that reaches this many pairs, or this many for each customer.
WINDOW_PAIRS = 1_000_000
WINDOW_NEIGHBOURS = 50
# Each try of a new parameter weighs every stored pair, so large inputs try less often.
_PAIRS_A_SWEEP = 500_000
_MOST_TRIES = 2.0
_BLOCK_PAIRS = 1 << 15
_LOG_LIMIT = 300.0
_CFunction = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)


class Learned(NamedTuple):
    """Whether α was learned, the bounds of the decay's parameter if that was, and any remark on them."""

    alpha: bool
    decay_range: tuple[float, float] | None
    note: str


class Learning:
    """The checked ``learn_alpha`` and ``learn_decay`` of a run."""

    def __init__(self, prior: Prior, learn_alpha: Any, learn_decay: Any) -> None:
        self.alpha, self.decay = _checked("learn_alpha", learn_alpha), _checked("learn_decay", learn_decay)
        #: The prior that holds every pair that the chains may need.
        self.prior = prior
        #: The bounds of the decay's parameter, and whether the upper one was lowered to save work.
        self.range: tuple[float, float] | None = None
        self.capped = False
        if self.decay is not False:
            self._bound_decay()

    def _bound_decay(self) -> None:
        distance, decay = self.prior.distance, self.prior.decay
        if distance is None or decay is None or decay.parameter is None:
            found = "a prior made from weights" if decay is None else type(decay).__name__
            raise ValueError(f"learn_decay needs a Window, Exponential or Logistic decay, not {found}")
        survey = distance.survey()
        if self.decay is True:
            low, high = _default_range(survey, decay.parameter)
        else:
            low, high = np.clip(self.decay.support(), math.exp(-_LOG_LIMIT), math.exp(_LOG_LIMIT))
        if decay.reach < np.inf:
            widest = _widest_window(survey)
            if widest <= low:
                raise ValueError(f"learn_decay allows no width under {low:g}, and so reaches too many pairs")
            self.capped, high = widest < high, min(high, widest)
            self.prior = self.prior.replace(decay=decay.with_parameter(high))
        self.range = float(low), float(high)

    def learned(self) -> Learned:
        note = f" The window's width was capped at {self.range[1]:g}." if self.range and self.capped else ""
        return Learned(self.alpha is not False, self.range, note)

    def narrowest_start(self) -> Prior:
        """A prior whose draws every chain can start from."""
        decay, width = self.prior.decay, self.start_values(1)[1]
        if decay is None or width is None or decay.reach == np.inf:
            return self.prior
        return self.prior.replace(decay=decay.with_parameter(width))

    def start_values(self, chain: int) -> tuple[float, float | None]:
        """α and the decay's parameter. Chains start apart, and wide: a narrow decay is hard to leave."""
        alpha = self.prior.alpha
        if not isinstance(self.alpha, bool) and not np.isfinite(self.alpha.logpdf(alpha)):
            alpha = float(self.alpha.median())
        if self.range is None:
            return alpha, None
        (low, high), share = self.range, (0.8, 0.6, 0.9, 0.7)[chain % 4]
        if self.decay is True:
            return alpha, low * (high / low) ** share
        return alpha, float(np.clip(self.decay.ppf(share * self.decay.cdf(high)), low, high))


def _checked(name: str, choice: Any) -> Any:
    if isinstance(choice, bool | np.bool_):
        return bool(choice)
    if not all(hasattr(choice, part) for part in ("dist", "logpdf")) or not hasattr(choice.dist, "pdf"):
        raise TypeError(f"{name} must be True, False or a frozen continuous scipy.stats distribution")
    if not np.all(choice.support()[0] >= 0):
        raise ValueError(f"{name} must be a distribution on positive numbers, not on {choice.support()}")
    return choice


def _default_range(survey: np.ndarray, given: float) -> tuple[float, float]:
    """From half the median distance to the nearest other place, up to the largest finite distance."""
    nearest = np.min(survey, axis=1, where=survey > 0, initial=np.inf)
    if nearest.min() == np.inf:
        # With no distance between 0 and infinity, there is nothing to learn from.
        return (given, given) if given > 0 else (1.0, 1.0)
    return np.median(nearest[nearest < np.inf]) / 2, np.max(survey, where=survey < np.inf, initial=0.0)


def _widest_window(survey: np.ndarray) -> float:
    rows, n = survey.shape
    allowed = int(rows * max(WINDOW_PAIRS / n, WINDOW_NEIGHBOURS))
    return np.inf if allowed >= survey.size else np.partition(survey, allowed, axis=None)[allowed]


class Learner:
    """Sets one chain up to learn. The kernel calls back here for SciPy's densities and for stored weights."""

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
        s.log_steps = np.full(2, -1.0)
        if distances is None:
            s.decay_tries, s.rate = _MOST_TRIES, 1 / parameter
        else:
            self._share_out(learning.prior.decay, distances)

    def _share_out(self, decay: Decay, distances: Pairs) -> None:
        s, pairs = self._state, len(distances.values)
        s.decay_tries = min(_MOST_TRIES, _PAIRS_A_SWEEP / max(pairs, 1))
        s.weights, s.other_weights = np.empty(pairs), np.empty(pairs)
        s.ends = s.ends.copy()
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
