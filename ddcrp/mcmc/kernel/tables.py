"""The statistics and log marginals of the tables, and of the piece that moves between them."""

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.pointers import add_scaled, at, call
from ddcrp.mcmc.kernel.state import NOBODY, State

_WORK_A_SCORE = 15


@helper
def _clear_words(s: State) -> None:
    for k in range(s.n_active):
        s.piece[s.active[k]] = 0.0
    s.n_active = 1


@helper
def _add_words(s: State, customer: int) -> None:
    piece, active, n_active = s.piece, s.active, s.n_active
    for k in range(s.row_starts[customer], s.row_starts[customer + 1]):
        word = s.row_words[k]
        active[n_active] = word
        n_active += (piece[word] == 0.0) & (word != 0)
        piece[word] += s.statistics[k]
    s.n_active = n_active


@helper
def _score_words(s: State, table: int, times: float) -> float:
    """Only the piece's words change the score, so the rest are never read."""
    row, piece, active, scratch, score = (
        at(s.tables, table * s.stride),
        s.piece,
        s.active,
        s.scratch,
        s.scores[table],
    )
    for k in range(s.n_active):
        scratch[k] = row[active[k]] + times * piece[active[k]]
    score += call(s.formula, scratch, s.n_active, s.parameters)
    if s.in_use[table]:
        for k in range(s.n_active):
            scratch[k] = row[active[k]]
        score -= call(s.formula, scratch, s.n_active, s.parameters)
    s.work += 2 * s.n_active
    return score


@inlined
def clear_piece(s: State) -> None:
    if s.sparse:
        _clear_words(s)
    else:
        add_scaled(s.piece, s.piece, s.piece, -1.0, s.stride)


@inlined
def add_to_piece(s: State, customer: int) -> None:
    if s.sparse:
        _add_words(s, customer)
    else:
        add_scaled(s.piece, s.piece, at(s.statistics, customer * s.stride), 1.0, s.stride)


@inlined
def score_with_piece(s: State, table: int, times: float) -> float:
    """``log m`` of a table with the piece added so many times: once, or −1 to take it away."""
    s.work += s.n_active + _WORK_A_SCORE
    if s.sparse:
        return _score_words(s, table, times)
    add_scaled(s.scratch, at(s.tables, table * s.stride), s.piece, times, s.stride)
    return call(s.formula, s.scratch, s.width, s.parameters)


@inlined
def spare(s: State) -> int:
    """The empty table that would be opened next."""
    return s.unused[s.n_tables]


@inlined
def piece_score(s: State) -> float:
    return score_with_piece(s, spare(s), 1.0)


@inlined
def score_parts(s: State) -> None:
    """Score the piece, and the rest of its old table."""
    if s.whole:
        s.own, s.rest = s.scores[s.old], 0.0
    else:
        s.own, s.rest = piece_score(s), score_with_piece(s, s.old, -1.0)


@inlined
def piece_overlap(s: State) -> float:
    """``log m(A + A) / m(A)²``. By Cauchy–Schwarz, the mean of two overlaps bounds the gain of a merge."""
    return score_with_piece(s, spare(s), 2.0) - 2 * s.own


@helper
def note_overlap(s: State, table: int) -> None:
    row = at(s.tables, table * s.stride)
    add_scaled(s.scratch, row, row, 1.0, s.stride)
    overlap = call(s.formula, s.scratch, s.width, s.parameters) - 2 * s.scores[table]
    s.peak_overlap = max(s.peak_overlap, overlap)


@helper
def shift_piece(s: State, table: int, times: float, score: float) -> None:
    """Add the piece to a table, opening it if it is the spare one, or take the piece away."""
    if not s.in_use[table]:
        s.in_use[table] = 1
        s.n_tables += 1
        s.rows_used = max(s.rows_used, table + 1)
    row = at(s.tables, table * s.stride)
    if s.sparse:
        for k in range(s.n_active):
            row[s.active[k]] += times * s.piece[s.active[k]]
    else:
        add_scaled(row, row, s.piece, times, s.stride)
    s.scores[table] = score
    if s.lazy:
        note_overlap(s, table)


@helper
def close(s: State, table: int) -> None:
    """Empty a table that holds just the piece."""
    for k in range(s.n_active):
        s.tables[table * s.stride + s.active[k]] = 0.0
    s.scores[table] = 0.0
    s.in_use[table] = 0
    s.n_tables -= 1
    s.unused[s.n_tables] = table


@helper
def move_piece(s: State, table: int) -> None:
    """Move the piece from its old table to another, which may be the spare one."""
    shift_piece(s, table, 1.0, s.merged[table] if s.in_use[table] else s.own)
    if s.whole:
        close(s, s.old)
    else:
        shift_piece(s, s.old, -1.0, s.rest)


@helper
def list_members(s: State) -> None:
    """Thread each table's customers, in order, through ``heads`` and ``successors``."""
    heads, successors, labels = s.heads, s.successors, s.labels
    for table in range(s.rows_used):
        heads[table] = NOBODY
    for i in range(s.n - 1, -1, -1):
        successors[i] = heads[labels[i]]
        if successors[i] == NOBODY:
            s.tails[labels[i]] = i
        heads[labels[i]] = i


@helper
def _sum_table(s: State, table: int, label: int) -> None:
    """Make the piece a listed table's customers, and give them a label."""
    clear_piece(s)
    i = s.heads[table]
    while i != NOBODY:
        add_to_piece(s, i)
        s.labels[i] = label
        i = s.successors[i]


@helper
def empty_tables(s: State) -> None:
    list_members(s)
    for table in range(s.rows_used):
        if s.in_use[table]:
            if s.sparse:
                _sum_table(s, table, table)
            close(s, table)


@helper
def rebuild_tables(s: State) -> None:
    """Sum the tables afresh from the labels, which sheds rounding error, and renumber them from 0."""
    empty_tables(s)
    old_rows, s.rows_used = s.rows_used, 0
    for table in range(old_rows):
        s.unused[table] = table
    for old in range(old_rows):
        if s.heads[old] != NOBODY:
            _sum_table(s, old, spare(s))
            shift_piece(s, spare(s), 1.0, piece_score(s))
