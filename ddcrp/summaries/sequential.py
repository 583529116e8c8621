"""Exact co-clustering of independent links that point backwards: a sequential prior's, or a variational q."""

import numpy as np

from ddcrp.arrays import Floats, Longs

_BLOCK = 64


def sequential_coclustering(probabilities: Floats, order: Longs) -> Floats:
    """Co-clustering ``(N, N)``, from the probabilities ``(N, N)`` of links that point backwards in ``order``.

    For j before i, ``P(i with j) = Σ_m P(c_i = m) P(m with j)`` over the m before i.
    """
    links = probabilities[np.ix_(order, order)]
    together = np.eye(len(order))
    for first in range(0, len(order), _BLOCK):
        # One matrix product covers the links from a block of customers to those before the block.
        block = links[first : first + _BLOCK, :first]
        earliest = np.flatnonzero(block.any(axis=0)).min(initial=first)
        through_earlier_blocks = block[:, earliest:] @ together[earliest:first, :first]
        for i, row in enumerate(through_earlier_blocks, first):
            together[i, :first] = row + links[i, first:i] @ together[first:i, :first]
            together[i, first:i] = together[first:i, :i] @ links[i, :i]
            together[:i, i] = together[i, :i]
    rank = np.argsort(order)
    return np.minimum(together, 1.0, out=together)[np.ix_(rank, rank)]
