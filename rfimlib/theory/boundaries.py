"""The lines of the phase diagram (section 2, figure 2).

    j_B = 1/max f,    δ_0 = −x_max,    δ_1 = −x_min − j.

Equilibria coexist over the δ that an unstable arc spans; δ_U is the lowest such δ and δ_L the
highest. For the triangle they are b − j and −2b + j_B²/j.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats, numbers
from rfimlib._base.tables import Columns
from rfimlib._base.ties import tie_width
from rfimlib.tastes import Tastes, TastesLike, as_tastes

MAX_J_VALUES = 1_000_000

Line = TypeVar("Line", float, Floats)


@dataclass(frozen=True, eq=False)
class PhaseBoundaries(Columns, Generic[Line]):
    """The lines of the phase diagram. Each has the shape of `j`, and is NaN where there is none.

    Attributes
    ----------
    j : float or ndarray
    delta_0 : float or ndarray
        −x_max. Below it, nobody buying is an equilibrium.
    delta_1 : float or ndarray
        −x_min − j. From it up, everybody buying is an equilibrium.
    delta_u, delta_l : float or ndarray
        Where the upper branch starts and the lower one ends: the lowest and the highest δ at which
        equilibria coexist.

    Examples
    --------
    >>> rf.phase_boundaries([1, 4]).to_dataframe().round(2)
         j  delta_0  delta_1  delta_u  delta_l
    0  1.0    -2.83     0.41      NaN      NaN
    1  4.0    -2.83    -2.59    -2.59     -1.7
    """

    j: Line
    delta_0: Line
    delta_1: Line
    delta_u: Line
    delta_l: Line
    crowd: Tastes = field(repr=False)

    @cached_property
    def windows(self) -> tuple[Any, ...]:
        """Ascending, disjoint (low, high) ranges of δ with coexistence; nested like an array j."""
        j, shape = np.ravel(self.j), np.asarray(self.j).shape
        spans = zip(j, self.crowd.unstable_spans(j), strict=False)
        each: list[Any] = [_merged(low, high, one) for one, (low, high) in spans]
        for length in shape[:0:-1]:
            each = [tuple(each[i : i + length]) for i in range(0, len(each), max(length, 1))]
        return tuple(each) if shape else each[0]


def critical_j(tastes: TastesLike = "triangular") -> float:
    """j_B = 1/max f, above which equilibria can coexist. It is 0 if the density is unbounded.

    Parameters
    ----------
    tastes : str or distribution
        As in `Market`. An array has no density, and raises ValueError.

    Examples
    --------
    >>> round(rf.critical_j(), 4), round(rf.critical_j("gaussian"), 4)
    (2.1213, 2.5066)
    """
    return as_tastes(tastes).critical_j


@overload
def phase_boundaries(j: float, tastes: TastesLike = ...) -> PhaseBoundaries[float]: ...
@overload
def phase_boundaries(j: ArrayLike, tastes: TastesLike = ...) -> PhaseBoundaries[Floats]: ...
def phase_boundaries(j: ArrayLike, tastes: TastesLike = "triangular") -> PhaseBoundaries[Any]:
    """The lines of the phase diagram, and the windows of δ in which equilibria coexist.

    Parameters
    ----------
    j : float or array
    tastes : str, distribution or array
        As in `Market`. Every agent of an array counts itself in η, and so has a window at least
        j/N wide. The large jumps of a finite crowd are its largest `avalanches`.

    Returns
    -------
    PhaseBoundaries

    Examples
    --------
    >>> np.round(rf.phase_boundaries(2.5, "two-humped").windows, 4).tolist()
    [[-1.5466, -1.5036], [-0.9964, -0.9534]]
    """
    given, crowd = numbers("j", j, low=0), as_tastes(tastes)
    if given.size > MAX_J_VALUES:
        raise ValueError(f"j must hold at most {MAX_J_VALUES:,} numbers, got {given.size:,}")
    flat = given.flatten()
    lowest, highest = (end if np.isfinite(end) else np.nan for end in crowd.support)
    lines = flat, np.full(len(flat), 0.0 - highest), 0.0 - lowest - flat, *crowd.coexistence(flat)
    shaped: list[Any] = [v.reshape(given.shape) if given.ndim else v.item() for v in lines]
    return PhaseBoundaries(*shaped, crowd=crowd)  # type: ignore[misc]


def _merged(low: Floats, high: Floats, j: float) -> tuple[tuple[float, float], ...]:
    """The union of intervals; those that touch within rounding are joined."""
    if not len(low):
        return ()
    order = np.argsort(low, kind="stable")
    low, high = low[order], np.maximum.accumulate(high[order])
    apart = low[1:] - high[:-1] > tie_width(j, low[1:])
    starts, ends = low[np.append(True, apart)], high[np.append(apart, True)]
    return tuple(zip(starts.tolist(), ends.tolist(), strict=True))
