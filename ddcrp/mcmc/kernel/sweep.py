"""The sampler of Blei and Frazier: cut each customer's link in turn, and draw it again."""

import numpy as np

from ddcrp._runtime.jit import section
from ddcrp._runtime.pointers import call
from ddcrp.mcmc.kernel.draw import draw, gain
from ddcrp.mcmc.kernel.pieces import (
    NO_GATES,
    attach,
    detach,
    list_children,
    recall_piece,
    sum_subtrees,
    walk_piece,
)
from ddcrp.mcmc.kernel.running import seat, touch
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import move_piece, note_overlap, rebuild_tables, score_parts, spare

_REBUILD_EVERY = 32


def begin(s: State) -> float:
    # Tables change fastest at the start, so they are also rebuilt after 1, 2, 4, … sweeps.
    due = s.undone or s.sweeps % _REBUILD_EVERY == 0 or s.sweeps & (s.sweeps - 1) == 0
    if due:
        rebuild_tables(s)
    if s.sequential and not s.sparse:
        sum_subtrees(s)
    elif s.sequential or due:
        list_children(s)
    if due and s.rebuild_blocks:
        call(s.rebuild_blocks, s)
    # If later stages may draw every link again, running weights leave it to them.
    s.undone, s.stale = False, s.running and s.redraw_links != 0
    s.n_recent, s.peak_overlap = 0, 0.0
    for table in range(s.rows_used if s.lazy else 0):
        if s.in_use[table]:
            note_overlap(s, table)
    s.sweeps += 1
    return 0.0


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
            call(s.add_blocks, s, i)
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
            call(s.settle_blocks, s, i, np.int64(home))
        attach(s, i, s.links[i])
        for k in range(s.n_members):
            s.labels[s.members[k]] = home


def update(s: State, first: int, end: int) -> float:
    """Redraw these customers' links."""
    if first == 0 and not s.bridging:
        call(s.begin, s)
    for i in range(first, end):
        _cut(s, i)
        if s.after_cut:
            call(s.after_cut, s, i)
        _relink(s, i)
    return 0.0


def report(s: State, i: int) -> float:
    """After a cut, note in ``log_ratios`` the piece's gain with every customer's table."""
    for j in range(s.n):
        stale = s.sequential and j > i and s.links[j] != j
        s.counts[j] = spare(s) if j == i else s.counts[s.links[j]] if stale else s.labels[j]
        s.log_ratios[j] = gain(s, s.counts[j])
    return 0.0
