"""Terms that depend only on a count are worked out once, because ``lgamma`` is slow.

A memo is a stretch of a family's parameters: its size, then one slot for each whole count. Chains may
fill a slot at the same moment, but always with the same value. Each function takes the parameters, and
the position ``memo`` at which the stretch starts.
"""

import math

import numpy as np

from ddcrp._runtime.jit import inlined
from ddcrp.arrays import Floats

_MAX_SLOTS = 1 << 18


def empty_memo(total: float) -> Floats:
    """A memo for data whose counts add up to ``total``. The sampler's bound doubles a table."""
    size = int(min(2 * total + 1, _MAX_SLOTS))
    return np.concatenate(([size], np.full(size, np.nan)))


@inlined
def recall(parameters: Floats, memo: int, count: float) -> float:
    """The term for this count, or NaN if it is not there."""
    if _has_slot(parameters[memo], count):
        return parameters[memo + 1 + int(count)]
    return math.nan


@inlined
def remember(parameters: Floats, memo: int, count: float, term: float) -> float:
    if _has_slot(parameters[memo], count):
        parameters[memo + 1 + int(count)] = term
    return term


@inlined
def _has_slot(size: float, count: float) -> bool:
    return 0 <= count < size and count == np.floor(count)


def rising_memos(total: float, *bases: float) -> Floats:
    """Memos of equal size for `log_rising`, each with its base in front."""
    return np.concatenate([np.concatenate(([base], empty_memo(total))) for base in bases])


@inlined
def log_rising(memos: Floats, which: int, count: float) -> float:
    """``log Γ(base + count) − log Γ(base)``, for one of the bases that `rising_memos` was given."""
    start = which * (int(memos[1]) + 2)
    term = recall(memos, start + 1, count)
    if math.isnan(term):
        base = memos[start]
        return remember(memos, start + 1, count, math.lgamma(base + count) - math.lgamma(base))
    return term
