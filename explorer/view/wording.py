"""Amounts as the page writes them."""

import math

from explorer.view.chances import chance

_MOST_IN_FULL = 1e15


def number(value: float) -> str:
    """Three significant digits, or all the whole digits if there are more. A missing value is blank."""
    if not math.isfinite(value):
        return ""
    if 100 <= abs(value) < _MOST_IN_FULL:
        return fixed(value, 0)
    return "−" * bool(value < 0) + chance(abs(value))


def fixed(value: float, digits: int = 2) -> str:
    """With this many decimals, and a true minus sign."""
    return f"{value:z,.{digits}f}".replace("-", "−").replace("inf", "∞")
