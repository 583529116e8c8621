"""Which columns have anything to do with where their rows are."""

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.distances import Distance
from ddcrp.likelihoods.columns import standardiser

_NEIGHBOURS = 6
# In standard errors: the likeness of neighbours that shows structure, and the likeness that chance can give.
_CLEAR = 4.0
_BY_CHANCE = 2.5


def idle_columns(distance: Distance, x: Floats) -> list[int]:
    """The columns in which neighbours are no more alike than strangers, if in another they clearly are."""
    if x.shape[1] < 2 or distance.n <= 2 * _NEIGHBOURS:
        return []
    rows = distance.order[np.linspace(0, distance.n - 1, min(distance.n, 500)).round().astype(int)]
    pairs = set()
    for row in rows:
        gaps = distance.from_rows(np.array([row]))[0]
        gaps[row] = np.inf
        nearest = np.argpartition(gaps, _NEIGHBOURS)[:_NEIGHBOURS]
        pairs |= {(min(row, other), max(row, other)) for other in nearest if gaps[other] < np.inf}
    if not pairs:
        return []
    one, other = np.array(sorted(pairs)).T
    centre, unit = standardiser(x)
    z = np.nan_to_num((x - centre) / unit)
    # This is Moran's I, over its standard error when the values are shuffled.
    likeness = np.sum(z[one] * z[other], axis=0) / np.sqrt(len(pairs))
    return np.flatnonzero(likeness < _BY_CHANCE).tolist() if likeness.max() > _CLEAR else []
