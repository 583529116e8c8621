"""Random numbers, and drawing one of several candidates."""

import math
from collections.abc import Callable

import numpy as np

from ddcrp._runtime.jit import inlined
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Floats, Longs

#: Stands for no customer, or for no table.
NONE = -1


@struct
class Random(Struct):
    """A NumPy generator, through its C interface."""

    next_double: Callable[[int], float]
    generator: int

    def connect(self, rng: np.random.Generator) -> None:
        """Draw from ``rng``, which must outlive this struct."""
        self.next_double = rng.bit_generator.ctypes.next_double
        self.generator = rng.bit_generator.ctypes.state_address


@inlined
def uniform(random: Random) -> float:
    return random.next_double(random.generator)


@inlined
def below(random: Random, limit: int) -> int:
    """A whole number from 0 to ``limit − 1``."""
    return int(uniform(random) * limit)


@struct
class Candidates(Struct):
    """Tables to choose between. Candidate k has the odds ``masses[k] · exp(log_factors[k])``."""

    tables: Longs
    masses: Floats
    log_factors: Floats
    # What `fill_odds` wrote last.
    odds: Floats

    def __init__(self, most: int) -> None:
        self.tables = np.full(most, NONE)
        self.masses = np.zeros(most)
        self.log_factors = np.zeros(most)
        self.odds = np.zeros(most)


@inlined
def offer(candidates: Candidates, k: int, table: int, mass: float, log_factor: float) -> None:
    candidates.tables[k] = table
    candidates.masses[k] = mass
    candidates.log_factors[k] = log_factor


@inlined
def fill_odds(candidates: Candidates, first: int, end: int) -> tuple[float, float]:
    """Work out the odds of these candidates, in units of ``exp(top)``. Return their total, and ``top``."""
    log_factors = candidates.log_factors
    top = -math.inf
    for k in range(first, end):
        top = max(top, log_factors[k])
    total = 0.0
    for k in range(first, end):
        factor = 1.0 if log_factors[k] == top else math.exp(log_factors[k] - top)
        candidates.odds[k] = candidates.masses[k] * factor
        total += candidates.odds[k]
    return total, top


@inlined
def choose(candidates: Candidates, random: Random, first: int, end: int, total: float) -> int:
    """Draw one of these candidates, whose odds have been filled and add up to ``total``."""
    left = uniform(random) * total
    for k in range(first, end - 1):
        left -= candidates.odds[k]
        if left < 0:
            return k
    return end - 1
