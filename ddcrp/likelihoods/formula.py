"""A family's `log_marginal`, compiled so that kernels can call it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import is_jitted

from ddcrp._runtime.jit import c_function, kernel
from ddcrp._runtime.structs import Struct, signature_of, struct
from ddcrp.arrays import FloatRows, Floats

Formula = Callable[[Floats, Floats], float]

# The formulas in these files are cached on disk, are not checked at each use, and cannot allocate arrays.
# A family in any other file, even in this folder, is treated as a user's.
_BUILT_IN = (
    *("base", "bernoulli", "categorical", "diagonal", "gaussian", "known_variance"),
    *("multinomial", "negative_binomial", "poisson", "regression"),
)


@struct
class Marginal(Struct):
    """``formula(statistics, parameters)`` is ``log m``. It may overwrite the statistics."""

    formula: Formula
    parameters: Floats


def is_built_in(function: Callable[..., Any]) -> bool:
    return getattr(function, "__module__", None) in {f"ddcrp.likelihoods.{name}" for name in _BUILT_IN}


def compile_formula(formula: Formula) -> Any:
    """Compile a formula. Only the library's own are cached.

    A user's may read a constant or call a helper that has been edited since, which no cache would see.
    """
    if is_built_in(formula):
        return _compile_built_in(formula)
    plain = getattr(formula, "py_func", formula)  # The user may have applied numba.njit already.
    return numba.cfunc(signature_of(Formula), error_model="numpy")(plain)


def refresh_helpers(function: Any, seen: set[Any]) -> None:
    """Compile afresh the jitted helpers that a user's function names, since Numba freezes their globals."""
    plain = getattr(function, "py_func", function)
    if plain in seen or not inspect.isfunction(plain):
        return
    seen.add(plain)
    found = inspect.getclosurevars(plain)
    named = [*found.globals.values(), *found.nonlocals.values()]
    modules = filter(inspect.ismodule, named)
    named += [vars(module).get(name) for module in modules for name in plain.__code__.co_names]
    for helper in filter(is_jitted, named):
        refresh_helpers(helper, seen)
    if is_jitted(function):
        function.recompile()


@functools.cache
def _compile_built_in(formula: Formula) -> Any:
    return c_function(formula, signature_of(Formula), fastmath={"contract"})


@kernel
def score_each(marginal: Marginal, statistics: FloatRows, logs: Floats) -> None:
    for k in range(len(logs)):
        logs[k] = marginal.formula(statistics[k], marginal.parameters)
