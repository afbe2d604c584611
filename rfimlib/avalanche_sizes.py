"""How common avalanches of each size are, over one whole rise of δ.

For N → ∞ the crowd is at η when δ = −z − jη, where P(x ≥ z) = η, unless a jump has carried it past.
There an avalanche holds 1/(1 − λ) agents on average, with λ = j·f(z), so for each agent there are

    D(s) = ∫ (1 − λ)·Borel(s; λ) dη

avalanches of size s. At j_B, with a smooth peak in f, D falls as s^(−9/4).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.tables import Columns
from rfimlib.tastes import TastesLike, as_tastes
from rfimlib.theory.avalanche import Avalanches, borel

_SLICES = 500


@dataclass(frozen=True, eq=False)
class SizeCounts(Columns):
    """What `count_sizes` returns."""

    size: Floats
    frequency: Floats


def count_sizes(found: Avalanches) -> SizeCounts:
    """A histogram of avalanches' sizes, in bins that widen with size. Empty bins are left out.

    Parameters
    ----------
    found : Avalanches

    Returns
    -------
    SizeCounts
        `size`, the geometric middle of each bin; `frequency`, the avalanches for each agent and
        each size in it; and `to_dataframe()`.

    Examples
    --------
    >>> rf.count_sizes(rf.avalanches(1, [0, -0.2, -0.5, -2])).frequency.tolist()
    [0.25, 0.25]
    """
    sizes = checks.instance("found", found, Avalanches).sizes
    edges = np.unique(np.ceil(1.5 ** np.arange(np.log(sizes.max()) / np.log(1.5) + 3)))
    counts = np.histogram(sizes, edges - 0.5)[0]
    middle, frequency = np.sqrt(edges[:-1] * (edges[1:] - 1)), counts / np.diff(edges) / sizes.sum()
    return SizeCounts(middle[counts > 0], frequency[counts > 0])


def expected_frequency(j: float, sizes: ArrayLike, tastes: TastesLike = "triangular") -> Floats:
    """The avalanches of each size, for each agent of a very large crowd, over one rise of δ.

    It is a midpoint rule, fine enough to plot for sizes up to 10,000 or so.

    Parameters
    ----------
    j : float
    sizes : array
    tastes : str or distribution

    Examples
    --------
    >>> rf.expected_frequency(0, [1, 2]).tolist()
    [1.0, 0.0]
    """
    j, crowd = checks.number("j", j, low=0), as_tastes(tastes)
    eta = (np.arange(_SLICES) + 0.5) / _SLICES
    z = crowd.quantile(1 - eta)
    delta, branching = -z - j * eta, j * crowd.density(z)
    visited = (delta >= np.maximum.accumulate(delta)) & (branching < 1)
    total = 0 * borel(sizes, 0)
    for mean in branching[visited]:
        total += (1 - mean) * borel(sizes, mean)
    return total / _SLICES
