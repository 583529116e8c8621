"""The frame around every scene's exported script."""

from collections.abc import Mapping


def program(body: str) -> str:
    """`body` may use `np`, `pd` and `ddcrp`, and leaves a table in `results`."""
    numpy = "import numpy as np\n" if "np." in body else ""
    library = "import ddcrp\n\n" if "ddcrp." in body else ""
    return f"{numpy}import pandas as pd\n\n{library}{body}\nprint(results)\n"


def moved_by_hand(array: str, moves: Mapping[int, float]) -> str:
    """A line for each entry of `array` that the visitor changed."""
    return "".join(f"{array}[{i}] = {value}  # moved by hand\n" for i, value in moves.items())
