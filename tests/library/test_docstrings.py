"""Every public name has a NumPy-style docstring that names its parameters, and every example in one runs."""

import doctest
import importlib
import inspect
import re
from functools import cached_property
from pathlib import Path

import pytest

import ddcrp

#: Only the library calls these constructors.
RESULTS = {"ddcrp.Approximation", "ddcrp.Batch", "ddcrp.Fit", "ddcrp.RegionFit", "ddcrp.files.Edges"}


def _ours(thing):
    """Whether it is a function or a class that the library defines."""
    defined = inspect.isroutine(thing) or inspect.isclass(thing)
    return defined and (getattr(thing, "__module__", None) or "").startswith("ddcrp")


def _public(owner, path):
    """Every function, class, method and property under ``owner``, with its dotted name."""
    names = getattr(owner, "__all__", None)
    if names is None:
        members = vars(owner).items()
        names = [name for name, thing in members if getattr(thing, "__module__", None) == owner.__name__]
    for name in names:
        thing = getattr(owner, name)
        if inspect.ismodule(thing):
            yield from _public(thing, f"{path}.{name}")
        elif not name.startswith("_") and _ours(thing):
            yield f"{path}.{name}", thing
            yield from _members(thing, f"{path}.{name}")


def _members(owner, path):
    for name, member in inspect.getmembers(owner) if inspect.isclass(owner) else []:
        if not name.startswith("_") and (isinstance(member, property | cached_property) or _ours(member)):
            yield f"{path}.{name}", member


PUBLIC = dict(_public(ddcrp, "ddcrp")) | {"ddcrp.prior.Draws": ddcrp.prior.Draws}


def _documented(text):
    """The names that head an entry, as in ``a, b : int``, under Parameters or Attributes."""
    sections = re.findall(r"^(?:Parameters|Attributes)\n-+\n(.*?)(?:\n\n|\Z)", text, re.MULTILINE | re.DOTALL)
    heads = [line.split(" : ")[0] for line in "\n".join(sections).splitlines() if not line.startswith(" ")]
    return {name.lstrip("*") for head in heads for name in head.split(", ")}


def faults(thing, constructed=True):
    """What a docstring lacks, or has and should not."""
    text = inspect.cleandoc(vars(thing)["__doc__"] or "") if inspect.isclass(thing) else inspect.getdoc(thing)
    if not text:
        return ["a docstring"]
    if isinstance(thing, property | cached_property) or not constructed:
        return []
    signature = inspect.signature(thing)
    parameters = {name for name in signature.parameters if name != "self" and not name.startswith("_")}
    if inspect.isclass(thing):
        return sorted(parameters - _documented(text))
    returns = signature.return_annotation is not None
    result = ["a result"] if returns and not re.search(r"^(Returns|Yields)\n-+$", text, re.MULTILINE) else []
    return sorted(parameters ^ _documented(text)) + result


def test_every_public_name_documents_its_parameters_and_result():
    assert {"ddcrp.Prior.sample", "ddcrp.Fit.confidence", "ddcrp.summaries.coclustering"} < set(PUBLIC)
    found = {name: faults(thing, constructed=name not in RESULTS) for name, thing in PUBLIC.items()}
    assert {name: lacks for name, lacks in found.items() if lacks} == {}


def test_the_rule_finds_what_is_missing_or_stale():
    def scale(x, by, *, clip) -> float:
        """Scale ``x``, and ``clip`` it.

        Parameters
        ----------
        x, factor : float
        """

    assert faults(scale) == ["by", "clip", "factor", "a result"]
    assert faults(lambda: None) == ["a docstring"]


ROOT = Path(ddcrp.__file__).parent
WITH_EXAMPLES = [path for path in sorted(ROOT.rglob("*.py")) if ">>> " in path.read_text("utf-8")]


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_the_examples_run_with_only_their_own_imports(path):
    parts = path.relative_to(ROOT.parent).with_suffix("").parts
    module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
    failed, attempted = doctest.testmod(module, globs={})
    assert (failed, attempted > 0) == (0, True)
