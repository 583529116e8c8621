"""Exact moves between the partitions of a sequential prior, for where whole groups must move at once.

Which move is tried, and on which customers, never depends on the state.
"""

import math

from ddcrp.compiled import inlined
from ddcrp.mcmc.kernel.closed import log_table_weight, set_fades
from ddcrp.mcmc.kernel.split_merge import split_or_merge
from ddcrp.mcmc.kernel.state import State, below, uniform
from ddcrp.mcmc.kernel.stretch import move_stretch
from ddcrp.mcmc.kernel.tables import list_members


@inlined
def _any_length(s: State) -> int:
    """From 1 to n − 1, evenly on a log scale."""
    return int(math.exp(uniform(s) * s.log_n))


def regroup(s: State) -> float:
    tries = int(s.tries + uniform(s))
    if tries == 0:
        return 0.0
    list_members(s)
    set_fades(s)
    for table in range(s.rows_used):
        if s.in_use[table]:
            s.table_weights[table] = s.log_alpha + log_table_weight(s, s.heads[table], s.successors)
    lazy, s.lazy = s.lazy, False
    for _ in range(tries):
        i, kind = below(s, s.n), uniform(s)
        if kind < s.log_ratios[0]:
            j = (i + _any_length(s) * (2 * below(s, 2) - 1)) % s.n
            split_or_merge(s, i, j, kind < s.log_ratios[1])
        else:
            length = 1 if kind > s.log_ratios[2] else _any_length(s)
            low = i - below(s, length)
            move_stretch(s, i, max(low, 0), min(low + length, s.n) - 1)
    s.lazy = lazy
    return 0.0
