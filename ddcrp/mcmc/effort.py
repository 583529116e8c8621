"""How many moves between partitions to try in each sweep. It is tuned in warm-up, and fixed after it."""

import os

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.mcmc.kernel.state import State


class Effort:
    def __init__(self, states: list[State], warmup: int, thin: int) -> None:
        self._states, self._warmup = states, warmup
        for s in states:
            s.adapting, s.tries = warmup > 0, float(os.environ.get("TRIES", 20))
            s.log_ratios = np.resize(
                [float(v) for v in os.environ.get("MIX", "0.1,0.03,0.6").split(",")], s.n + 4
            )

    def until_review(self, done: int) -> int:
        return self._warmup - done if done < self._warmup else 1 << 62

    def review(self, done: int, traces: list[Floats]) -> None:
        for s in self._states:
            s.adapting = done < self._warmup
