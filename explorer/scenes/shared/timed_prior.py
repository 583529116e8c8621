"""Customers who arrive in time: their prior, the CRP to compare it with, and both as a script."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

import ddcrp
from ddcrp.decays import Constant, Decay
from explorer.scenes.shared.scripts import program


@dataclass(frozen=True)
class TimedPrior:
    """A prior over time that can be a cache's key, and can write itself as Python."""

    times: tuple[float, ...]
    decay: Decay
    alpha: float
    sequential: bool = True

    @property
    def prior(self) -> ddcrp.Prior:
        return ddcrp.Prior(ddcrp.distances.Time(self.times, self.sequential), self.decay, self.alpha)

    @property
    def crp(self) -> "TimedPrior":
        return replace(self, decay=Constant())

    def at(self, times: ArrayLike) -> "TimedPrior":
        return replace(self, times=tuple(np.asarray(times).tolist()))

    @property
    def code(self) -> str:
        both_ways = "" if self.sequential else ", sequential=False"
        distance = f"ddcrp.distances.Time({list(self.times)}{both_ways})"
        return f"ddcrp.Prior({distance}, ddcrp.decays.{self.decay!r}, alpha={self.alpha})"

    def script(self, body: str) -> str:
        """A program in which `body` has `prior` and `crp` to make `results` from."""
        return program(f"prior = {self.code}\ncrp = prior.replace(decay=ddcrp.decays.Constant())\n{body}")
