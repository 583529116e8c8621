"""Running weights: ``w_ij = exp(−rate · (t_i − t_j))`` on earlier customers, with no pair stored.

A customer's *pull* is the weight, at its own time, of itself and the earlier ones at its table.
"""

import math

from ddcrp.compiled import inlined
from ddcrp.mcmc.kernel.state import NOBODY, State, uniform


@inlined
def log_fade(s: State, later: int, earlier: int) -> float:
    return -s.rate * (s.times[later] - s.times[earlier])


@inlined
def seat(s: State, i: int, table: int, opens: bool) -> None:
    """Make ``i`` the latest customer at a table, and draw its link among the earlier ones."""
    if opens:
        s.links[i] = i
        s.pulls[i], s.before[i], s.jumps[i], s.depths[i], s.past_jump[i] = 1.0, NOBODY, i, 0, 0.0
    else:
        s.links[i] = _pick_earlier(s, s.latest[table])
        _extend(s, i, s.latest[table])
    s.latest[table] = i


@inlined
def _extend(s: State, i: int, last: int) -> None:
    """Add ``i`` to a skew-binary skip list. ``past_jump`` is the share of a pull from its jump backwards."""
    carried = s.pulls[last] * math.exp(log_fade(s, i, last))
    s.pulls[i], s.before[i], s.depths[i] = 1 + carried, last, s.depths[last] + 1
    hop, share = s.jumps[last], carried / (1 + carried)
    if hop != last and s.depths[last] - s.depths[hop] == s.depths[hop] - s.depths[s.jumps[hop]]:
        s.jumps[i], s.past_jump[i] = s.jumps[hop], share * s.past_jump[last] * s.past_jump[hop]
    else:
        s.jumps[i], s.past_jump[i] = last, share


@inlined
def _pick_earlier(s: State, j: int) -> int:
    """Draw by weight ``j`` or an earlier customer at its table, in logarithmic time."""
    u, share = uniform(s), 1.0
    while True:
        jumped, stepped = share * s.past_jump[j], share * (1 - 1 / s.pulls[j])
        if u >= stepped:
            return j
        share, j = (jumped, s.jumps[j]) if u < jumped else (stepped, s.before[j])


@inlined
def touch(s: State, table: int, opens: bool) -> None:
    """Move a table to the end of ``recent``."""
    recent, k = s.recent, s.n_recent
    s.n_recent += opens
    moving = table
    while not opens:
        k -= 1
        moving, recent[k] = recent[k], moving
        if moving == table:
            return
    recent[k] = table
