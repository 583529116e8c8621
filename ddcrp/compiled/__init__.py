"""How the library uses Numba: compiled on first use, cached on disk, and run without the GIL."""

from ddcrp.compiled.functions import callback, compiled, helper, inlined, section
from ddcrp.compiled.pointers import VECTOR, add_scaled, address_of, at, call
from ddcrp.compiled.structs import Struct, struct

__all__ = [
    "VECTOR",
    "Struct",
    "add_scaled",
    "address_of",
    "at",
    "call",
    "callback",
    "compiled",
    "helper",
    "inlined",
    "section",
    "struct",
]
