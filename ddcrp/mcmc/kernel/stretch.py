"""Move the customers that one table has in a stretch of time to another table, or to a new one.

Only tables with nobody else in the stretch can take them, so the same choices lead back. The choice
weighs each table's likelihood ratio by a guess at its prior weight, and the exact prior then corrects it.
"""

import math

from ddcrp._runtime.jit import section
from ddcrp.mcmc.kernel.choice import choose
from ddcrp.mcmc.kernel.draw import gain
from ddcrp.mcmc.kernel.regroup import commit, gather, prior_change
from ddcrp.mcmc.kernel.rows import TINY, lane, take_mass
from ddcrp.mcmc.kernel.state import NOBODY, State, uniform
from ddcrp.mcmc.kernel.tables import add_to_piece, clear_piece, score_parts

_LOOK = 128


@section
def _guess_weights(s: State, low: int, high: int) -> None:
    """Sum into the lanes each table's weight on the stretch, from up to ``_LOOK`` customers either side."""
    labels, lanes, fades = s.labels, s.lanes, s.fades
    weight = 1.0
    for j in range(low - 1, max(low - 1 - _LOOK, -1), -1):
        weight = max(weight * fades[j + 1], TINY)
        lanes[lane(labels[j], j)] += weight
    weight = 1.0
    for j in range(high + 1, min(high + 1 + _LOOK, s.n)):
        weight = max(weight * fades[j], TINY)
        lanes[lane(labels[j], j)] += weight


@section
def move_stretch(s: State, i: int, low: int, high: int) -> None:
    """Move those from ``low`` to ``high`` inclusive who sit with ``i``, which is one of them."""
    old = s.old = s.labels[i]
    clear_piece(s)
    for j in range(low, high + 1):
        if s.labels[j] == old:
            add_to_piece(s, j)
        else:
            s.is_offered[s.labels[j]] = 1
    s.whole = s.heads[old] >= low and s.tails[old] <= high
    score_parts(s)
    _guess_weights(s, low, high)
    s.offered[0], s.masses[0], s.log_odds[0] = NOBODY, 1.0, s.log_alpha
    count, now = 1, 0 if s.whole else NOBODY
    for table in range(s.rows_used):
        barred, mass = s.is_offered[table], take_mass(s, table)
        if s.in_use[table] and not barred:
            # Under a running decay, the gaps of a table that spans the stretch are paid for already.
            mass += s.heads[table] < low and s.tails[table] > high
            if mass > 0:
                now = count if table == old else now
                s.offered[count], s.masses[count], s.log_odds[count] = table, mass, gain(s, table)
                count += 1
    s.work += high - low + min(s.n, 2 * _LOOK) + s.rows_used
    chosen = choose(s, 0, count)
    if now == NOBODY or chosen == now:
        return
    new = s.offered[chosen]
    gather(s, old, new)
    for k in range(s.n_members):
        s.proposed[k] = s.sides[k] or low <= s.members[k] <= high
    guessed = math.log(s.masses[chosen] / s.masses[now]) + s.log_alpha * ((chosen == 0) - (now == 0))
    if math.log(uniform(s)) < prior_change(s, old, new) - guessed:
        commit(s, old, new)
