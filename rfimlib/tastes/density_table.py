"""A table of a density f, fine enough that f is monotone from each node to the next.

Sampling f alone could step over a narrow hump or a gap. So a cell is halved until Simpson's rule
on f accounts for the mass that the distribution function puts in it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rfimlib._base.checks import Flags, Floats
from rfimlib.tastes.roots import Curve, maximise

FAR = 1e105
"""Beyond any marginal taste that valid arguments can give."""
MAX_NODES = 2_000_000
UNSEEN_MASS = 1e-11
POLE = 1e200
"""Stands for an infinite density, and can still be multiplied by j."""
_FINEST = 1e-150


@dataclass(frozen=True, eq=False)
class DensityTable:
    """Ascending nodes and the density at each. The two ends are repeated with density 0."""

    z: Floats
    density: Floats
    survival: tuple[Floats, Floats]
    """Most of the nodes, and P(x ≥ z) at each."""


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
    nodes, survival, f = _refined(share, density, seeds, wanted, cell_mass)
    z, f = _with_extremes(density, nodes, f)
    f[_poles(density, z, f)] = POLE
    return DensityTable(np.r_[ends[0], z, ends[1]], np.r_[0.0, f, 0.0], (nodes, survival))


def _refined(
    share: Curve,
    density: Curve,
    seeds: Floats,
    wanted: Callable[[Floats, Floats], Flags],
    cell_mass: float,
) -> tuple[Floats, ...]:
    found = [np.stack([seeds, share(seeds), density(seeds)])]
    left, right = found[0][:, :-1], found[0][:, 1:]
    tolerance = UNSEEN_MASS
    while True:
        z = (left[0] + right[0]) / 2
        keep = (left[0] + _FINEST < z) & (z < right[0])
        keep &= wanted(*np.stack([left[:2], right[:2]], axis=1))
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
        rough = (error > tolerance + rounding) | (mass > cell_mass)
        # An infinite density at one end keeps the error up however small the cell becomes.
        rough &= np.maximum(mass, 4 * sixth * middle[2]) > UNSEEN_MASS
        if rough.sum() > max(1000, 0.75 * len(rough)):
            # Halving has stopped helping, as when the distribution function is itself noisy.
            tolerance = min(10 * tolerance, 1e-7)
        left = np.hstack([left[:, rough], middle[:, rough]])
        right = np.hstack([middle[:, rough], right[:, rough]])
    return _in_order(*np.hstack(found))


def _in_order(z: Floats, *values: Floats) -> tuple[Floats, ...]:
    z, first = np.unique(z, return_index=True)
    return z, *(each[first] for each in values)


def _with_extremes(density: Curve, z: Floats, f: Floats) -> tuple[Floats, ...]:
    """Add the exact place of every peak and trough."""
    rise = np.sign(np.diff(f))
    moving = np.flatnonzero(rise)
    turns = np.flatnonzero(np.diff(rise[moving]))
    if not turns.size:
        return z, f
    before, after = moving[turns], moving[turns + 1]
    sign = rise[before, None]
    extremes = maximise(lambda x: sign * density(x), z[before], z[before + 1], z[after + 1])
    return _in_order(np.r_[z, extremes], np.r_[f, density(extremes)])


def _poles(density: Curve, z: Floats, f: Floats) -> Flags:
    """The nodes towards which the density climbs ever faster, whatever it is said to be there."""
    padded = np.r_[-1.0, f, -1.0]
    suspect = ((f > padded[:-2]) & (f >= padded[2:])) | (z == 0)
    suspect[[0, -1]] = True
    steps = np.spacing(np.maximum(abs(z[suspect]), _FINEST)) * 2.0 ** np.arange(4, 29, 6)[:, None]
    poles = np.zeros(len(z), bool)
    for heights in (density(z[suspect] - steps), density(z[suspect] + steps)):
        climbs = -np.diff(heights, axis=0)
        faster = (climbs[:-1] > 0.95 * climbs[1:]).all(axis=0)
        poles[suspect] |= faster & (climbs[-1] > 1e-6 * heights[-1]) & (heights[-1] > 0)
    return poles
