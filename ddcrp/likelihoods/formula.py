"""A family's `log_marginal`, compiled so that kernels can call it."""

import functools
from collections.abc import Callable
from typing import Any

import numba

from ddcrp._runtime.jit import c_function, kernel
from ddcrp._runtime.structs import Struct, signature_of, struct
from ddcrp.arrays import FloatRows, Floats

Formula = Callable[[Floats, Floats], float]


@struct
class Marginal(Struct):
    """``formula(statistics, parameters)`` is ``log m``. It may overwrite the statistics."""

    formula: Formula
    parameters: Floats


def is_built_in(function: Callable[..., Any]) -> bool:
    return (getattr(function, "__module__", None) or "").startswith("ddcrp.")


def compile_formula(formula: Formula) -> Any:
    """Compile a formula. Only the library's own are cached.

    A user's may read a constant or call a helper that has been edited since, which no cache would see.
    """
    if is_built_in(formula):
        return _compile_built_in(formula)
    plain = getattr(formula, "py_func", formula)  # The user may have applied numba.njit already.
    return numba.cfunc(signature_of(Formula), error_model="numpy")(plain)


@functools.cache
def _compile_built_in(formula: Formula) -> Any:
    return c_function(formula, signature_of(Formula), fastmath={"contract"})


@kernel
def score_each(marginal: Marginal, statistics: FloatRows, logs: Floats) -> None:
    for k in range(len(logs)):
        logs[k] = marginal.formula(statistics[k], marginal.parameters)
