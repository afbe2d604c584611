"""Argument checks. Each error names the argument, its value and what is allowed."""

import math
import reprlib
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
T = TypeVar("T")

LARGEST = 1e100
"""No parameter is larger in size, so that sums and products of them cannot overflow."""

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


def _unwrapped(value: Any) -> Any:
    """Python's own value in place of NumPy's or xarray's scalar."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    return _brief.repr(_unwrapped(value))


def _allowed(low: float, high: float, open_low: bool) -> str:
    lower = f"{'above' if open_low else 'at least'} {low:g}"
    if high == LARGEST:
        return f"{'' if low == -LARGEST else lower + ', '}finite and at most {LARGEST:g} in size"
    return lower if high == math.inf else f"{lower} and at most {high:g}"


def number(
    name: str, value: object, low: float = -LARGEST, high: float = LARGEST, open_low: bool = False
) -> float:
    """A real number in [low, high], or in (low, high] with `open_low`."""
    value = _unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, got {shown(value)}")
    if not (value <= high and not value < low) or (open_low and value == low):
        raise ValueError(f"{name} must be {_allowed(low, high, open_low)}, got {shown(value)}")
    return float(value)


def numbers(name: str, values: object, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    """An array, of any shape, of real numbers in [low, high]. It may share the input's memory."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise TypeError(f"{name} must be an array of numbers, got {shown(values)}") from None
    if np.ma.is_masked(values):
        raise ValueError(f"{name} must have no masked values, got {shown(values)}")
    if array.dtype.kind == "O":
        array = np.reshape([number(name, item, low, high) for item in array.flat], array.shape)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, got {shown(values)}")
    array = array.astype(np.float64, copy=False)
    if array.size and not (low <= array.min() and array.max() <= high):
        index = int(np.argmin((low <= array) & (array <= high)))
        number(f"{name}[{index}]" if array.ndim else name, array.flat[index], low, high)
    return array


def vector(name: str, values: object, most: int) -> Floats:
    """A read-only copy of a flat sequence of 1 to `most` real numbers."""
    if isinstance(values, Collection) and np.iterable(values) and not 0 < len(values) <= most:
        raise ValueError(f"{name} must hold 1 to {most:,} numbers, got {len(values):,}")
    array = numbers(name, values)
    if array.ndim != 1:
        raise ValueError(f"{name} must be a flat sequence of numbers, got shape {array.shape}")
    array = array.copy()
    array.flags.writeable = False
    return array


def whole(name: str, value: object, low: int, high: int) -> int:
    """An integer in [low, high]."""
    value = _unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer from {low:,} to {high:,}, got {shown(value)}")
    if not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, got {shown(value)}")
    return int(value)


def one_of(name: str, value: object, allowed: Collection[str]) -> str:
    """One of a few words."""
    value = _unwrapped(value)
    if isinstance(value, str) and value in allowed:
        return str(value)
    error = ValueError if isinstance(value, str) else TypeError
    raise error(f"{name} must be one of {', '.join(map(repr, allowed))}, got {shown(value)}")


def flag(name: str, value: object) -> bool:
    """True or False, and nothing that merely converts to one."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, got {shown(value)}")
    return bool(value)


def instance(name: str, value: object, kind: type[T]) -> T:
    """An object of one class."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, got {shown(value)}")
    return value
