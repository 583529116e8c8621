"""Colours that stay with a table through splits and merges."""

from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.view.theme import TABLES


def table_colours(labels: ArrayLike, before: ArrayLike | None = None) -> NDArray[np.int64]:
    """A colour for each customer, in the shape of `labels`: (N,) or (frames, N). No two tables share one.

    From frame to frame, a colour goes to the table that has most of its customers. `before` is the colours
    of the frame before the first. A new table's colour depends on its first customer, so it is mostly the
    same from one setting of a slider to the next.
    """
    frames = np.atleast_2d(labels)
    colours = np.empty(frames.shape, dtype=np.int64)
    previous = None if before is None else np.asarray(before)
    for index, frame in enumerate(frames):
        if previous is not None and index and np.array_equal(frame, frames[index - 1]):
            colours[index] = previous
        else:
            previous = colours[index] = _recolour(frame, previous)
    return colours.reshape(np.shape(labels))


def _recolour(labels: NDArray[np.int64], previous: NDArray[np.int64] | None) -> NDArray[np.int64]:
    _, founders, tables = np.unique(labels, return_index=True, return_inverse=True)
    chosen = {} if previous is None else _inherit(tables, previous)
    taken = set(chosen.values())
    spare = (colour for colour in count() if colour not in taken)
    for table in np.argsort(founders).tolist():
        if table not in chosen:
            liked = int(founders[table]) % len(TABLES)
            chosen[table] = next(spare) if liked in taken else liked
            taken.add(chosen[table])
    return np.array([chosen[table] for table in range(len(founders))], dtype=np.int64)[tables]


def _inherit(tables: NDArray[np.int64], previous: NDArray[np.int64]) -> dict[int, int]:
    """Pairs tables with old colours, the largest overlap first, and of equal ones the earliest."""
    span = int(previous.max()) + 1
    pairs, firsts, overlaps = np.unique(tables * span + previous, return_index=True, return_counts=True)
    chosen: dict[int, int] = {}
    taken = set()
    for pair in pairs[np.lexsort((firsts, -overlaps))].tolist():
        table, colour = divmod(pair, span)
        if table not in chosen and colour not in taken:
            chosen[table] = colour
            taken.add(colour)
    return chosen
