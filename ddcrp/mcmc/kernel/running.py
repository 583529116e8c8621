"""Running weights: ``w_ij = exp(−rate · (t_i − t_j))`` on earlier customers, with no pair stored.

A customer's *pull* is the weight, at its own time, of itself and the earlier ones at its table. Each table
is a skew-binary skip list, so that a link is drawn by weight in logarithmic time. Where a table
holds much of the weight of many customers, rejection sampling draws it in constant time instead.
"""

import math

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.pointers import at
from ddcrp.arrays import Floats
from ddcrp.mcmc.kernel.state import State, below, uniform

# A customer's node: the one before, a longer jump back, and the shares of its pull from each of those on.
NODE_FIELDS = 4
_STEP, _JUMP, _PAST_STEP, _PAST_JUMP = range(NODE_FIELDS)
# Rejection sampling is quicker from this pull on, if it needs no more than about this many tries.
_LARGE_PULL, _MOST_TRIES = 100.0, 8.0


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
    pull = s.pulls[table]
    carried = 0.0 if opens else pull * math.exp(log_fade(s, i, last))
    s.pulls[table] = 1 + carried
    if draws_link:
        s.links[i] = i if opens else _pick_earlier(s, last, pull)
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
def _pick_earlier(s: State, last: int, pull: float) -> int:
    if pull > _LARGE_PULL:
        slope = s.rate * s.least_gap if s.rate * s.least_gap * last > 1 else 0.0
        if pull * _MOST_TRIES >= (1 / slope if slope > 0 else last):
            return _pick_by_rejection(s, last, slope)
    return _pick_by_skipping(s, last)


@helper
def _pick_by_rejection(s: State, last: int, slope: float) -> int:
    """Propose steps back whose log weight falls by ``slope`` each, which no true step falls short of."""
    while True:
        back = int(-math.log(1 - uniform(s)) / slope) if slope > 0 else below(s, last + 1)
        if back <= last and s.labels[last - back] == s.labels[last]:
            u, log_chance = uniform(s), log_fade(s, last, last - back) + slope * back
            if u < 1 + log_chance or u < math.exp(log_chance):
                return last - back


@inlined
def _pick_by_skipping(s: State, last: int) -> int:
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
