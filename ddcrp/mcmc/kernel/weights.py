"""The prior, as the kernel reads it: α, and the weights ``w_ij`` in one of two forms.

*Running* weights are ``exp(−rate · (t_i − t_j))`` on earlier customers, and no pair is stored.
*Stored* weights are kept in rows, heaviest first. An *edge* is a position in those rows.
"""

import math

import numpy as np

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Floats, Ints, Longs

# A stored weight under TINY is kept as its logarithm, which its sign tells apart.
LOG_TINY = -500.0
TINY = math.exp(LOG_TINY)


@struct
class Fading(Struct):
    """Weights that fall exponentially with the gap between two customers' times."""

    times: Floats
    rate: float
    # Each customer's weight on the one before.
    steps: Floats

    def __init__(self, times: Floats, rate: float) -> None:
        self.times = times
        self.rate = rate
        self.steps = np.exp(-rate * np.diff(times, prepend=times[0]))


@struct
class Weights(Struct):
    log_alpha: float
    # The logarithm of the decay's parameter, where that is learned.
    log_decay: float
    # Each customer's total weight on the others.
    totals: Floats

    running: bool
    fading: Fading

    # Customer i's stored row is the edges from starts[i] up to ends[i].
    starts: Longs
    ends: Longs
    columns: Ints
    values: Floats


def pack(logs: Floats, values: Floats) -> None:
    """Fill ``values`` with these log weights, as the kernel stores them."""
    if logs.min(initial=0.0) > LOG_TINY:
        np.exp(logs, out=values)
    else:
        np.exp(np.maximum(logs, LOG_TINY), out=values)
        np.copyto(values, logs, where=logs <= LOG_TINY)


@inlined
def log_of(value: float) -> float:
    """The logarithm of a stored weight."""
    return math.log(value) if value > 0 else value


@inlined
def log_fade(fading: Fading, later: int, earlier: int) -> float:
    return -fading.rate * (fading.times[later] - fading.times[earlier])


@inlined
def fade(fading: Fading, later: int, earlier: int) -> float:
    return fading.steps[later] if earlier == later - 1 else math.exp(log_fade(fading, later, earlier))


@inlined
def multiply(product: float, log_rest: float, factor: float) -> tuple[float, float]:
    """Multiply ``product · exp(log_rest)`` by a factor, taking logarithms only when it must."""
    if 1e-200 < product * factor < 1e200:
        return product * factor, log_rest
    return 1.0, log_rest + math.log(product) + math.log(factor)


@helper
def log_normaliser(weights: Weights, log_alpha: float) -> float:
    """``Σ log Z_i``, where ``Z_i`` is α plus customer i's total weight."""
    alpha = math.exp(log_alpha)
    product = 1.0
    logs = 0.0
    for total in weights.totals:
        if total == 0:
            logs += log_alpha
        else:
            product, logs = multiply(product, logs, alpha + total)
    return logs + math.log(product)
