"""How common avalanches of each size are, over one whole rise of δ.

For N → ∞ the crowd is at η when δ = −z − jη, where P(x ≥ z) = η, unless a jump has carried it past.
There an avalanche holds 1/(1 − λ) agents on average, with λ = j·f(z), so for each agent there are

    D(s) = ∫ (1 − λ)·Borel(s; λ) dη

avalanches of size s. At j_B, with a smooth peak in f, D falls as s^(−9/4).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.tastes import Population, TastesLike, as_tastes
from rfimlib.theory.avalanche import Avalanches, borel

_SLICES = 500


@dataclass(frozen=True, eq=False)
class SizeCounts:
    """Avalanches in bins that widen with size. Empty bins are left out."""

    size: Floats
    """The geometric middle of each bin."""
    frequency: Floats
    """Avalanches for each agent, and for each size in the bin."""


def count_sizes(found: Avalanches) -> SizeCounts:
    sizes = checks.instance("found", found, Avalanches).sizes
    edges = np.unique(np.ceil(1.5 ** np.arange(np.log(sizes.max()) / np.log(1.5) + 3)))
    counts = np.histogram(sizes, edges - 0.5)[0]
    middle, frequency = np.sqrt(edges[:-1] * (edges[1:] - 1)), counts / np.diff(edges) / sizes.sum()
    return SizeCounts(middle[counts > 0], frequency[counts > 0])


def expected_frequency(j: float, sizes: ArrayLike, tastes: TastesLike = "triangular") -> Floats:
    """D(s), by a midpoint rule that is fine enough to plot for sizes up to 10,000 or so."""
    j, crowd = checks.number("j", j, low=0), as_tastes(tastes)
    if isinstance(crowd, Population):
        raise ValueError("tastes must be a distribution, got an array, which has no density")
    eta = (np.arange(_SLICES) + 0.5) / _SLICES
    z = crowd.quantile(1 - eta)
    delta, branching = -z - j * eta, j * crowd.density(z)
    visited = (delta >= np.maximum.accumulate(delta)) & (branching < 1)
    total = 0 * borel(sizes, 0)
    for mean in branching[visited]:
        total += (1 - mean) * borel(sizes, mean)
    return total / _SLICES
