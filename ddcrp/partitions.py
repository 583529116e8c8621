"""From links to tables. Every function works along the last axis of its argument."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Ints

_BLOCK_CELLS = 1 << 17


def tables(links: Any) -> Ints:
    """Seat together all customers who are joined by links, in either direction.

    Parameters
    ----------
    links : (..., N) array_like of int
        One link vector or many. ``links[i]`` is the customer that ``i`` links to.

    Returns
    -------
    labels : (..., N) array of int
        Each customer's table, numbered from 0 by first appearance.

    Examples
    --------
    >>> from ddcrp import partitions
    >>> partitions.tables([0, 0, 3, 2, 1]).tolist()
    [0, 0, 1, 1, 0]
    """
    links = np.asarray(links)
    labels = _components(links, "weak")
    # SciPy numbers components as it meets them, running on from one link vector to the next.
    labels -= labels[..., :1].copy()
    return labels


def on_cycle(links: Any) -> Flags:
    """Find each table's one cycle, which may be a self-link.

    Parameters
    ----------
    links : (..., N) array_like of int

    Returns
    -------
    on_cycle : (..., N) array of bool

    Examples
    --------
    >>> from ddcrp import partitions
    >>> partitions.on_cycle([0, 0, 3, 2, 1]).tolist()
    [True, False, True, True, False]
    """
    links = np.asarray(links)
    strong = _components(links, "strong")
    return strong == np.take_along_axis(strong, links.astype(np.intp), axis=-1)


def canonical(labels: Any) -> Ints:
    """Number the tables from 0 by first appearance, so that equal partitions get equal labels.

    Parameters
    ----------
    labels : (..., N) array_like
        Tables with any names.

    Returns
    -------
    labels : (..., N) array of int

    Examples
    --------
    >>> from ddcrp import partitions
    >>> partitions.canonical(["b", "a", "b"]).tolist()
    [0, 1, 0]
    """
    labels = np.asarray(labels)
    positions = np.arange(labels.shape[-1])
    # A stable sort groups the customers by table, and puts each table's first customer at its group's start.
    order = np.argsort(labels, axis=-1, kind="stable")
    grouped = np.take_along_axis(labels, order, axis=-1)
    starts_group = np.ones(labels.shape, dtype=bool)
    starts_group[..., 1:] = grouped[..., 1:] != grouped[..., :-1]
    group_start = np.maximum.accumulate(np.where(starts_group, positions, 0), axis=-1)
    first_at_table = np.empty_like(order)
    np.put_along_axis(first_at_table, order, np.take_along_axis(order, group_start, axis=-1), axis=-1)
    # A table's number is how many tables were opened before it.
    numbers = np.cumsum(first_at_table == positions, axis=-1, dtype=np.int32) - 1
    return np.take_along_axis(numbers, first_at_table, axis=-1)


def connected_parts(labels: Any, edges: Any) -> Ints:
    """Divide each cluster into the parts that its own members connect.

    Parameters
    ----------
    labels : (N,) array_like
    edges : (E, 2) array_like of int
        The pairs of rows that are neighbours. Direction is ignored.

    Returns
    -------
    parts : (N,) array of int
        Numbered from 0 by first appearance.

    Examples
    --------
    >>> from ddcrp import partitions
    >>> partitions.connected_parts([0, 0, 1, 0], [(0, 1), (1, 2), (2, 3)]).tolist()
    [0, 0, 1, 2]
    """
    labels = np.asarray(labels)
    n = len(labels)
    pairs = checks.row_numbers("edges", edges, n, (2,)) if len(edges) else np.empty((0, 2), dtype=np.int64)
    inside = pairs[labels[pairs[:, 0]] == labels[pairs[:, 1]]]
    graph = sparse.coo_array((np.ones(len(inside), dtype=bool), tuple(inside.T)), shape=(n, n))
    return canonical(csgraph.connected_components(graph, directed=False)[1])


def _components(links: np.ndarray, connection: str) -> Ints:
    """Number the connected components of each link vector. ``connection`` is "weak" or "strong"."""
    if links.ndim == 0 or links.shape[-1] == 0:
        raise ValueError(f"links must hold a link for each customer, but has shape {links.shape}")
    n = links.shape[-1]
    flat = links.reshape(-1, n)
    if links.dtype.kind not in "iu" or flat.min(initial=0) < 0 or flat.max(initial=0) >= n:
        flat = checks.row_numbers("links", flat, n, (2,))
    labels = np.empty(flat.shape, dtype=np.int32)
    step = max(1, _BLOCK_CELLS // n)
    for first in range(0, len(flat), step):
        # Many link vectors are laid side by side in one graph, so that one call of SciPy does them all.
        block = flat[first : first + step].astype(np.int32)
        cells = np.arange(block.size + 1, dtype=np.int32)
        targets = (block + cells[:-1:n, None]).ravel()
        graph = sparse.csr_array((np.ones(block.size), targets, cells), shape=(block.size, block.size))
        _, components = csgraph.connected_components(graph, connection=connection)
        labels[first : first + step] = components.reshape(-1, n)
    return labels.reshape(links.shape)
