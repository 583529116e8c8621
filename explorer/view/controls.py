"""What a view lists under `controls`: a setting's name, or one of these."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Button:
    """A button that changes settings.

    Parameters
    ----------
    label : str
    sets : mapping
        The new value of each setting, applied in order. None restores a setting's default.
    primary : bool
        Whether it stands out as the main action.
    disabled : bool
    """

    label: str
    sets: Mapping[str, Any]
    primary: bool = False
    disabled: bool = False


@dataclass
class Drawer:
    """A button that opens a sheet with the Streamlit widgets of the scene's ``inputs()``.

    Parameters
    ----------
    label : str
    primary : bool
        Whether it stands out as the main action.
    """

    label: str
    primary: bool = False


@dataclass
class Download:
    """A button that saves a file.

    Parameters
    ----------
    label : str
    name, text : str
        The file's name, and what it holds.
    primary : bool
        Whether it stands out as the main action.
    """

    label: str
    name: str
    text: str
    primary: bool = False


@dataclass
class Hint:
    """A quiet line of words among the controls.

    Parameters
    ----------
    text : str
    """

    text: str


@dataclass
class Inline:
    """Controls side by side.

    Parameters
    ----------
    controls : sequence of Control
    """

    controls: Sequence[Control]


@dataclass
class Group:
    """Controls that fold away under a heading.

    Parameters
    ----------
    label : str
    controls : sequence of Control
    open : bool
        Whether it starts unfolded.
    """

    label: str
    controls: Sequence[Control]
    open: bool = False


Control = str | Button | Download | Drawer | Hint | Inline | Group
