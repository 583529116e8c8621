"""From links to tables. Every function works along the last axis of its argument."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Ints

_BLOCK_CELLS = 1 << 17


def tables(links: Any) -> Ints:
    """The connected components of the links, direction ignored, numbered from 0 by first appearance."""
    links = np.asarray(links)
    labels = _components(links, "weak")
    # SciPy numbers components as it meets them, running on from one link vector to the next.
    labels -= labels[..., :1].copy()
    return labels


def on_cycle(links: Any) -> Flags:
    """Whether each customer lies on its table's one cycle, which may be a self-link."""
    links = np.asarray(links)
    strong = _components(links, "strong")
    return strong == np.take_along_axis(strong, links.astype(np.intp), axis=-1)


def canonical(labels: Any) -> Ints:
    """The same partitions, with tables of any names numbered from 0 by first appearance."""
    labels = np.asarray(labels)
    order = np.argsort(labels, axis=-1, kind="stable")
    ranked = np.take_along_axis(labels, order, axis=-1)
    opens = np.ones(labels.shape, dtype=bool)
    opens[..., 1:] = ranked[..., 1:] != ranked[..., :-1]
    opener = np.maximum.accumulate(np.where(opens, np.arange(labels.shape[-1]), 0), axis=-1)
    firsts = np.empty_like(order)
    np.put_along_axis(firsts, order, np.take_along_axis(order, opener, axis=-1), axis=-1)
    numbers = np.cumsum(firsts == np.arange(labels.shape[-1]), axis=-1, dtype=np.int32) - 1
    return np.take_along_axis(numbers, firsts, axis=-1)


def _components(links: np.ndarray, connection: str) -> Ints:
    if links.ndim == 0 or links.shape[-1] == 0:
        raise ValueError(f"links must hold a link for each customer, but has shape {links.shape}")
    n = links.shape[-1]
    flat = links.reshape(-1, n)
    if links.dtype.kind not in "iu" or flat.min(initial=0) < 0 or flat.max(initial=0) >= n:
        flat = checks.row_numbers("links", flat, n, (2,))
    labels = np.empty(flat.shape, dtype=np.int32)
    step = max(1, _BLOCK_CELLS // n)
    for first in range(0, len(flat), step):
        block = flat[first : first + step].astype(np.int32)
        cells = np.arange(block.size + 1, dtype=np.int32)
        targets = (block + cells[:-1:n, None]).ravel()
        graph = sparse.csr_array((np.ones(block.size), targets, cells), shape=(block.size, block.size))
        labels[first : first + step] = csgraph.connected_components(graph, connection=connection)[1].reshape(
            -1, n
        )
    return labels.reshape(links.shape)
