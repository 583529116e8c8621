"""Running a chain, and writing down its draws."""

import math

from ddcrp._runtime.jit import compiled, helper, inlined
from ddcrp._runtime.pointers import at, call
from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.kernel.closed import times
from ddcrp.mcmc.kernel.rows import lane, take_mass
from ddcrp.mcmc.kernel.running import log_fade
from ddcrp.mcmc.kernel.state import State, uniform

TRACES = ("log_joint", "n_tables", "largest_table", "log_alpha", "log_decay", "log_marginal", "fingerprint")


@helper
def log_link_weights(s: State) -> float:
    """``Σ log w`` over the links that are not self-links."""
    links, product, logs = s.links, 1.0, 0.0
    for i in range(0 if s.flat else s.n):
        if s.running:
            logs += log_fade(s, i, links[i])
        elif links[i] != i:
            weight = s.weights[s.edges[i]]
            if weight > 0:
                product, logs = times(product, logs, weight)
            else:
                logs += weight
    return logs + math.log(product)


@helper
def _fingerprint(s: State) -> float:
    """A fixed, random-looking sum over the pairs who sit together. It tells mirrored partitions apart."""
    total = 0.0
    for i in range(s.n):
        s.lanes[lane(s.labels[i], i)] += (i * i * 2654435761 >> 9 & 1023) - 511.5
    for table in range(s.rows_used):
        total += take_mass(s, table) ** 2
    return total


@inlined
def _record(s: State, offsets: Ints, traces: Floats) -> None:
    links, labels, lanes = s.links, s.labels, s.lanes
    self_links, largest, log_marginal = 0, 0.0, 0.0
    for i in range(s.n):
        offsets[i] = links[i] - i
        self_links += links[i] == i
        lanes[lane(labels[i], i)] += 1
    for table in range(s.rows_used):
        largest = max(largest, take_mass(s, table))
        log_marginal += s.scores[table]
    log_prior = log_link_weights(s) + self_links * s.log_alpha - s.log_normaliser
    traces[0], traces[1], traces[2] = log_prior + log_marginal, s.n_tables, largest
    traces[3], traces[4], traces[5] = s.log_alpha, s.log_decay, log_marginal
    traces[6] = _fingerprint(s) if s.adapting else 0.0


@compiled
def run(s: State, thin: int, offsets: Ints, traces: Floats) -> None:
    """Fill ``offsets`` (draws, N) with each link less its customer, and ``traces`` (draws, len(TRACES))."""
    if s.sweeps == 0 and s.decay_tries > 0:
        call(s.learn, s)
    for draw in range(len(offsets)):
        for _ in range(thin):
            if s.bridge and s.sweeps and uniform(s) < s.decay_tries:
                call(s.bridge, s)
            call(s.update, s, 0, s.n)
            if s.regroup:
                call(s.regroup, s)
            if s.learn:
                call(s.learn, s)
            if s.stale:
                call(s.redraw_links, s)
                s.stale = False
        _record(s, at(offsets, draw * s.n), at(traces, draw * len(TRACES)))


@compiled
def step(s: State, i: int) -> None:
    """Redraw one customer's link. Customers must take their turns in order."""
    call(s.update, s, i, i + 1)
