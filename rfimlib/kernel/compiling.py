"""How the kernel is compiled and cached."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from rfimlib.limits import TIE

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, so it needs no reference counts, which cost as much as a
# small crowd's whole period.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_PIECE = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inlined(function: F) -> F:
    """A piece of the kernel, compiled into its callers."""
    return cast(F, numba.njit(function, forceinline=True, fastmath=False, **_PIECE))


def summing(function: F) -> F:
    """A piece that may add its terms in any order, which lets the compiler vectorise it."""
    return cast(F, numba.njit(function, fastmath={"reassoc"}, **_PIECE))


def compiled(function: F) -> F:
    """An entry to the kernel, cached beside the source or else in the user's cache folder."""
    # Numba notices edits only in the entry's own file, so the cache is named after them all.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(sources + repr(TIE).encode()):08x}"
    try:
        return cast(F, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # neither folder is writable
        return cast(F, numba.njit(function, **_OPTIONS))
