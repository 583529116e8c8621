"""Split a table, merge two, or deal two out again, around two anchors that stay apart.

The others are placed one at a time, outwards from the earlier anchor, each in proportion to its
predictive density on a side times a guess at its weight there (Dahl's sequential allocation).
"""

import math

from ddcrp._runtime.jit import helper, inlined, section
from ddcrp.mcmc.kernel.closed import times
from ddcrp.mcmc.kernel.regroup import BOTH, commit, gather, prior_change, sum_side
from ddcrp.mcmc.kernel.running import log_fade
from ddcrp.mcmc.kernel.state import NOBODY, State, uniform
from ddcrp.mcmc.kernel.tables import (
    add_to_piece,
    clear_piece,
    close,
    piece_score,
    score_with_piece,
    shift_piece,
)

# No side is ruled out by the guess at its weight, which is only a guess.
_LEAST_PULL = 0.005


@inlined
def _fade(s: State, i: int, j: int) -> float:
    return math.exp(-abs(log_fade(s, i, j)))


@helper
def _allocate(s: State, anchor0: int, anchor1: int, as_now: bool, give_up: float) -> float:
    """Fill ``proposed``, by chance or ``as_now``, and return its log probability. ``own`` is its score."""
    members, table0, table1 = s.members, s.unused[s.n_tables], s.unused[s.n_tables + 1]
    start = 0
    while members[start] != anchor0:
        start += 1
    for table, anchor in (table0, anchor0), (table1, anchor1):
        clear_piece(s)
        add_to_piece(s, anchor)
        shift_piece(s, table, 1.0, piece_score(s))
    s.proposed[start] = 0
    product, logs = 1.0, 0.0
    towards = 1 if anchor1 > anchor0 else -1
    for direction in towards, -towards:
        k, pull0, pull1, ahead = start + direction, 1.0, 0.0, 1.0
        while 0 <= k < s.n_members and logs > give_up:
            i = members[k]
            fade = _fade(s, i, members[k - direction])
            pull0, pull1 = pull0 * fade, pull1 * fade
            if i == anchor1:
                side, ahead = 1, 0.0
            else:
                clear_piece(s)
                add_to_piece(s, i)
                score0, score1 = score_with_piece(s, table0, 1.0), score_with_piece(s, table1, 1.0)
                near = pull1 + (_fade(s, i, anchor1) if ahead else 0.0)
                lead = score1 - s.scores[table1] - score0 + s.scores[table0]
                odds = (near + _LEAST_PULL) / (pull0 + _LEAST_PULL) * math.exp(min(max(lead, -200.0), 200.0))
                side = s.sides[k] if as_now else int(uniform(s) * (1 + odds) >= 1)
                product, logs = times(product, logs, (odds if side else 1.0) / (1 + odds))
                shift_piece(s, table1 if side else table0, 1.0, score1 if side else score0)
            s.proposed[k] = side
            pull0, pull1 = pull0 + 1 - side, pull1 + side
            k += direction
    s.own = s.scores[table0] + s.scores[table1]
    if s.sparse:
        sum_side(s, BOTH)
    close(s, table1)
    close(s, table0)
    return logs + math.log(product)


@section
def split_or_merge(s: State, i: int, j: int, deal_again: bool) -> None:
    a, b = s.labels[i], s.labels[j]
    if a == b and deal_again:
        return
    b = NOBODY if a == b else b
    gather(s, a, b)
    # The move is accepted if its log ratio ends above zero.
    ratio = -math.log(uniform(s)) - s.scores[a] - (0.0 if b == NOBODY else s.scores[b])
    if b == NOBODY or deal_again:
        if deal_again:
            ratio += _allocate(s, i, j, True, -math.inf)
        ratio -= _allocate(s, i, j, False, -math.inf)
        if ratio + s.own + prior_change(s, a, b) > 0:
            commit(s, a, b)
        return
    _propose_one_table(s)
    sum_side(s, BOTH)
    ratio += piece_score(s) + prior_change(s, a, b)
    # The reverse split has probability 1 at most, so most merges fail before it is worked out.
    if ratio > 0 and ratio + _allocate(s, i, j, True, -ratio) > 0:
        _propose_one_table(s)
        commit(s, a, b)


@inlined
def _propose_one_table(s: State) -> None:
    for k in range(s.n_members):
        s.proposed[k] = 0
