"""Amounts as the page writes them."""

from explorer.chances import chance


def number(value: float) -> str:
    """An amount that is not negative: three significant digits, or all its whole digits if it has more."""
    return f"{value:,.0f}" if value >= 100 else chance(value)


def counted(count: int, noun: str) -> str:
    """For example "1 table" or "1,200 tables"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
