"""The decays that scenes offer, with the words and formula for each."""

from collections.abc import Callable
from dataclasses import dataclass

from ddcrp import decays


@dataclass(frozen=True)
class Family:
    """`make` takes the parameter. In `formula`, the slot `#a` stands for it."""

    name: str
    short: str
    parameter: str
    make: Callable[[float], decays.Decay]
    formula: str

    @property
    def label(self) -> str:
        """The parameter in full, for a slider or an axis."""
        return f"{self.parameter} of the {'window' if self.make is decays.Window else 'decay'}"

    def code(self, parameter: float) -> str:
        """The decay as a script would write it."""
        return f"ddcrp.decays.{self.make(parameter)!r}"


DECAYS = {
    "window": Family("Window", "Window", "Width", decays.Window, r"\text{1 if }d < #a\text{, else 0}"),
    "exponential": Family("Exponential", "Exp", "Scale", decays.Exponential, r"e^{-d / #a}"),
    "logistic": Family("Logistic", "Logistic", "Midpoint", decays.Logistic, r"\frac{1}{1 + e^{d - #a}}"),
}
CRP = Family("CRP", "CRP", "Unused", lambda _: decays.Constant(), "1")
FAMILIES = DECAYS | {"crp": CRP}
