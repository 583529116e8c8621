"""The operations on pointers that Numba lacks."""

import ctypes
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

VECTOR = 4


def address_of(function: Any) -> int:
    """The address of a ctypes function, for kernels to `call`."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0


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
