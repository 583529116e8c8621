"""What one visitor may ask of a server that a whole class shares. The command has none of these limits."""

import numpy as np

from ddcrp import fitting, likelihoods

MOST_PAIRS = 4_000_000
MOST_DOTS = 2_000
MOST_IN_HEAT_MAP = 350
# The variational method and the comparisons, whose steps cannot be interrupted as finely as Gibbs sweeps.
MOST_ROWS_FOR_WHOLE_FITS = 5_000
MOST_ROWS_HELD_OUT = 20_000
MOST_ROWS_FOR_EVERY_DECAY = 400
_ROW_UPDATES_A_CHAIN = 3_000_000
# Pairs and cells that cost a sweep about as much as one plain row.
_PAIRS_A_ROW, _CELLS_A_ROW = 100, 5


def sweeps_for(model: fitting.Model, wanted: int = 1500, share: float = 1.0) -> int:
    """How many sweeps each chain makes, from a `share` of the budget, before the visitor asks for more."""
    cells = (
        np.count_nonzero(model.x) if isinstance(model.likelihood, likelihoods.Multinomial) else model.x.size
    )
    rows = max(model.prior.n, model.pairs / _PAIRS_A_ROW, cells / _CELLS_A_ROW)
    return max(60, min(wanted, int(share * _ROW_UPDATES_A_CHAIN / rows)))


def check_rows(what: str, rows: int, most: int = MOST_ROWS_FOR_WHOLE_FITS) -> None:
    if rows > most:
        raise ValueError(f"{what} is limited to {most:,} rows here, and the data has {rows:,}")
