"""A sweep's arguments as the axes of a grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sized
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rfimlib._base import checks
from rfimlib._base.limits import MAX_POINTS

Checks = Mapping[str, Callable[[Any], object]]


class Axes:
    """One value is a scalar, and a sequence a dimension. The columns of `points` share one.

    Sizes are known before any value is looked at, since checking a million takes seconds.
    """

    def __init__(self, stated: dict[str, Any], columns: dict[str, Any]) -> None:
        self._values = {name: _listed(name, value) for name, value in (stated | columns).items()}
        self.dims = {
            name: ("point" if name in columns else name,) * _is_sequence(values)
            for name, values in self._values.items()
        }
        lengths = {len(self._values[name]) for name in columns if self.dims[name]}
        if len(lengths) > 1 or not all(self.dims[name] for name in columns):
            raise ValueError("points must give each of its arguments a value at every point")
        self.sizes = ({"point": min(lengths)} if lengths else {}) | {
            name: len(self._values[name]) for name in stated if self.dims[name] == (name,)
        }
        self.size = checks.whole(
            "the number of grid points", math.prod(self.sizes.values()), 1, MAX_POINTS
        )

    def check(self, checks: Checks) -> None:
        self.coordinates = {
            name: np.array(
                [*map(checks[name], values)] if self.dims[name] else checks[name](values)
            )
            for name, values in self._values.items()
        }

    def shaped(self, name: str) -> NDArray[Any]:
        """An argument's values, ready to broadcast over the grid."""
        shape = [size if dim in self.dims[name] else 1 for dim, size in self.sizes.items()]
        return self.coordinates[name].reshape(shape)

    def flat(self, values: NDArray[Any]) -> NDArray[Any]:
        """Shaped values at every point, or as a scalar if there is but one."""
        if values.size == 1:
            return values.reshape(())
        return np.broadcast_to(values, tuple(self.sizes.values())).ravel()


def columns_of(points: Any) -> dict[str, Any]:
    """The columns of a DataFrame, of a dict of sequences, or of a list of dicts."""
    if points is None:
        return {}
    if hasattr(points, "keys"):
        columns = dict(points.items())
    else:
        rows = _listed("points", points)
        if not _is_sequence(rows) or not all(isinstance(row, Mapping) for row in rows):
            raise TypeError(
                f"points must be a table or a list of dicts, got {checks.shown(points)}"
            )
        names = dict.fromkeys(name for row in rows for name in row)
        columns = {name: [row[name] for row in rows if name in row] for name in names}
        if any(len(values) < len(rows) for values in columns.values()):
            raise ValueError("points must give each of its arguments a value at every point")
    if not columns:
        raise ValueError("points must set at least one argument")
    return columns


def _is_sequence(values: Any) -> bool:
    return not isinstance(values, str) and np.iterable(values)


def _listed(name: str, values: Any) -> Any:
    """One value as it is, or a sequence whose length is known and allowed."""
    if not _is_sequence(values):
        return values
    if isinstance(values, set | frozenset | Mapping):
        raise TypeError(f"{name} must be one value or a sequence, got {checks.shown(values)}")
    if not isinstance(values, Sized):
        values = list(islice(values, MAX_POINTS + 1))
    checks.whole(f"the number of values of {name}", len(values), 1, MAX_POINTS)
    # Going through NumPy unwraps the coordinates of an earlier sweep.
    return np.asarray(values) if hasattr(values, "__array__") else values
