"""Places and networks with three planted regions, for the tests and the benchmark."""

import numpy as np
import pandas as pd

_EDGES_A_NODE = 4
_SHARE_INSIDE = 0.9


def planted(kind, n, gap, seed):
    """A table, its edges if it is a network, and each row's region. The means are ``gap`` sds apart."""
    rng = np.random.default_rng(seed)
    points = rng.random((n, 2))
    centres = np.array([[0.2, 0.3], [0.8, 0.3], [0.5, 0.8]])
    truth = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    value = rng.normal(gap * truth)
    if kind == "plane":
        return pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "value": value}), None, truth
    if kind == "globe":
        degrees = {"latitude": 100 * points[:, 0] - 50, "longitude": (100 * points[:, 1] + 310) % 360 - 180}
        return pd.DataFrame(degrees | {"value": value}), None, truth
    sources = rng.integers(n, size=_EDGES_A_NODE * n)
    fellows = [rng.choice(np.flatnonzero(truth == truth[source])) for source in sources]
    targets = np.where(rng.random(len(sources)) < _SHARE_INSIDE, fellows, rng.integers(n, size=len(sources)))
    return pd.DataFrame({"value": value}), np.column_stack((sources, targets)), truth
