"""The curve δ(z) = −z − j·S(z), cut at its folds into arcs on which it is monotone."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from rfimlib._base.checks import Floats, Ints
from rfimlib._base.ties import tie_width
from rfimlib.tastes.density_table import FAR
from rfimlib.tastes.interface import Root

if TYPE_CHECKING:
    from rfimlib.tastes.distribution import Density

NARROWEST_CONTINUUM = 1e-6
"""In η. Rounding alone makes a smooth peak of the density flat over about 1e-7."""


@dataclass(frozen=True, eq=False)
class Arcs:
    """Knots in ascending centred z, from −FAR to FAR, and the sign of j·f − 1 between them."""

    crowd: Density
    j: float
    z: Floats
    eta: Floats
    steepness: Ints

    @classmethod
    def of(cls, crowd: Density, j: float) -> Arcs:
        folds = crowd.folds(np.array([j]))
        edges = np.clip(crowd.centred_support, -FAR, FAR)
        z = np.unique(np.concatenate([[-FAR, FAR], edges, folds.z]))
        steepness = np.append(-1, folds.after)[np.searchsorted(folds.z, z[:-1], side="right")]
        eta = np.concatenate([[1.0], crowd.centred_survival(z[1:-1]), [0.0]])
        # A level arc too short to be a continuum is one point: a cusp, if both sides are stable.
        for arc in np.flatnonzero((steepness == 0) & (-np.diff(eta) < NARROWEST_CONTINUUM))[::-1]:
            ends = z[arc : arc + 2]
            z[arc] = next((end for end in ends if end in edges), ends.mean())
            eta[arc] = crowd.centred_survival(z[arc : arc + 1])[0]
            z, eta = np.delete(z, arc + 1), np.delete(eta, arc + 1)
            steepness = np.delete(steepness, arc)
        return cls(crowd, j, z, eta, steepness)

    def signs(self, delta: Floats) -> Floats:
        """The sign of the marginal buyer's surplus, 0 at a tie: a row of knots for each δ."""
        column, pull = delta[:, None], self.j * self.eta
        surplus = (column + self.crowd.location) + self.z + pull
        return np.where(
            abs(surplus) <= tie_width(abs(column) + pull, self.z), 0.0, np.sign(surplus)
        )

    def solve(self, delta: Floats, arcs: Ints, stable: bool) -> Floats:
        """η on each of some arcs, over which the sign changes."""
        if not len(arcs):
            return np.empty(0)
        centred = np.broadcast_to(delta + self.crowd.location, arcs.shape)
        return self.crowd.solve(self.j, centred, self.z[arcs], self.z[arcs + 1], stable)

    def roots(self, delta: float) -> list[Root]:
        """Those inside arcs, where the sign changes, and those at knots, where it is 0."""
        deltas = np.array([delta])
        signs = self.signs(deltas)[0]
        found: list[tuple[float, Root]] = []
        for stable in (True, False):
            crossed = np.flatnonzero(np.diff(signs) == (2 if stable else -2))
            for arc, eta in zip(crossed, self.solve(deltas, crossed, stable), strict=True):
                found.append((arc + 0.5, (float(eta), stable, False)))
        tied = enumerate(np.flatnonzero(signs == 0).tolist())
        for _, neighbours in groupby(tied, lambda pair: pair[1] - pair[0]):
            knots = [knot for _, knot in neighbours]
            first, last = knots[0], knots[-1]
            if (self.steepness[first:last] == 0).any():
                found += [(k, (float(self.eta[k]), False, True)) for k in (first, last)]
            else:
                # Knots that rounding cannot tell apart are one root.
                ends = self.eta[[first, last]].tolist()
                eta = next((end for end in ends if end in (0, 1)), sum(ends) / 2)
                found.append((first, (eta, bool(signs[first - 1] < 0 < signs[last + 1]), False)))
        return [root for _, root in sorted(found, key=lambda pair: -pair[0])]

    def extreme_root(self, delta: Floats, highest: bool) -> Floats:
        signs = self.signs(delta)
        if highest:
            knot = np.argmax(signs >= 0, axis=1)
        else:
            knot = len(self.z) - 1 - np.argmax(signs[:, ::-1] <= 0, axis=1)
        eta: Floats = self.eta[knot]
        between = signs[np.arange(len(knot)), knot] != 0
        eta[between] = self.solve(delta[between], knot[between] - int(highest), stable=True)
        return eta
