"""Decays: how the weight of a link falls with its distance. Every decay is zero at infinite distance."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats

# Times 0.1 or an hour apart are not exactly so in binary, and rounding must not let some such gaps in.
_EDGE_OF_WINDOW = 1 - 1e-9


@dataclass(frozen=True)
class Decay(ABC):
    """``decay(d)`` is the weight ``f(d)``, and ``decay.log(d)`` its logarithm, which never underflows."""

    #: The field that ``learn_decay`` learns, in the units of the distance.
    parameter_name: ClassVar[str | None] = None

    @abstractmethod
    def log_of_finite(self, d: Floats) -> Floats:
        """``log f(d)`` for finite distances. It must not rise with ``d``."""

    @property
    def reach(self) -> float:
        """The distance from which the weight is exactly zero."""
        return np.inf

    @property
    def parameter(self) -> float | None:
        return None if self.parameter_name is None else getattr(self, self.parameter_name)

    def with_parameter(self, value: float) -> "Decay":
        if self.parameter_name is None:
            raise ValueError(f"the decay {self!r} has no width, scale or midpoint")
        return replace(self, **{self.parameter_name: value})

    def log(self, d: Any) -> Floats:
        d = np.asarray(d, dtype=float)
        logs, near = np.full(d.shape, -np.inf), d != np.inf
        logs[near] = self.log_of_finite(d[near])
        return logs

    def __call__(self, d: Any) -> Floats:
        return np.exp(self.log(d))


@dataclass(frozen=True)
class Constant(Decay):
    """``f(d) = 1``. Over sequential time, this is the ordinary CRP."""

    def log_of_finite(self, d: Floats) -> Floats:
        return np.zeros_like(d)


@dataclass(frozen=True)
class Window(Decay):
    """``f(d) = 1`` if ``d < width``, otherwise 0. One hop on a graph is ``Window(2)``."""

    width: float
    parameter_name = "width"

    def __post_init__(self) -> None:
        checks.field(self, "width")

    @property
    def reach(self) -> float:
        return self.width * _EDGE_OF_WINDOW

    def log_of_finite(self, d: Floats) -> Floats:
        return np.where(d < self.reach, 0.0, -np.inf)


@dataclass(frozen=True)
class Exponential(Decay):
    """``f(d) = exp(−d / scale)``."""

    scale: float
    parameter_name = "scale"

    def __post_init__(self) -> None:
        checks.field(self, "scale")

    def log_of_finite(self, d: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return d / -self.scale


@dataclass(frozen=True)
class Logistic(Decay):
    """``f(d) = 1 / (1 + exp((d − midpoint) / softness))``."""

    midpoint: float
    softness: float = 1.0
    parameter_name = "midpoint"

    def __post_init__(self) -> None:
        checks.field(self, "midpoint", checks.finite)
        checks.field(self, "softness")

    def log_of_finite(self, d: Floats) -> Floats:
        # np.logaddexp is the same, but is not vectorised, and so is several times slower.
        past = (d - self.midpoint) / self.softness
        return -np.maximum(past, 0.0) - np.log1p(np.exp(-np.abs(past)))


@dataclass(frozen=True)
class Function(Decay):
    """Any function on arrays of distances, rising or falling. ``Prior`` wraps a plain function in this."""

    function: Callable[[Floats], Any]

    def log_of_finite(self, d: Floats) -> Floats:
        try:
            weights = np.broadcast_to(np.asarray(self.function(d.copy()), dtype=float), d.shape)
        except (TypeError, ValueError) as error:
            raise TypeError(f"decay must turn an array of distances into as many weights: {error}") from error
        bad = ~(np.isfinite(weights) & (weights >= 0))
        if bad.any():
            raise ValueError(
                f"decay must be finite and not negative, but is {weights[bad][0]} at distance {d[bad][0]}"
            )
        with np.errstate(divide="ignore"):
            return np.log(weights)


def as_decay(decay: Decay | Callable[[Floats], Any]) -> Decay:
    if callable(decay) and not isinstance(decay, Decay | type):
        return Function(decay)
    return checks.instance("decay", decay, Decay, "a decay such as Exponential(2.0), or a function")
