"""Equations with live numbers in them, typeset as MathML so that nothing is fetched."""

import re
from dataclasses import dataclass
from functools import lru_cache

from latex2mathml.converter import convert

from explorer.view.panels import Text


@dataclass
class Equation:
    """A typeset equation. Make one with `equation`.

    Attributes
    ----------
    mathml : str
    slots : dict
        The text to put in each of its slots.
    """

    mathml: str
    slots: dict[str, Text]


def equation(latex: str, **slots: Text) -> Equation:
    r"""Typeset an equation that has slots for live numbers.

    Parameters
    ----------
    latex : str
        The scene's own text, never a user's. Each ``#name`` in it is a slot, as in ``\frac{#alpha}{#total}``.
        The line may break at each outermost ``\qquad``.
    **slots : str or one str a frame
        What each slot shows.

    Returns
    -------
    Equation
    """
    return Equation(_typeset(latex), slots)


@lru_cache(maxsize=256)
def _typeset(latex: str) -> str:
    slotted = re.sub(r"#([A-Za-z]\w*)", r"{\\class{slot-\1}{0}}", latex)
    return "".join(convert(part, display="block") for part in slotted.split(r"\qquad"))
