"""What one visitor may ask of a server that a whole class shares. The command has none of these limits."""

MOST_PAIRS = 4_000_000
MOST_DOTS = 2_000
MOST_IN_HEAT_MAP = 350
# The variational method and the comparisons, whose steps cannot be interrupted as finely as Gibbs sweeps.
MOST_ROWS_FOR_WHOLE_FITS = 5_000
MOST_ROWS_HELD_OUT = 20_000
MOST_ROWS_FOR_EVERY_DECAY = 400
_MOST_LABELS_A_CHAIN = 3_000_000


def sweeps_for(rows: int, wanted: int = 1500) -> int:
    """How many sweeps each chain makes before the visitor has to ask for more."""
    return max(60, min(wanted, _MOST_LABELS_A_CHAIN // rows))


def check_rows(what: str, rows: int, most: int = MOST_ROWS_FOR_WHOLE_FITS) -> None:
    if rows > most:
        raise ValueError(f"{what} is limited to {most:,} rows here, and the data has {rows:,}")
