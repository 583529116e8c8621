"""Correlated noise made independent, by taking from each row what the row before it predicts."""

from typing import NamedTuple

import numpy as np

from ddcrp.arrays import Flags, Floats


class Innovations(NamedTuple):
    """Cell by cell, ``target ~ N(design · β, σ² / precision)``, independently, wherever it is ``seen``."""

    target: Floats
    design: Floats
    precision: Floats
    seen: Flags


def innovations(
    x: Floats,
    design: Floats,
    times: Floats,
    correlation: Floats,
    weights: Floats | float,
    afresh: Flags | None,
) -> Innovations:
    """Whiten ``x`` ``(N, D)`` and its covariates ``(N, D, P)``. Rows that start ``afresh`` lean on none."""
    seen = ~np.isnan(x)
    target = x.copy()
    design = design.copy()
    precision = np.ones(x.shape) * weights
    order = np.argsort(times, kind="stable")
    for column in np.flatnonzero(correlation):
        phi = correlation[column]
        observed = order[seen[order, column]]
        leans = np.ones(len(observed), dtype=bool) if afresh is None else ~afresh[observed]
        leans[:1] = False
        rows = observed[leans]
        before = observed[np.flatnonzero(leans) - 1]
        gaps = np.maximum(times[rows] - times[before], 1)
        carried = phi ** (gaps if phi > 0 else np.round(gaps))
        target[rows, column] -= carried * x[before, column]
        design[rows, column] -= carried[:, None] * design[before, column]
        precision[rows, column] /= gaps if phi == 1 else (1 - carried**2) / (1 - phi**2)
        # A first row has the long-run variance. A walk has none, and starts one step from its level.
        precision[observed[~leans], column] = 1 - phi**2 if phi < 1 else 1.0
    return Innovations(target, design, precision, seen)
