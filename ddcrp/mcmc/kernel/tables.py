"""The statistics and log marginals of the tables, and of the piece that moves between them."""

from ddcrp.compiled import at, call, helper, inlined
from ddcrp.mcmc.kernel.state import State


@inlined
def clear_piece(s: State) -> None:
    piece = s.piece
    if s.sparse:
        for k in range(s.n_active):
            piece[s.active[k]] = 0.0
        s.n_active = 1
    else:
        for k in range(s.width):
            piece[k] = 0.0


@inlined
def add_to_piece(s: State, customer: int) -> None:
    piece = s.piece
    if s.sparse:
        active, n_active = s.active, s.n_active
        for k in range(s.row_starts[customer], s.row_starts[customer + 1]):
            word = s.row_words[k]
            active[n_active] = word
            n_active += (piece[word] == 0.0) & (word != 0)
            piece[word] += s.statistics[k]
        s.n_active = n_active
    else:
        row = at(s.statistics, customer * s.width)
        for k in range(s.width):
            piece[k] += row[k]


@inlined
def _score(s: State, table: int, times: float) -> float:
    """``log m`` of a table with the piece added so many times; if sparse, of the piece's words only."""
    row, piece, scratch = at(s.tables, table * s.width), s.piece, s.scratch
    if s.sparse:
        for k in range(s.n_active):
            scratch[k] = row[s.active[k]] + times * piece[s.active[k]]
    else:
        for k in range(s.width):
            scratch[k] = row[k] + times * piece[k]
    return call(s.formula, scratch, s.n_active, s.parameters)


@inlined
def score_with_piece(s: State, table: int, times: float) -> float:
    """``log m`` of a table with the piece added (``times`` = 1) or taken away (−1)."""
    if s.sparse:
        return s.scores[table] + _score(s, table, times) - _score(s, table, 0.0)
    return _score(s, table, times)


@inlined
def spare(s: State) -> int:
    """The empty table that would be opened next."""
    return s.unused[s.n_tables]


@inlined
def piece_score(s: State) -> float:
    return _score(s, spare(s), 1.0)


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
    return _score(s, spare(s), 2.0) - 2 * s.own


@helper
def note_overlap(s: State, table: int) -> None:
    row = at(s.tables, table * s.width)
    for k in range(s.width):
        s.scratch[k] = 2 * row[k]
    overlap = call(s.formula, s.scratch, s.width, s.parameters) - 2 * s.scores[table]
    s.peak_overlap = max(s.peak_overlap, overlap)


@helper
def shift_piece(s: State, table: int, times: float, score: float) -> None:
    """Add the piece to a table, opening it if it is the spare one, or take the piece away."""
    if not s.in_use[table]:
        s.in_use[table] = 1
        s.n_tables += 1
        s.rows_used = max(s.rows_used, table + 1)
    row = at(s.tables, table * s.width)
    for k in range(s.n_active):
        row[s.active[k]] += times * s.piece[s.active[k]]
    s.scores[table] = score
    if s.lazy:
        note_overlap(s, table)


@helper
def close(s: State, table: int) -> None:
    """Empty a table that holds just the piece."""
    for k in range(s.n_active):
        s.tables[table * s.width + s.active[k]] = 0.0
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
        heads[table] = -1
    for i in range(s.n - 1, -1, -1):
        successors[i] = heads[labels[i]]
        if successors[i] < 0:
            s.tails[labels[i]] = i
        heads[labels[i]] = i


@helper
def rebuild_tables(s: State) -> None:
    """Sum the tables afresh from the labels, which sheds rounding error, and renumber them from 0."""
    list_members(s)
    old_rows, s.rows_used, s.n_tables = s.rows_used, 0, 0
    for table in range(old_rows + 1):
        s.unused[table] = table
    for old in range(old_rows):
        clear_piece(s)
        table, i = spare(s), s.heads[old]
        while i >= 0:
            add_to_piece(s, i)
            s.labels[i] = table
            i = s.successors[i]
        for k in range(s.n_active):
            s.tables[old * s.width + s.active[k]] = 0.0
        s.in_use[old], s.scores[old] = 0, 0.0
        if s.heads[old] >= 0:
            shift_piece(s, table, 1.0, piece_score(s))
