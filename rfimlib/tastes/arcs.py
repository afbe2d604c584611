"""The curve δ(z) = −z − j·S(z), cut at its folds into arcs on which it is monotone."""

from dataclasses import dataclass

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib._base.limits import TIE
from rfimlib.tastes.distribution import FAR, Density
from rfimlib.tastes.roots import Ints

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
    def of(cls, crowd: Density, j: float) -> "Arcs":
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
        tie = TIE * (abs(column) + abs(self.z) + pull)
        return np.where(abs(surplus) <= tie, 0.0, np.sign(surplus))

    def solve(self, delta: Floats, arcs: Ints, stable: bool) -> Floats:
        """η on each of some arcs, over which the sign changes."""
        if not len(arcs):
            return np.empty(0)
        centred = np.broadcast_to(delta + self.crowd.location, arcs.shape)
        return self.crowd.solve(self.j, centred, self.z[arcs], self.z[arcs + 1], stable)
