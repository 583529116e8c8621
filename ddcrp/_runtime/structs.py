"""State that Python and compiled code share."""

import ctypes
from typing import Any, TypeVar, get_type_hints

import numba
import numpy as np
from numba import types
from numba.extending import models, register_model, typeof_impl

from ddcrp.arrays import Floats, Ints, Longs

S = TypeVar("S", bound="Struct")

_ELEMENTS: dict[Any, Any] = {Floats: np.float64, Ints: np.int32, Longs: np.int64}
SCALARS: dict[Any, Any] = {float: types.float64, int: types.int64, bool: types.int64}
NUMBA_TYPES = SCALARS | {
    hint: types.CPointer(numba.from_dtype(np.dtype(element))) for hint, element in _ELEMENTS.items()
}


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
        in_numba.append((name, {"type": NUMBA_TYPES[hint], "offset": 8 * slot}))
    cls._fields_ = in_c
    record = NUMBA_TYPES[cls] = _PointerRecord(in_numba, 8 * len(hints), aligned=True)
    typeof_impl.register(cls)(lambda value, context: record)
    return cls
