"""The sampler of Blei and Frazier: cut each customer's link in turn, and draw it again."""

from ddcrp.arrays import Floats
from ddcrp.compiled import section
from ddcrp.mcmc.kernel.blocks import add_blocks, rebuild_blocks, settle_blocks
from ddcrp.mcmc.kernel.draw import draw, gain, log_odds_of_all
from ddcrp.mcmc.kernel.pieces import (
    NO_GATES,
    attach,
    detach,
    list_children,
    recall_piece,
    sum_subtrees,
    walk_piece,
)
from ddcrp.mcmc.kernel.reweigh import swap_weights
from ddcrp.mcmc.kernel.running import seat, touch
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import move_piece, note_overlap, rebuild_tables, score_parts, spare

_REBUILD_EVERY = 32


@section
def _begin(s: State) -> None:
    # Tables change fastest at the start, so they are also rebuilt after 1, 2, 4, … sweeps.
    due = s.undone or s.sweeps % _REBUILD_EVERY == 0 or s.sweeps & (s.sweeps - 1) == 0
    if due:
        rebuild_tables(s)
    if s.sequential and not s.sparse:
        sum_subtrees(s)
    elif s.sequential or due:
        list_children(s)
    if due and not (s.sequential or s.reporting):
        rebuild_blocks(s)
    # If later stages may draw every link again, running weights leave it to them.
    s.undone, s.stale = False, s.running and s.redraw_links != 0
    s.n_recent, s.peak_overlap = 0, 0.0
    for table in range(s.rows_used if s.lazy else 0):
        if s.in_use[table]:
            note_overlap(s, table)
    s.sweeps += 1


@section
def _cut(s: State, i: int) -> None:
    # In a sequential sweep the labels of later customers are stale, but the link's target has had its turn.
    target = s.links[i]
    s.old = s.labels[target]
    if s.sequential and not s.sparse:
        recall_piece(s, i)
        s.whole = target == i
    else:
        detach(s, i, target)
        walk_piece(s, i, spare(s), s.gates)
        if s.gates != NO_GATES:
            add_blocks(s, i)
        s.whole = s.labels[target] != s.old
    score_parts(s)


@section
def _relink(s: State, i: int) -> None:
    table, mark = draw(s, i), spare(s)
    opens = table == NOBODY
    alone = s.old if s.whole else mark
    home = alone if opens or table == mark else table
    if home != s.old:
        move_piece(s, home)
    if s.running:
        seat(s, i, home, opens, not s.stale)
        touch(s, home, opens)
    else:
        s.links[i] = i if opens else s.columns[s.edges[i]]
    s.labels[i] = home
    if not s.sequential:
        if s.gates != NO_GATES:
            settle_blocks(s, i, home)
        attach(s, i, s.links[i])
        for k in range(s.n_members):
            s.labels[s.members[k]] = home


@section
def _report(s: State, i: int, log_ratios: Floats) -> None:
    for j in range(s.n):
        stale = s.sequential and j > i and s.links[j] != j
        s.counts[j] = spare(s) if j == i else s.counts[s.links[j]] if stale else s.labels[j]
        log_ratios[j] = gain(s, s.counts[j])


@section
def _cross(s: State, i: int) -> None:
    """Note how much likelier the state is under the new weights of ``i`` than the old, whatever its link."""
    for sign in 1.0, -1.0:
        s.log_bridge += sign * log_odds_of_all(s, i)
        swap_weights(s)


def update(s: State, first: int, end: int) -> float:
    """Redraw these customers' links. If ``reporting``, note the piece's gain with every customer's table."""
    if first == 0 and not s.bridging:
        _begin(s)
    for i in range(first, end):
        _cut(s, i)
        if s.reporting:
            _report(s, i, s.log_ratios)
        if s.bridging:
            _cross(s, i)
        _relink(s, i)
    return 0.0
