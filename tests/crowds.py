"""Tastes, and literal readings of the market, that the theory's tests share."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy import optimize, stats

B = np.sqrt(2)
WIDTH = np.sqrt(0.19)

SCIPY_TWINS = {
    "triangular": stats.triang(0, loc=-B, scale=3 * B),
    "gaussian": stats.norm(),
    "logistic": stats.logistic(scale=np.sqrt(3) / np.pi),
    "uniform": stats.uniform(-np.sqrt(3), 2 * np.sqrt(3)),
    "two-humped": stats.Mixture([stats.Normal(mu=m, sigma=WIDTH) for m in (-0.9, 0.9)]),
}

HISTOGRAM = stats.rv_histogram(([3, 0, 1, 6], [0, 1, 2, 3, 4]), density=False)

AWKWARD = {
    "cauchy": stats.cauchy(),
    "pareto": stats.pareto(0.7),
    "lognormal": stats.lognorm(1.5),
    "arcsine": stats.beta(0.5, 0.5),
    "gamma": stats.gamma(0.5),
    "laplace": stats.laplace(0.3),
    "histogram": HISTOGRAM,
}


def tenths(low, high):
    """Round numbers, among which ties are common."""
    return st.integers(10 * low, 10 * high).map(lambda n: Fraction(n, 10))


round_crowds = st.lists(tenths(-1, 1), min_size=1, max_size=10)


def floats(values):
    return [float(value) for value in values]


def exact_equilibria(x, j, delta):
    """(η, stable) for a finite crowd, straight from the definition, in Fractions."""
    n = len(x)

    def buyers(k):
        return sum(taste + delta + j * Fraction(k, n) >= 0 for taste in x)

    return [
        (k / n, all(buyers(near) == k for near in (k - 1, k + 1) if 0 <= near <= n))
        for k in range(n + 1)
        if buyers(k) == k
    ]


def scanned_roots(response, points=4001):
    """(η, stable) at each change of sign of response(η) − η on a fine grid."""
    grid = np.linspace(-1e-3, 1 + 1.1e-3, points)
    signs = np.sign(response(grid) - grid)
    return [
        (optimize.brentq(lambda e: response(e) - e, *grid[i : i + 2], xtol=1e-14), signs[i] > 0)
        for i in np.flatnonzero(np.diff(signs))
    ]


def assert_same(found, expected, tolerance=1e-9):
    assert [e.stable for e in found] == [stable for _, stable in expected]
    np.testing.assert_allclose(
        [e.eta for e in found], [eta for eta, _ in expected], rtol=0, atol=tolerance
    )
