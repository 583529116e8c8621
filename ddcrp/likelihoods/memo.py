"""Terms that depend only on a count are worked out once, because ``lgamma`` is slow.

A memo is a stretch of a family's parameters: its size, then one slot for each whole count. Chains may
fill a slot at the same moment, but always with the same value.
"""

import math

import numpy as np

from ddcrp._runtime.jit import inlined
from ddcrp._runtime.pointers import at
from ddcrp.arrays import Floats

_MAX_SLOTS = 1 << 18


def empty_memo(total: float) -> Floats:
    """A memo for data whose counts add up to ``total``. The sampler's bound doubles a table."""
    size = int(min(2 * total + 1, _MAX_SLOTS))
    return np.concatenate(([size], np.full(size, np.nan)))


@inlined
def recall(memo: Floats, count: float) -> float:
    """The term for this count, or NaN if it is not there."""
    return memo[1 + int(count)] if _has_slot(memo, count) else math.nan


@inlined
def remember(memo: Floats, count: float, term: float) -> float:
    if _has_slot(memo, count):
        memo[1 + int(count)] = term
    return term


@inlined
def _has_slot(memo: Floats, count: float) -> bool:
    return 0 <= count < memo[0] and count == np.floor(count)


def rising_memos(total: float, *bases: float) -> Floats:
    """Memos of equal size for `log_rising`, one for each base."""
    return np.concatenate([np.concatenate(([base], empty_memo(total))) for base in bases])


@inlined
def log_rising(memos: Floats, which: int, count: float) -> float:
    """``log Γ(base + count) − log Γ(base)``."""
    start = which * (int(memos[1]) + 2)
    base, memo = memos[start], at(memos, start + 1)
    term = recall(memo, count)
    if math.isnan(term):
        return remember(memo, count, math.lgamma(base + count) - math.lgamma(base))
    return term
