"""Choosing among candidates whose odds are ``masses · exp(log_odds)``. Masses are at most N."""

import math

from ddcrp._runtime.jit import helper, inlined
from ddcrp.mcmc.kernel.state import State, uniform


@inlined
def favourite(s: State, first: int, end: int) -> int:
    best, top = first, s.log_odds[first]
    for k in range(first + 1, end):
        best, top = (k, s.log_odds[k]) if s.log_odds[k] > top else (best, top)
    return best


@inlined
def above_exp(x: float) -> float:
    """``(1 − x / 8)⁻⁸``, which is cheap, and at least ``exp(x)`` for negative ``x``."""
    y = 1 - x / 8
    y *= y
    y *= y
    return 1 / (y * y)


@helper
def _fill_odds(s: State, first: int, end: int, best: int) -> float:
    total = 0.0
    for k in range(first, end):
        s.odds[k] = s.masses[k] * (1.0 if k == best else math.exp(s.log_odds[k] - s.log_odds[best]))
        total += s.odds[k]
    return total


@helper
def log_total(s: State, first: int, end: int) -> float:
    best = favourite(s, first, end)
    return s.log_odds[best] + math.log(_fill_odds(s, first, end, best))


@inlined
def choose(s: State, first: int, end: int) -> int:
    """The favourite comes first, so a bound on the total mostly settles the draw with no ``exp``."""
    u, best, most = uniform(s), favourite(s, first, end), 0.0
    for k in range(first, end):
        most += s.masses[k] * above_exp(s.log_odds[k] - s.log_odds[best])
    if u * most < s.masses[best]:
        return best
    left = u * _fill_odds(s, first, end, best) - s.odds[best]
    for k in range(first, end):
        if left >= 0 and k != best:
            left -= s.odds[k]
            if left < 0:
                return k
    return best
