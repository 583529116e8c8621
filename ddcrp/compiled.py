"""How the library uses Numba: compiled on first use, cached on disk, and run without the GIL."""

import ctypes
import functools
import hashlib
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import event
from numba.extending import intrinsic, is_jitted, models, register_model, typeof_impl

from ddcrp.arrays import Floats, Ints, Longs

F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound="Struct")

VECTOR = 4
_ELEMENTS: dict[Any, Any] = {Floats: np.float64, Ints: np.int32, Longs: np.int64}
_SCALARS: dict[Any, Any] = {float: types.float64, int: types.int64, bool: types.int64}
_NUMBA_TYPES = _SCALARS | {
    hint: types.CPointer(numba.from_dtype(np.dtype(element))) for hint, element in _ELEMENTS.items()
}


def compiled(function: F) -> F:
    """Compile a function that Python calls. Division by zero gives inf or NaN, as in NumPy."""
    return _cached(numba.njit, function, nogil=True)


def helper(function: F, **options: bool) -> F:
    """Compile a function that only compiled code calls. It cannot allocate."""
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    dispatcher = numba.njit(function, error_model="numpy", **options)
    # Numba would compile another copy for each literal, and each width of integer, that it is given.
    resolve, hints = dispatcher.get_call_template, get_type_hints(function).values()
    dispatcher.get_call_template = lambda given, named: resolve(tuple(map(_SCALARS.get, hints, given)), named)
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
    *arguments, result = (_NUMBA_TYPES[hint] for hint in get_type_hints(function).values())
    with event.install_listener("numba:run_pass", _ANNOUNCER):
        return _cached(
            functools.partial(numba.cfunc, result(*arguments)), function, fastmath={"contract"}, _nrt=False
        )


def _cached(decorator: Any, function: Any, **options: Any) -> Any:
    # Numba's cache watches only a function's own file, so name the entry after the other files in it too.
    sources = sorted(_sources(function.__globals__) | {__file__})
    digest = hashlib.sha256(b"".join(Path(source).read_bytes() for source in sources)).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:8]}"
    return decorator(cache=True, error_model="numpy", **options)(function)


def _sources(namespace: dict[str, Any]) -> set[str]:
    """The files of the compiled functions that a module imports, and of those that they import."""
    imported = {id(f.py_func.__globals__): f.py_func for f in namespace.values() if is_jitted(f)}
    imported.pop(id(namespace), None)
    return {path for f in imported.values() for path in (inspect.getfile(f), *_sources(f.__globals__))}


class Struct(ctypes.Structure):
    """Numbers and flat arrays that Python and compiled code both read and write. Subclasses use `@struct`.

    Compiled code receives it as one pointer, and its arrays as pointers, with no lengths or reference
    counts. A named tuple of arrays would be copied at every call, which costs more than a Gibbs step.
    """

    _arrays: dict[str, Any]

    @property
    def data(self) -> "Struct":
        """Where Numba looks for a record's bytes."""
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._arrays:
            value = np.ascontiguousarray(value, dtype=self._arrays[name])
            super().__setattr__(f"_{name}", value.ctypes.data)
        super().__setattr__(name, value)

    def zero_the_rest(self, lengths: dict[str, int], otherwise: int) -> None:
        """Give zeros to every array that has not been set."""
        for name, element in self._arrays.items():
            if not hasattr(self, name):
                setattr(self, name, np.zeros(lengths.get(name, otherwise), element))


def address_of(function: Any) -> int:
    """The address of a ctypes function, for kernels to `call`."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0


class _PointerRecord(types.Record):
    """Numba's record type, less the need for a NumPy dtype, which cannot hold pointers."""

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(f"V{self.size}")


register_model(_PointerRecord)(models.RecordModel)


def struct(cls: type[S]) -> type[S]:
    """Lay out a `Struct` from its annotations: float, int, bool, Floats, Ints or Longs."""
    hints = {name: hint for name, hint in get_type_hints(cls).items() if not name.startswith("_")}
    cls._arrays = {name: _ELEMENTS[hint] for name, hint in hints.items() if hint in _ELEMENTS}
    in_c, in_numba = list[tuple[str, Any]](), []
    for slot, (name, hint) in enumerate(hints.items()):
        if name in cls._arrays:
            in_c.append((f"_{name}", ctypes.c_uint64))
        else:
            in_c.append((name, ctypes.c_double if hint is float else ctypes.c_int64))
        in_numba.append((name, {"type": _NUMBA_TYPES[hint], "offset": 8 * slot}))
    cls._fields_ = in_c
    record = _NUMBA_TYPES[cls] = _PointerRecord(in_numba, 8 * len(hints), aligned=True)
    typeof_impl.register(cls)(lambda value, context: record)
    return cls


@intrinsic
def at(typing: Any, array: Any, offset: Any) -> Any:
    """``at(array, k)`` is a pointer to element ``k`` of a contiguous array, or of another pointer."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = arguments[0]
        if isinstance(array, types.Array):
            start = context.make_array(array)(context, builder, start).data
        return builder.gep(start, [arguments[1]])

    return types.CPointer(array.dtype)(array, types.int64), build


@intrinsic
def call(typing: Any, address: Any, *arguments: Any) -> Any:
    """``call(address, ...)`` calls the C function at that address, which returns a double."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        passed = [builder.extract_value(values[1], k) for k in range(len(signature.args[1]))]
        kind = ir.FunctionType(ir.DoubleType(), [value.type for value in passed])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), passed)

    return types.float64(types.int64, types.StarArgTuple.from_types(arguments)), build


@intrinsic
def add_scaled(typing: Any, out: Any, first: Any, second: Any, factor: Any, length: Any) -> Any:
    """``out = first + factor · second``, over a positive multiple of ``VECTOR`` doubles.

    Rows of statistics are short, and LLVM's own vector loops spend longer starting than running.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector, entry = ir.VectorType(ir.DoubleType(), VECTOR), builder.block
        factors = ir.Constant(vector, None)
        for lane in range(VECTOR):
            factors = builder.insert_element(factors, values[3], ir.IntType(32)(lane))
        loop, after = builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)
        builder.position_at_end(loop)
        k = builder.phi(values[4].type)
        to, a, b = (builder.bitcast(builder.gep(start, [k]), vector.as_pointer()) for start in values[:3])
        scaled = builder.fmul(factors, builder.load(b, align=8))
        builder.store(builder.fadd(builder.load(a, align=8), scaled), to, align=8)
        following = builder.add(k, k.type(VECTOR))
        k.add_incoming(k.type(0), entry)
        k.add_incoming(following, loop)
        builder.cbranch(builder.icmp_signed("<", following, values[4]), loop, after)
        builder.position_at_end(after)

    return types.void(out, first, second, types.float64, types.int64), build
