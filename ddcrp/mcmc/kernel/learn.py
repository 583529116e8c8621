"""Updates of α and of the decay's parameter, both on a log scale. Given the links, the data drop out.

For a sequential prior the links are summed out too, since they pin the decay far more tightly.
"""

import math

from ddcrp.compiled import call, helper, section
from ddcrp.mcmc.kernel.closed import log_table_weight, set_fades, times
from ddcrp.mcmc.kernel.record import log_link_weights
from ddcrp.mcmc.kernel.state import State, uniform
from ddcrp.mcmc.kernel.tables import list_members

# The default hyperprior of α is exponential, with this mean.
ALPHA_MEAN = 0.01
_ACCEPTANCE = 0.35
_MAX_STEPS_OUT = 32


@helper
def _log_normaliser(s: State, log_alpha: float) -> float:
    alpha, totals, product, logs = math.exp(log_alpha), s.totals, 1.0, 0.0
    for i in range(s.n):
        product, logs = times(product, logs, alpha + totals[i])
    return logs + math.log(product)


@helper
def _log_alpha_density(s: State, log_alpha: float, self_links: int) -> float:
    """``log p(log α) + self_links · log α − Σ log Z_i``. The last is left in ``log_normaliser``."""
    if abs(log_alpha) > 400:
        return -math.inf
    s.log_normaliser = _log_normaliser(s, log_alpha)
    hyper = (
        call(s.alpha_density, log_alpha) if s.alpha_density else log_alpha - math.exp(log_alpha) / ALPHA_MEAN
    )
    return (hyper if s.learns_alpha else 0.0) + self_links * log_alpha - s.log_normaliser


@section
def _slice_alpha(s: State, self_links: int) -> None:
    """Neal's slice sampler, with stepping out and shrinking."""
    now, width = s.log_alpha, 4 / math.sqrt(1 + self_links)
    level = _log_alpha_density(s, now, self_links) + math.log(uniform(s))
    low = now - width * uniform(s)
    high, down = low + width, int(_MAX_STEPS_OUT * uniform(s))
    up = _MAX_STEPS_OUT - 1 - down
    while down > 0 and _log_alpha_density(s, low, self_links) > level:
        low, down = low - width, down - 1
    while up > 0 and _log_alpha_density(s, high, self_links) > level:
        high, up = high + width, up - 1
    while True:
        s.log_alpha = low + (high - low) * uniform(s)
        if _log_alpha_density(s, s.log_alpha, self_links) >= level or s.log_alpha == now:
            return
        low, high = (s.log_alpha, high) if s.log_alpha < now else (low, s.log_alpha)


@helper
def _switch_decay(s: State, log_decay: float) -> None:
    """Change to the other buffers, and to the parameter that they are, or are about to be, for."""
    s.totals, s.other_totals = s.other_totals, s.totals
    s.weights, s.other_weights = s.other_weights, s.weights
    s.ends, s.other_ends = s.other_ends, s.ends
    s.log_decay, s.buffer = log_decay, 1 - s.buffer
    if s.running:
        s.rate = math.exp(-log_decay)


@helper
def _weigh(s: State) -> None:
    """Work out the weights and their totals for ``log_decay``."""
    if s.running:
        set_fades(s)
        s.totals[0] = 0.0
        for i in range(1, s.n):
            s.totals[i] = (s.totals[i - 1] + 1) * s.fades[i]
        return
    call(s.reweigh, s.log_decay)
    weights = s.weights
    for i in range(s.n):
        e, end, total = s.starts[i], s.starts[i + 1], 0.0
        while e < end and weights[e] > 1e-17 * total / s.n:
            total += weights[e]
            e += 1
        # A window's zeros come last in the row.
        s.totals[i], s.ends[i] = total, e if e < end and weights[e] == -math.inf else end


@helper
def _log_decay_density(s: State) -> float:
    """``log p(log a)`` plus the log weight, without α, of the partition or the links."""
    density = call(s.decay_density, s.log_decay) if s.decay_density else 0.0
    if not s.sequential:
        return density + log_link_weights(s)
    for table in range(s.rows_used):
        if s.in_use[table]:
            density += log_table_weight(s, s.heads[table], s.successors)
    return density


@helper
def _log_mean_total(s: State) -> float:
    total = 1e-300
    for i in range(s.n):
        total += s.totals[i]
    return math.log(total)


@section
def _step_decay(s: State, density: float, self_links: int) -> float:
    """One Metropolis step. Half of them carry α along with the weights, since only their ratio matters."""
    carries, u = int(s.learns_alpha and uniform(s) < 0.5), uniform(s)
    before, log_alpha, accepted = s.log_decay, s.log_alpha, False
    proposal = before + math.exp(s.log_steps[carries]) * math.log(u / (1 - u))
    if s.decay_low <= proposal <= s.decay_high:
        if carries:
            log_alpha -= _log_mean_total(s)
        _switch_decay(s, proposal)
        _weigh(s)
        if carries:
            log_alpha += _log_mean_total(s)
        new = _log_decay_density(s) + _log_alpha_density(s, log_alpha, self_links)
        accepted = math.log(uniform(s)) < new - density
        if accepted:
            density, s.log_alpha, s.stale = new, log_alpha, s.sequential
        else:
            _switch_decay(s, before)
    if s.adapting:
        s.log_steps[carries] += (accepted - _ACCEPTANCE) / 4
    return density


def learn(s: State) -> float:
    if s.sweeps == 0:
        # Before the first sweep, only take up the starting parameter.
        _weigh(s)
        return 0.0
    self_links = s.n_tables
    if not s.sequential:
        self_links = 0
        for i in range(s.n):
            self_links += s.links[i] == i
    tries = int(s.decay_tries + uniform(s))
    if tries:
        if s.sequential:
            list_members(s)
            set_fades(s)
        density = _log_decay_density(s) + _log_alpha_density(s, s.log_alpha, self_links)
        for _ in range(tries):
            density = _step_decay(s, density, self_links)
    if s.learns_alpha:
        _slice_alpha(s, self_links)
    s.log_normaliser = _log_normaliser(s, s.log_alpha)
    return 0.0
