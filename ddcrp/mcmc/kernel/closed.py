"""A sequential prior with its links summed out.

A table's weight is then α times, for each customer but the first, its weight on the earlier ones there.
"""

import math

from ddcrp._runtime.jit import helper, inlined
from ddcrp.arrays import Ints
from ddcrp.mcmc.kernel.rows import pick_edge, weight_to_table
from ddcrp.mcmc.kernel.running import log_fade, seat
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import list_members


@inlined
def times(product: float, log_rest: float, factor: float) -> tuple[float, float]:
    """Multiply ``product · exp(log_rest)`` by a factor, taking a logarithm only when it must."""
    if 1e-200 < product * factor < 1e200:
        return product * factor, log_rest
    return 1.0, log_rest + math.log(product) + math.log(factor)


@helper
def log_table_weight(s: State, first: int, successors: Ints) -> float:
    """The log weight, without α, of the table whose customers run from ``first`` through ``successors``."""
    product, logs, pull = 1.0, 0.0, 1.0
    last, i = first, successors[first]
    while i != NOBODY:
        if s.running:
            mass, offset = pull, log_fade(s, i, last)
            pull = 1 + pull * (s.fades[i] if last == i - 1 else math.exp(offset))
        else:
            mass, offset = weight_to_table(s, i, s.labels[i])
        product, logs = times(product, logs + offset, mass)
        last, i = i, successors[i]
    return logs + math.log(product)


@helper
def set_fades(s: State) -> None:
    """Each customer's running weight on the one before."""
    gap, fade = 0.0, 1.0
    for i in range(1, s.n):
        if s.times[i] - s.times[i - 1] != gap:
            gap, fade = s.times[i] - s.times[i - 1], math.exp(log_fade(s, i, i - 1))
        s.fades[i] = fade


def redraw_links(s: State) -> float:
    """Draw every link given the partition."""
    list_members(s)
    for i in range(s.n):
        table = s.labels[i]
        opens = s.heads[table] == i
        if s.running:
            seat(s, i, table, opens, True)
        elif opens:
            s.links[i] = i
        else:
            mass, offset = weight_to_table(s, i, table)
            s.edges[i] = pick_edge(s, s.starts[i], s.ends[i], table, mass, offset)
            s.links[i] = s.columns[s.edges[i]]
    return 0.0
