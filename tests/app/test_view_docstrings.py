"""The classes that a scene's author uses document every parameter that they add."""

import importlib
import inspect
import pkgutil

from explorer import view
from tests.library.test_docstrings import faults

MODULES = [
    view,
    *(importlib.import_module(m.name) for m in pkgutil.walk_packages(view.__path__, "explorer.view.")),
]
CLASSES = {
    name: kind
    for module in MODULES
    for name, kind in inspect.getmembers(module, inspect.isclass)
    if kind.__module__ == module.__name__ and not issubclass(kind, tuple)
}


def test_every_class_of_the_view_documents_its_parameters():
    assert {"View", "Dots", "Picture", "Number", "Button"} < set(CLASSES)
    lacking = {}
    for name, kind in CLASSES.items():
        inherited = getattr(kind.__base__, "__dataclass_fields__", {})
        lacking[name] = [fault for fault in faults(kind) if fault not in inherited]
    assert {name: lacks for name, lacks in lacking.items() if lacks} == {}
