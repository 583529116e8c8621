"""Data flows one way: the app uses the library's public names, and the library knows nothing of the app."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import ddcrp
import explorer


def names_used(package) -> Iterator[list[str]]:
    """Every imported name in the source of a package, and the start of every dotted name, in parts."""
    for path in Path(package.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.Attribute):
                yield re.split(r"[.(\[]", ast.unparse(node))[:3]


def test_the_app_uses_only_public_names():
    used = [parts[1:] for parts in names_used(explorer) if parts[0] == "ddcrp" and parts[1:]]
    assert ["Prior"] in used
    private = [parts for parts in used if any(part.startswith("_") for part in parts)]
    assert private + [parts for parts in used if parts[0] not in ddcrp.__all__] == []


def test_the_library_knows_nothing_of_the_app():
    used = {parts[0] for parts in names_used(ddcrp)}
    assert "numpy" in used
    assert not used & {"explorer", "streamlit", "plotly"}
