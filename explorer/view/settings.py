"""A scene's settings. One declaration gives the control, the range check and the form in a link.

Any default, bound or list of options may be a function of the settings declared above it.
"""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")
Given: TypeAlias = T | Callable[[Any], T]
_INDEX = re.compile("[0-9]{1,9}")


class Setting(Generic[T]):
    """`resets` names the settings that return to their defaults when the user changes this one."""

    def __init__(self, label: Given[str], default: Any, resets: Sequence[str], **details: Any) -> None:
        self.resets = resets
        self.details = {"label": label, "default": default, **details}

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: SceneSettings, owner: type) -> T: ...
    def __get__(self, settings: SceneSettings | None, owner: type) -> Self | T:
        return self if settings is None else settings.values[self.name]

    def given(self, settings: SceneSettings) -> Self:
        """A copy in which every detail that was a function has its value."""
        fixed = copy.copy(self)
        fixed.details = {name: d(settings) if callable(d) else d for name, d in self.details.items()}
        return fixed

    def check(self, value: Any) -> T:
        """The value in its proper type. Raises ValueError or TypeError if it is not allowed."""
        raise NotImplementedError

    def read(self, text: str) -> Any:
        """The unchecked value of a link's text."""
        return text

    def write(self, value: T) -> str:
        return str(value)

    def number(self, value: Any) -> float:
        try:
            number = float(value)
            low = self.details["low"]
            high = self.details["high"]
        except ValueError:
            raise ValueError("it is not a number") from None
        if not (math.isfinite(number) and low <= number <= high):
            raise ValueError(f"it must be from {low:g} to {high:g}")
        return number


def shortest(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


class Number(Setting[float]):
    """A slider. A log slider moves in steps of two significant digits."""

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
    """A slider over whole numbers. With `names`, it shows `names[value - low]`."""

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
    """A button that moves on to the next seed."""

    def __init__(self, label: str = "New draw", default: Given[int] = 0, *, resets: Sequence[str] = ()):
        super().__init__(label, default, 0, 999_999, resets=resets)


class Choice(Setting[str]):
    """Buttons side by side, or a menu if they would not fit. `options` maps a link's word to its label."""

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
    def __init__(self, label: Given[str], default: Given[bool] = False, *, resets: Sequence[str] = ()):
        super().__init__(label, default, resets)

    def check(self, value: Any) -> bool:
        if value not in (True, False, "1", "0"):
            raise ValueError("it must be 0 or 1")
        return bool(int(value))

    def write(self, value: bool) -> str:
        return str(int(value))


class Numbers(Setting[tuple[float, ...]]):
    """A flat list that the user edits in a picture, with `width` numbers to an item (2 for points).

    It holds `count` items, or else any number up to `most`.
    """

    def __init__(
        self,
        label: str,
        default: Given[ArrayLike],
        low: Given[float],
        high: Given[float],
        *,
        width: int = 1,
        count: Given[int] | None = None,
        most: int = 500,
        resets: Sequence[str] = (),
    ) -> None:
        super().__init__(label, default, resets, low=low, high=high, width=width, count=count, most=most)

    def check(self, value: Any) -> tuple[float, ...]:
        numbers = tuple(self.number(v) for v in np.ravel(value))
        items, spare = divmod(len(numbers), self.details["width"])
        if spare or self.details["count"] not in (None, items):
            raise ValueError("it has the wrong number of values")
        if items > self.details["most"]:
            raise ValueError(f"it may have at most {self.details['most']} items")
        return numbers

    def read(self, text: str) -> list[str]:
        return text.split("_") if text else []

    def write(self, value: tuple[float, ...]) -> str:
        return "_".join(map(shortest, value))


class Edited(tuple[tuple[float, ...], ...]):
    """Rows of (index, value, ...), oldest first."""

    def over(self, original: ArrayLike) -> NDArray[Any]:
        """A copy of `original` with the edits made. Indices run over its items, flattened."""
        result = np.array(original, order="C")
        for index, *value in self:
            items = result.reshape(-1, len(value))
            if index < len(items):
                items[int(index)] = value
        return result


class Edits(Setting[Edited]):
    """Only the items of an array that the user has changed, which keeps links short."""

    MOST = 500

    def __init__(
        self, label: str, low: Given[float], high: Given[float], *, width: int = 1, resets: Sequence[str] = ()
    ) -> None:
        super().__init__(label, (), resets, low=low, high=high, width=width)

    def check(self, value: Any) -> Edited:
        if len(value) > self.MOST:
            raise ValueError(f"it may have at most {self.MOST} items")
        if any(len(row) != 1 + self.details["width"] or not _INDEX.fullmatch(str(row[0])) for row in value):
            raise ValueError("each item must be an index and its value")
        return Edited((int(index), *map(self.number, rest)) for index, *rest in value)

    def read(self, text: str) -> list[list[str]]:
        return [row.split("~") for row in text.split("_")] if text else []

    def write(self, value: Edited) -> str:
        return "_".join("~".join(map(shortest, row)) for row in value)


class SceneSettings:
    """Checked values for every declared setting. One that is refused takes its default.

    `refused` gives the reason for each of those. `inputs` is what the page's own Streamlit widgets
    returned, and is never part of a link.
    """

    declared: ClassVar[dict[str, Setting[Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls.declared = cls.declared | {name: s for name, s in vars(cls).items() if isinstance(s, Setting)}

    def __init__(self, inputs: Any = None, /, **wanted: Any) -> None:
        self.inputs = inputs
        self.values: dict[str, Any] = {}
        self.fixed: dict[str, Setting[Any]] = {}
        self.changed: list[str] = []
        self.refused = {name: "this page has no such setting" for name in wanted if name not in self.declared}
        for name, declared in self.declared.items():
            setting = self.fixed[name] = declared.given(self)
            default = self.values[name] = setting.check(setting.details["default"])
            try:
                self.values[name] = setting.check(wanted.get(name, default))
            except (ValueError, TypeError) as error:
                self.refused[name] = str(error)
            if self.values[name] != default:
                self.changed.append(name)

    def key(self, *without: str) -> tuple[Any, ...]:
        """The values, apart from those named, as a key for a run or a timeline."""
        return tuple(value for name, value in self.values.items() if name not in without)
