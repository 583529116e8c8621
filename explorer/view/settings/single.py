"""Settings that hold one value, and have a control of their own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from explorer.view.settings.base import Given, Setting, shortest


class Number(Setting[float]):
    """A slider.

    Parameters
    ----------
    label : str
    default, low, high : float
    log : bool
        Whether it has a log scale, on which it moves in steps of two significant digits.
    step : float
        The size of a step on a linear scale.
    unit : str
        Shown after the value.
    resets : sequence of str
        The settings that return to their defaults when the visitor changes this one.
    """

    def __init__(
        self,
        label: Given[str],
        default: Given[float],
        low: Given[float],
        high: Given[float],
        *,
        log: bool = False,
        step: Given[float] = 0.1,
        unit: Given[str] = "",
        resets: Sequence[str] = (),
    ) -> None:
        super().__init__(label, default, resets, low=low, high=high, log=log, step=step, unit=unit)

    def check(self, value: Any) -> float:
        return self.number(value)

    def write(self, value: float) -> str:
        return shortest(value)


class Integer(Setting[int]):
    """A slider over whole numbers.

    Parameters
    ----------
    label : str
    default, low, high : int
    log : bool
        Whether it has a log scale.
    names : sequence of str
        Words to show in place of the numbers. The first is for `low`.
    resets : sequence of str
        The settings that return to their defaults when the visitor changes this one.
    """

    def __init__(
        self,
        label: Given[str],
        default: Given[int],
        low: Given[int],
        high: Given[int],
        *,
        log: bool = False,
        names: Given[Sequence[str]] = (),
        resets: Sequence[str] = (),
    ) -> None:
        super().__init__(label, default, resets, low=low, high=high, log=log, step=1, names=names)

    def check(self, value: Any) -> int:
        number = self.number(value)
        if not number.is_integer():
            raise ValueError("it must be a whole number")
        return int(number)


class Seed(Integer):
    """A button that moves on to the next seed.

    Parameters
    ----------
    label : str
    default : int
    resets : sequence of str
        The settings that return to their defaults when the visitor changes this one.
    """

    def __init__(self, label: str = "New draw", default: Given[int] = 0, *, resets: Sequence[str] = ()):
        super().__init__(label, default, 0, 999_999, resets=resets)


class Choice(Setting[str]):
    """Buttons side by side, or a menu if they would not fit.

    Parameters
    ----------
    label : str
    default : str
        One of the keys of `options`.
    options : mapping of str to str
        Each option's word in a link, and its label.
    resets : sequence of str
        The settings that return to their defaults when the visitor changes this one.
    """

    def __init__(
        self,
        label: Given[str],
        default: Given[str],
        options: Given[Mapping[str, str]],
        *,
        resets: Sequence[str] = (),
    ) -> None:
        super().__init__(label, default, resets, options=options)

    def check(self, value: Any) -> str:
        if value not in self.details["options"]:
            raise ValueError(f"it must be one of {', '.join(self.details['options'])}")
        return value


class Toggle(Setting[bool]):
    """A switch.

    Parameters
    ----------
    label : str
    default : bool
    resets : sequence of str
        The settings that return to their defaults when the visitor changes this one.
    """

    def __init__(self, label: Given[str], default: Given[bool] = False, *, resets: Sequence[str] = ()):
        super().__init__(label, default, resets)

    def check(self, value: Any) -> bool:
        if value not in (True, False, "1", "0"):
            raise ValueError("it must be 0 or 1")
        return bool(int(value))

    def write(self, value: bool) -> str:
        return str(int(value))
