"""A page of the app. Its scene is imported only when needed, so that the command starts quickly."""

import importlib
from dataclasses import dataclass
from types import ModuleType


@dataclass(frozen=True)
class Page:
    """`name` is the module in `explorer.scenes`, and the page's word in a link."""

    name: str
    title: str
    number: int | None = None

    def load(self) -> ModuleType:
        return importlib.import_module(f"explorer.scenes.{self.name}")
