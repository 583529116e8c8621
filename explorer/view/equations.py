"""Equations with live numbers in them, typeset as MathML so that nothing is fetched."""

import re
from dataclasses import dataclass
from functools import lru_cache

from latex2mathml.converter import convert

from explorer.view.panels import Text


@dataclass
class Equation:
    mathml: str
    slots: dict[str, Text]


def equation(latex: str, **slots: Text) -> Equation:
    r"""`latex` is the scene's own text, never a user's. Each `#name` in it shows `slots[name]`.

    The line may break at each outermost `\qquad`.
    For example: `equation(r"\frac{#alpha}{#total}", alpha="1", total=["1", "2", "3"])`.
    """
    return Equation(_typeset(latex), slots)


@lru_cache(maxsize=256)
def _typeset(latex: str) -> str:
    slotted = re.sub(r"#([A-Za-z]\w*)", r"{\\class{slot-\1}{0}}", latex)
    return "".join(convert(part, display="block") for part in slotted.split(r"\qquad"))
