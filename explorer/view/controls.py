"""What a view lists under `controls`: a setting's name, or one of these."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Button:
    """Changes settings, in the order given. A value of None restores that setting's default."""

    label: str
    sets: Mapping[str, Any]
    primary: bool = False
    disabled: bool = False


@dataclass
class Drawer:
    """A button that opens the sheet holding the Streamlit widgets of the page's `inputs()`."""

    label: str
    primary: bool = False


@dataclass
class Download:
    """A button that saves `text` as a file called `name`."""

    label: str
    name: str
    text: str
    primary: bool = False


@dataclass
class Hint:
    text: str


@dataclass
class Inline:
    """Controls side by side."""

    controls: Sequence[Control]


@dataclass
class Group:
    """Controls that fold away under a heading."""

    label: str
    controls: Sequence[Control]
    open: bool = False


Control = str | Button | Download | Drawer | Hint | Inline | Group
