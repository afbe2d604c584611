"""The lines of the phase diagram (section 2, figure 2).

    j_B = 1/max f,    δ_0 = −x_max,    δ_1 = −x_min − j.

Equilibria coexist over the δ that an unstable arc spans; δ_U is the lowest such δ and δ_L the
highest. For the triangle they are b − j and −2b + j_B²/j.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats, numbers
from rfimlib._base.limits import TIE
from rfimlib.tastes import Distribution, Population, Tastes, TastesLike, as_tastes
from rfimlib.tastes.roots import Ints

MAX_J_VALUES = 1_000_000

Line = TypeVar("Line", float, Floats)


@dataclass(frozen=True, eq=False)
class PhaseBoundaries(Generic[Line]):
    """Each line has the shape of `j`, and is NaN where it does not exist."""

    j: Line
    delta_0: Line
    """Below it, nobody buying is an equilibrium."""
    delta_1: Line
    """From it up, everybody buying is an equilibrium."""
    delta_u: Line
    """Where the high branch starts."""
    delta_l: Line
    """Where the low branch ends."""
    crowd: Tastes = field(repr=False)

    @cached_property
    def windows(self) -> tuple[Any, ...]:
        """Ascending, disjoint (low, high) ranges of δ with coexistence; nested like an array j."""
        j, shape = np.ravel(self.j), np.asarray(self.j).shape
        each: list[Any]
        if isinstance(self.crowd, Population):
            each = [_population_windows(self.crowd, one) for one in j]
        else:
            which_j, low, high = _unstable_spans(self.crowd, j)
            cuts = np.searchsorted(which_j, np.arange(1, len(j)))
            each = list(map(_merged, np.split(low, cuts), np.split(high, cuts), j))
        for length in shape[:0:-1]:
            each = [tuple(each[i : i + length]) for i in range(0, len(each), max(length, 1))]
        return tuple(each) if shape else each[0]


def critical_j(tastes: TastesLike = "triangular") -> float:
    """j_B, above which equilibria can coexist; 0 if the density is unbounded."""
    crowd = as_tastes(tastes)
    if isinstance(crowd, Population):
        raise ValueError(
            "tastes must be a name or a distribution, got an array, which has no density "
            "and so no critical j; phase_boundaries gives its windows of coexistence"
        )
    return crowd.critical_j


@overload
def phase_boundaries(j: float, tastes: TastesLike = ...) -> PhaseBoundaries[float]: ...
@overload
def phase_boundaries(j: ArrayLike, tastes: TastesLike = ...) -> PhaseBoundaries[Floats]: ...
def phase_boundaries(j: ArrayLike, tastes: TastesLike = "triangular") -> PhaseBoundaries[Any]:
    """δ_0, δ_1, δ_U, δ_L and the windows of coexistence, for one j or an array of them."""
    given, crowd = numbers("j", j, low=0), as_tastes(tastes)
    if given.size > MAX_J_VALUES:
        raise ValueError(f"j must hold at most {MAX_J_VALUES:,} numbers, got {given.size:,}")
    flat = given.flatten()
    lowest, highest = (end if np.isfinite(end) else np.nan for end in crowd.support)
    delta_u, delta_l = np.full((2, len(flat)), np.nan)
    if isinstance(crowd, Population):
        for i in np.flatnonzero(flat):
            joins, leaves = crowd.thresholds(flat[i])
            delta_u[i], delta_l[i] = leaves.min(), joins.max()
    else:
        which_j, low, high = _unstable_spans(crowd, flat)
        np.fmin.at(delta_u, which_j, low)
        np.fmax.at(delta_l, which_j, high)
    lines = flat, np.full(len(flat), 0.0 - highest), 0.0 - lowest - flat, delta_u, delta_l
    shaped: list[Any] = [v.reshape(given.shape) if given.ndim else v.item() for v in lines]
    return PhaseBoundaries(*shaped, crowd=crowd)  # type: ignore[misc]


def _unstable_spans(crowd: Distribution, j: Floats) -> tuple[Ints, Floats, Floats]:
    """For every unstable arc: the index of its j, and its lowest and highest δ."""
    if not len(j):
        return np.empty(0, np.int64), j, j
    folds = crowd.folds(j)
    delta = -folds.z - j[folds.which_j] * crowd.centred_survival(folds.z) - crowd.location
    low, high = delta[folds.after > 0], delta[folds.before > 0]
    return folds.which_j[folds.after > 0], np.minimum(low, high), np.maximum(low, high)


def _population_windows(crowd: Population, j: float) -> tuple[tuple[float, float], ...]:
    """Two equilibria coexist where an agent would not join, yet a later one would not leave."""
    if j == 0:
        return ()
    joins, leaves = crowd.thresholds(j)
    return _merged(np.minimum.accumulate(leaves[::-1])[::-1], np.maximum.accumulate(joins), j)


def _merged(low: Floats, high: Floats, j: float) -> tuple[tuple[float, float], ...]:
    """The union of intervals; those that touch within rounding are joined."""
    if not len(low):
        return ()
    order = np.argsort(low, kind="stable")
    low, high = low[order], np.maximum.accumulate(high[order])
    apart = low[1:] - high[:-1] > TIE * (abs(low[1:]) + j)
    starts, ends = low[np.append(True, apart)], high[np.append(apart, True)]
    return tuple(zip(starts.tolist(), ends.tolist(), strict=True))
