"""Decorators for compiled functions, and their disk cache."""

import functools
import gc
import hashlib
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numba
from numba.core import event
from numba.extending import is_jitted

from ddcrp._runtime.structs import NUMBA_TYPES, SCALARS

F = TypeVar("F", bound=Callable[..., Any])

# Reference counts are slow to run, and the rewriting of array expressions is slow to compile.
_BARE = {"_nrt": False, "no_rewrites": True}


def compiled(function: F) -> F:
    """Compile a function that Python calls. Division by zero gives inf or NaN, as in NumPy."""
    return _cached(numba.njit, function, nogil=True)


def helper(function: F, **options: bool) -> F:
    """Compile a function that only compiled code calls. It cannot allocate."""
    options |= _BARE | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(function, error_model="numpy", **options)
    # Numba would compile another copy for each literal, and each width of integer, that it is given.
    resolve, hints = dispatcher.get_call_template, get_type_hints(function).values()
    dispatcher.get_call_template = lambda given, named: resolve(tuple(map(SCALARS.get, hints, given)), named)
    return dispatcher


def inlined(function: F) -> F:
    """A small helper on a hot path, which is copied into its callers."""
    return helper(function, forceinline=True)


def section(function: F) -> F:
    """A large part of its one caller. It is pasted in before compiling, so that it is compiled only once."""
    return numba.njit(function, inline="always")


class _Announcer(event.Listener):
    """Says once why the first use is slow. Loading from the cache runs no compiler pass."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said:
            self.said = True
            logging.getLogger("ddcrp").warning(
                "Compiling ddcrp's kernels. It takes some seconds, the first time only."
            )

    def on_end(self, ended: Any) -> None:
        pass


_ANNOUNCER = _Announcer()


@functools.cache
def callback(function: Callable[..., float]) -> Any:
    """Compile a function, by its annotations, for kernels to `call` at its ``.address``.

    A caller then neither compiles it again nor needs it compiled at all.
    """
    *arguments, result = (NUMBA_TYPES[hint] for hint in get_type_hints(function).values())
    decorator, collecting = functools.partial(numba.cfunc, result(*arguments)), gc.isenabled()
    # The compiler makes millions of small objects, and collections would take a tenth of its time.
    gc.disable()
    try:
        with event.install_listener("numba:run_pass", _ANNOUNCER):
            return _cached(decorator, function, fastmath={"contract"}, **_BARE)
    finally:
        if collecting:
            gc.enable()


def _cached(decorator: Any, function: Any, **options: Any) -> Any:
    # Numba's cache watches only a function's own file, so name the entry after the other files in it too.
    sources = sorted(_sources(function.__globals__) | set(map(str, Path(__file__).parent.glob("*.py"))))
    digest = hashlib.sha256(b"".join(Path(source).read_bytes() for source in sources)).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:8]}"
    decorate = functools.partial(decorator, error_model="numpy", **options)
    try:
        return decorate(cache=True)(function)
    except RuntimeError:  # Neither the install nor the user's home is writable, so compile in each process.
        return decorate()(function)


def _sources(namespace: dict[str, Any]) -> set[str]:
    """The files of the compiled functions that a module imports, and of those that they import."""
    imported = {id(f.py_func.__globals__): f.py_func for f in namespace.values() if is_jitted(f)}
    imported.pop(id(namespace), None)
    return {path for f in imported.values() for path in (inspect.getfile(f), *_sources(f.__globals__))}
