"""Updates of α and of the decay's parameter, both on a log scale. Given the links, the data drop out.

For a sequential prior the links are summed out too, since they pin the decay far more tightly.
"""

import math

from ddcrp._runtime.jit import helper, section
from ddcrp._runtime.pointers import call
from ddcrp.mcmc.kernel.closed import log_table_weight, set_fades
from ddcrp.mcmc.kernel.record import log_link_weights
from ddcrp.mcmc.kernel.reweigh import (
    adapt_step,
    log_hyperprior,
    log_normaliser,
    propose_decay,
    switch_decay,
    weigh,
)
from ddcrp.mcmc.kernel.state import State, uniform
from ddcrp.mcmc.kernel.tables import list_members

# The default hyperprior of α is exponential, with this mean.
ALPHA_MEAN = 0.01
_MAX_STEPS_OUT = 32


@helper
def _log_alpha_density(s: State, log_alpha: float, self_links: int) -> float:
    """``log p(log α) + self_links · log α − Σ log Z_i``."""
    if abs(log_alpha) > 400:
        return -math.inf
    hyper = (
        call(s.alpha_density, log_alpha) if s.alpha_density else log_alpha - math.exp(log_alpha) / ALPHA_MEAN
    )
    return (hyper if s.learns_alpha else 0.0) + self_links * log_alpha - log_normaliser(s, log_alpha)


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
def _log_decay_density(s: State) -> float:
    """``log p(log a)`` plus the log weight, without α, of the partition or the links."""
    density = log_hyperprior(s)
    if not s.sequential:
        for i in range(s.n):
            if s.links[i] != i and s.edges[i] >= s.ends[i]:
                return -math.inf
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
    carries = s.learns_alpha and uniform(s) < 0.5
    before, accepted = s.log_decay, False
    mean_total = _log_mean_total(s) if carries else 0.0
    if propose_decay(s, carries):
        log_alpha = s.log_alpha + (_log_mean_total(s) - mean_total if carries else 0.0)
        new = _log_decay_density(s) + _log_alpha_density(s, log_alpha, self_links)
        accepted = math.log(uniform(s)) < new - density
        if accepted:
            density, s.log_alpha, s.stale = new, log_alpha, s.sequential
        else:
            switch_decay(s, before)
    adapt_step(s, carries, accepted)
    return density


def learn(s: State) -> float:
    if s.sweeps == 0:
        # Before the first sweep, only take up the starting parameter.
        weigh(s)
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
    s.log_normaliser = log_normaliser(s, s.log_alpha)
    return 0.0
