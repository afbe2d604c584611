"""How the kernel is compiled and cached."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from rfimlib._base.limits import TIE

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, so it needs no reference counts, which cost as much as a
# small crowd's whole period.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_PIECE = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inlined(function: F) -> F:
    """A piece of the kernel, compiled into its callers."""
    return cast(F, numba.njit(function, forceinline=True, **_PIECE))


def compiled(function: F) -> F:
    """An entry to the kernel, cached beside the source or else in the user's cache folder."""
    # Numba notices edits only in the entry's own file, so the cache is named after them all.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(sources + repr(TIE).encode()):08x}"
    return cast(F, _Entry(function))


class _Entry:
    """The kernel raises nothing, so an error comes from a damaged cache or a full disk."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.uncached = numba.njit(function, **_OPTIONS)
        try:
            self.dispatcher = numba.njit(function, cache=True, **_OPTIONS)
        except RuntimeError:  # neither folder is writable
            self.dispatcher = self.uncached

    def __call__(self, *arguments: Any) -> Any:
        if (cached := self.dispatcher) is not self.uncached:
            for _ in range(2):
                with suppress(Exception):
                    return cached(*arguments)
                for path in Path(cached.stats.cache_path).glob(f"*.{cached.__qualname__}-*"):
                    with suppress(OSError):
                        path.unlink()
            self.dispatcher = self.uncached
        return self.uncached(*arguments)
