"""Trying another value of the decay's parameter. Two sets of buffers let a failed try be undone."""

import math

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.pointers import call
from ddcrp.mcmc.kernel.closed import set_fades, times
from ddcrp.mcmc.kernel.state import State, uniform

_ACCEPTANCE = 0.35


@inlined
def swap_weights(s: State) -> None:
    s.weights, s.other_weights = s.other_weights, s.weights
    s.ends, s.other_ends = s.other_ends, s.ends


@helper
def switch_decay(s: State, log_decay: float) -> None:
    """Change to the other buffers, and to the parameter that they are, or are about to be, for."""
    swap_weights(s)
    s.totals, s.other_totals = s.other_totals, s.totals
    s.log_decay, s.buffer = log_decay, 1 - s.buffer
    if s.running:
        s.rate = math.exp(-log_decay)


@helper
def weigh(s: State) -> None:
    """Work out the weights and their totals for ``log_decay``."""
    if s.running:
        set_fades(s)
        s.totals[0] = 0.0
        for i in range(1, s.n):
            s.totals[i] = (s.totals[i - 1] + 1) * s.fades[i]
    elif s.reweigh:
        call(s.reweigh, s.log_decay)
        for i in range(s.n):
            e, end, total, negligible = s.starts[i], s.starts[i + 1], 0.0, 1e-17 / s.n
            while end > e and s.weights[end - 1] == -math.inf:
                end -= 1
            while e < end and s.weights[e] > negligible * total:
                total += s.weights[e]
                e += 1
            s.ends[i], s.totals[i] = end, total
    else:
        _fit_window(s, math.exp(s.log_decay))


@helper
def _fit_window(s: State, width: float) -> None:
    """A window's weights are all 1, and only the ends of its rows move."""
    for i in range(s.n):
        end = s.other_ends[i]
        while end < s.starts[i + 1] and s.distances[end] < width:
            end += 1
        while end > s.starts[i] and s.distances[end - 1] >= width:
            end -= 1
        s.ends[i], s.totals[i] = end, end - s.starts[i]


@helper
def log_normaliser(s: State, log_alpha: float) -> float:
    """``Σ log Z_i``."""
    alpha, totals, product, logs = math.exp(log_alpha), s.totals, 1.0, 0.0
    for i in range(s.n):
        product, logs = times(product, logs, alpha + totals[i])
    return logs + math.log(product)


@inlined
def log_hyperprior(s: State) -> float:
    """The density of ``log_decay``, which by default is flat."""
    return call(s.decay_density, s.log_decay) if s.decay_density else 0.0


@helper
def propose_decay(s: State, kind: int) -> bool:
    """Switch to a nearby parameter, unless it is out of bounds. Each kind of move has its own step."""
    u = uniform(s)
    proposal = s.log_decay + math.exp(s.log_steps[kind]) * math.log(u / (1 - u))
    if not s.decay_low <= proposal <= s.decay_high:
        return False
    switch_decay(s, proposal)
    weigh(s)
    return True


@inlined
def adapt_step(s: State, kind: int, accepted: bool) -> None:
    if s.adapting:
        s.log_steps[kind] += (accepted - _ACCEPTANCE) / 4
