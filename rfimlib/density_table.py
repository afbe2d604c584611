"""A table of a density f, fine enough that f is monotone from each node to the next.

Sampling f alone could step over a narrow hump or a gap. So a cell is halved until Simpson's rule
on f accounts for the mass that the distribution function puts in it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rfimlib.checks import Floats
from rfimlib.roots import Curve, Flags, summit

MAX_NODES = 2_000_000
UNSEEN_MASS = 1e-11
POLE = 1e200
"""Stands for an infinite density, and can still be multiplied by j."""


@dataclass(frozen=True, eq=False)
class DensityTable:
    """Ascending nodes and the density at each. The two ends are repeated with density 0."""

    z: Floats
    density: Floats


def tabulate(
    share: Curve,
    density: Curve,
    seeds: Floats,
    ends: tuple[float, float],
    wanted: Callable[[Floats, Floats], Flags],
    cell_mass: float,
) -> DensityTable:
    """Refine the `seeds`; from the outer seeds to the `ends` the density is taken as monotone.

    `wanted(z, share)` gets rows for the left and right ends of cells, and says which matter.
    """
    z, f = _refined(share, density, seeds, wanted, cell_mass)
    z, f = _with_extremes(density, z, f)
    return DensityTable(np.r_[ends[0], z, ends[1]], np.r_[0.0, f, 0.0])


def _refined(
    share: Curve,
    density: Curve,
    seeds: Floats,
    wanted: Callable[[Floats, Floats], Flags],
    cell_mass: float,
) -> tuple[Floats, Floats]:
    found = [np.stack([seeds, share(seeds), density(seeds)])]
    left, right = found[0][:, :-1], found[0][:, 1:]
    while True:
        z = (left[0] + right[0]) / 2
        keep = (left[0] < z) & (z < right[0]) & wanted(*np.stack([left[:2], right[:2]], axis=1))
        if not keep.any():
            break
        if sum(nodes.shape[1] for nodes in found) + keep.sum() > MAX_NODES:
            raise ValueError(
                f"tastes must have a density that {MAX_NODES:,} points can resolve "
                "and that agrees with its distribution function"
            )
        left, right, z = left[:, keep], right[:, keep], z[keep]
        middle = np.stack([z, share(z), density(z)])
        found.append(middle)
        # The skew shows errors in the two halves that would cancel in the whole.
        sixth = (right[0] - left[0]) / 6
        simpson = sixth * (left[2] + 4 * middle[2] + right[2])
        mass, skew = left[1] - right[1], left[1] - 2 * middle[1] + right[1]
        error = abs(simpson - mass) + 1e-3 * abs(1.5 * sixth * (left[2] - right[2]) - skew)
        rounding = 4 * abs(np.spacing(z)) * np.minimum(left[2], right[2])
        rough = (error > UNSEEN_MASS + rounding) | (mass > cell_mass)
        # An infinite density at one end keeps the error up however small the cell becomes.
        rough &= np.maximum(mass, 4 * sixth * middle[2]) > UNSEEN_MASS
        left = np.hstack([left[:, rough], middle[:, rough]])
        right = np.hstack([middle[:, rough], right[:, rough]])
    return _in_order(*np.hstack(found)[::2])


def _in_order(z: Floats, f: Floats) -> tuple[Floats, Floats]:
    z, first = np.unique(z, return_index=True)
    return z, f[first]


def _with_extremes(density: Curve, z: Floats, f: Floats) -> tuple[Floats, Floats]:
    """Add the exact place of every peak and trough."""
    rise = np.sign(np.diff(f))
    moving = np.flatnonzero(rise)
    turns = np.flatnonzero(np.diff(rise[moving]))
    if not turns.size:
        return z, f
    before, after = moving[turns], moving[turns + 1]
    sign = rise[before, None]
    extremes = summit(lambda x: sign * density(x), z[before], z[before + 1], z[after + 1])
    return _in_order(np.r_[z, extremes], np.r_[f, density(extremes)])


def highest_density(table: DensityTable, density: Curve) -> float:
    """The supremum of the density, which is infinite if it climbs ever faster towards a peak."""
    z, f = table.z, table.density
    peaks = 1 + np.flatnonzero((f[1:-1] > f[:-2]) & (f[1:-1] >= f[2:]))
    step = np.spacing(np.maximum(abs(z[peaks]), 1e-20 / f.max()))
    for side in (-1, 1):
        near, middle, far = density(z[peaks] + side * step * np.array([[16], [256], [4096]]))
        climb = middle - far
        if ((far > 0) & (climb > 1e-6 * middle) & (near - middle > 0.95 * climb)).any():
            return np.inf
    return float(f.max()) if f.max() < POLE else np.inf
