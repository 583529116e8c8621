"""The controls of a prior, which have the same words and behaviour in every scene."""

from collections.abc import Sequence

from explorer.scenes.shared.decays import FAMILIES
from explorer.view.controls import Button, Control, Group, Inline
from explorer.view.settings import Choice, Given, Number

# The two whose narrow end is "everyone alone" and whose wide end is the CRP.
ALONE_TO_CRP = ("exponential", "window")
FOLDED_DECAY = Group("Another decay or α", ["decay", "alpha"])
_MOST_IN_FULL = 3  # More names than this would not fit side by side.


def alpha_slider(default: Given[float], low: float = 0.01, high: float = 100) -> Number:
    return Number("Self-link weight α", default, low, high, log=True)


def decay_menu(default: str, offered: Sequence[str], resets: Sequence[str] = ()) -> Choice:
    """Declare it as `decay`."""
    full = len(offered) <= _MOST_IN_FULL
    names = {word: FAMILIES[word].name if full else FAMILIES[word].short for word in offered}
    return Choice("Decay", default, names, resets=resets)


def parameter_slider(default: Given[float], low: float, high: float, unit: str = "") -> Number:
    """It takes its label from the chosen `decay`."""
    return Number(lambda s: FAMILIES[s.decay].label, default, low, high, log=True, unit=unit)


def draw_or_undo(edits: str, edited: object, noun: str = "moves") -> Control:
    """The `seed` button, beside one that clears the setting named `edits`."""
    return Inline(["seed", Button(f"Undo my {noun}", {edits: None}, disabled=not edited)])
