"""The Gibbs draw: weigh each candidate table by ``weight × m(A ∪ B) / (m(A) m(B))``, and choose one.

Candidate 0 is the self-link. Far candidates are scored only when the random number falls within a
bound on their total probability, so the draw is exact, and its cost follows the near ones.
"""

import math

from ddcrp._runtime.jit import helper, inlined, section
from ddcrp.mcmc.kernel.choice import above_exp, choose, favourite, log_total
from ddcrp.mcmc.kernel.rows import TINY, log_of, pick_edge, sum_by_table, sum_far_by_table
from ddcrp.mcmc.kernel.running import log_fade
from ddcrp.mcmc.kernel.state import NOBODY, State, uniform
from ddcrp.mcmc.kernel.tables import piece_overlap, score_with_piece, spare

# A shorter row is quicker to score whole than to bound.
LONG_ROW = 256
# Candidates count as far once their bound is this many nats under the near ones.
_MARGIN = 4.5


@inlined
def gain(s: State, table: int) -> float:
    """The log likelihood ratio of the piece joining a table. The spare table stands for the piece itself."""
    if table == spare(s):
        return 0.0
    if table == s.old:
        return s.scores[table] - s.own - s.rest
    s.merged[table] = score_with_piece(s, table, 1.0)
    return s.merged[table] - s.scores[table] - s.own


@inlined
def _gain_bound(s: State) -> float:
    if not s.lazy:
        return math.inf
    staying = 0.0 if s.whole else s.scores[s.old] - s.own - s.rest
    return max((piece_overlap(s) + s.peak_overlap) / 2, staying, 0.0)


@section
def _offer_row(s: State, i: int) -> tuple[int, int, float]:
    """Offer the near part of a stored row. Return the count, where the far part starts, and its log bound."""
    weights, first, end = s.weights, s.starts[i], s.ends[i]
    floor, bound = TINY, math.inf
    if s.lazy and end - first > LONG_ROW:
        bound = _gain_bound(s)
        # Any guess at the near total is valid. A good one keeps both parts cheap.
        guess = s.log_alpha if s.whole else max(s.log_alpha, log_of(weights[first]) + gain(s, s.old))
        floor = max(TINY, math.exp(guess - bound - _MARGIN) / (end - first))
    stop = end
    if first < end and weights[end - 1] < floor:
        stop = first
        for step in (64, 8, 1):
            while stop + step < end and weights[stop + step - 1] >= floor:
                stop += step
    count = sum_by_table(s, first, stop)
    for k in range(1, count):
        s.offsets[k], s.log_odds[k] = 0.0, gain(s, s.offered[k])
    if stop == end:
        return count, stop, -math.inf
    return count, stop, bound + log_of(weights[stop]) + math.log(end - stop)


@inlined
def _offer_recent(s: State, i: int, count: int, k: int) -> None:
    table = s.recent[k]
    s.offered[count], s.masses[count] = table, s.pulls[table]
    s.log_odds[count] = log_fade(s, i, s.latest[table]) + gain(s, table)


@section
def _offer_running(s: State, i: int) -> tuple[int, int, float]:
    """The same for running weights, where the far tables are the first few of ``recent``."""
    count, best, bound = 1, s.log_alpha, 0.0
    for k in range(s.n_recent - 1, -1, -1):
        # No more than n customers are this old or older.
        older = log_fade(s, i, s.latest[s.recent[k]]) + s.log_n
        if k > 0 and older + bound < best - _MARGIN:
            bound = bound if bound > 0 else _gain_bound(s)
            if older + bound < best - _MARGIN:
                return count, k + 1, older + bound
        _offer_recent(s, i, count, k)
        best = max(best, s.log_odds[count])
        count += 1
    return count, 0, -math.inf


@helper
def _offer_far(s: State, i: int, count: int, far: int) -> int:
    if s.running:
        for k in range(far):
            _offer_recent(s, i, count + k, k)
        return count + far
    end = sum_far_by_table(s, far, s.ends[i], count)
    for k in range(count, end):
        s.log_odds[k] = s.offsets[k] + gain(s, s.offered[k])
    return end


@section
def log_odds_of_all(s: State, i: int) -> float:
    """The log normaliser of the draw, for stored weights."""
    s.masses[0], s.log_odds[0] = 1.0, s.log_alpha
    return log_total(s, 0, _offer_far(s, i, 1, s.starts[i]))


@helper
def _choose_far(s: State, i: int, count: int, far: int, log_far: float) -> int:
    """One of the far candidates, with the probability that they have together, or else NOBODY."""
    u, best = uniform(s), favourite(s, 0, count)
    lead = log_far - s.log_odds[best]
    if lead < 0 and u * s.masses[best] >= above_exp(lead):
        return NOBODY
    near = log_total(s, 0, count)
    if u * (1 + math.exp(near - log_far)) >= 1:
        return NOBODY
    everyone = _offer_far(s, i, count, far)
    if u * (1 + math.exp(near - log_total(s, count, everyone))) >= 1:
        return NOBODY
    return choose(s, count, everyone)


@section
def draw(s: State, i: int) -> int:
    """Draw the table that the piece joins, or NOBODY for a self-link. Stored weights set ``edges[i]``."""
    s.masses[0], s.log_odds[0] = 1.0, s.log_alpha
    count, far, log_far = _offer_running(s, i) if s.running else _offer_row(s, i)
    k = _choose_far(s, i, count, far, log_far) if log_far > -math.inf else NOBODY
    k = choose(s, 0, count) if k == NOBODY else k
    if k == 0:
        return NOBODY
    if not s.running:
        low, high = (s.starts[i], far) if k < count else (far, s.ends[i])
        s.edges[i] = pick_edge(s, low, high, s.offered[k], s.masses[k], s.offsets[k])
    return s.offered[k]
