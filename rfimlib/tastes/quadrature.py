"""Gauss-Legendre panels, and a distribution function built on them from a density alone."""

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.tastes.density_table import MAX_NODES
from rfimlib.tastes.roots import Curve, bisect

NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)


def gauss(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights on each panel, along a new last axis."""
    half = (right - left)[..., None] / 2
    return left[..., None] + half * (1 + NODES), half * WEIGHTS


class IntegratedSurvival:
    """P(x ≥ z) for a density whose mass lies between the outer `seeds`.

    SciPy's fallback, one call of `quad` for each z, is off by 1e-6 on a density with a kink.
    """

    def __init__(self, density: Curve, seeds: Floats) -> None:
        self.density = density
        edges, left, right = [seeds], seeds[:-1], seeds[1:]
        while len(left) and sum(map(len, edges)) < MAX_NODES:
            middle, mass = (left + right) / 2, self._mass(left, right)
            # Simpson's rule sees the ends of a panel, where Gauss's could miss a jump.
            heights = density(np.stack([left, middle, right]))
            error = abs((right - left) / 6 * (heights[0] + 4 * heights[1] + heights[2]) - mass)
            rough = (error > 1e-13) & (left < middle) & (middle < right)
            rough &= (mass > 1e-14) | (mass == 0)
            edges.append(middle[rough])
            left, right = np.r_[left[rough], edges[-1]], np.r_[edges[-1], right[rough]]
        self.edges = np.unique(np.concatenate(edges))
        masses = self._mass(self.edges[:-1], self.edges[1:])
        self.beyond = np.append(np.cumsum(masses[::-1])[::-1], 0.0)

    def _mass(self, left: Floats, right: Floats) -> Floats:
        nodes, weights = gauss(left, right)
        # A node can round onto a pole at the end of a panel only a few floats wide.
        inside = (left[..., None] < nodes) & (nodes < right[..., None])
        return np.asarray(np.vecdot(self.density(nodes), weights * inside))

    def __call__(self, z: Floats) -> Floats:
        z = np.clip(z, self.edges[0], self.edges[-1])
        right = np.searchsorted(self.edges, z)
        return np.asarray((self.beyond[right] + self._mass(z, self.edges[right])) / self.beyond[0])

    def inverse(self, share: Floats) -> Floats:
        """The z at which each of a flat array of shares is reached."""
        right = np.searchsorted(-self.beyond, -share * self.beyond[0]).clip(1, len(self.edges) - 1)
        return bisect(lambda z: self(z) > share[:, None], self.edges[right - 1], self.edges[right])[
            1
        ]
