"""The largest files that are read. Each limit is checked before the work that it bounds."""

MAX_BYTES = 32_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 5_000
MAX_CELLS = 10_000_000

# Room for the titles, header and footnotes around a table of the greatest length.
_MARGIN = 200


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{what} is larger than the limit of {MAX_BYTES / 1e6:.0f} MB")


def check_shape(lines: int, columns: int) -> None:
    if lines > MAX_ROWS + _MARGIN:
        raise ValueError(f"The file has more rows than the limit of {MAX_ROWS:,}")
    if columns > MAX_COLUMNS:
        raise ValueError(f"The file has {columns:,} columns, and the limit is {MAX_COLUMNS:,}")
    if lines * columns > MAX_CELLS:
        raise ValueError(f"The file has more cells than the limit of {MAX_CELLS:,}")
