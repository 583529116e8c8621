"""Running weights: ``w_ij = exp(−rate · (t_i − t_j))`` on earlier customers, with no pair stored.

A customer's *pull* is the weight, at its own time, of itself and the earlier ones at its table. Each table
is a skew-binary skip list, so that a link is drawn by weight in logarithmic time.
"""

import math

from ddcrp.arrays import Floats
from ddcrp.compiled import at, inlined
from ddcrp.mcmc.kernel.state import State, uniform

# A customer's node: the one before, a longer jump back, and the shares of its pull from each of those on.
NODE_FIELDS = 4
_STEP, _JUMP, _PAST_STEP, _PAST_JUMP = range(NODE_FIELDS)


@inlined
def log_fade(s: State, later: int, earlier: int) -> float:
    return -s.rate * (s.times[later] - s.times[earlier])


@inlined
def _node(s: State, customer: float) -> Floats:
    return at(s.nodes, NODE_FIELDS * int(customer))


@inlined
def seat(s: State, i: int, table: int, opens: bool, draws_link: bool) -> None:
    """Make ``i`` the latest customer at a table, and if asked draw its link among the earlier ones."""
    last, s.latest[table] = s.latest[table], i
    carried = 0.0 if opens else s.pulls[table] * math.exp(log_fade(s, i, last))
    s.pulls[table] = 1 + carried
    if draws_link:
        s.links[i] = i if opens else _pick_earlier(s, last)
        _extend(s, i, i if opens else last, carried / (1 + carried))


@inlined
def _extend(s: State, i: int, last: int, share: float) -> None:
    node, previous = _node(s, i), _node(s, last)
    node[_STEP], node[_JUMP], node[_PAST_STEP], node[_PAST_JUMP] = last, last, share, share
    hop = _node(s, previous[_JUMP])
    s.depths[i] = 0 if last == i else s.depths[last] + 1
    near, far = s.depths[int(previous[_JUMP])], s.depths[int(hop[_JUMP])]
    if s.depths[last] - near == near - far > 0:
        node[_JUMP], node[_PAST_JUMP] = hop[_JUMP], share * previous[_PAST_JUMP] * hop[_PAST_JUMP]


@inlined
def _pick_earlier(s: State, last: int) -> int:
    u, share, customer = uniform(s), 1.0, float(last)
    while True:
        node = _node(s, customer)
        if u >= share * node[_PAST_STEP]:
            return int(customer)
        way = _JUMP if u < share * node[_PAST_JUMP] else _STEP
        share, customer = share * node[_PAST_STEP + way], node[way]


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
