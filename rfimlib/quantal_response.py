"""The share that logit choice makes buy, when a share η is expected to:

    R(η) = ∫ f(x) / (1 + exp(−β(δ + x + jη))) dx.

The quantal response equilibria are its fixed points. At β = ∞ it is the right side of eq. 7.
"""

import math

from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.market import Market
from rfimlib.tastes import Population
from rfimlib.tastes.convolution import DistributionConvolution

_MOST_POINTS = 10_000


def quantal_response(market: Market, intensity: float, eta: ArrayLike) -> Floats:
    """R at each of a sequence of η, for tastes that have a density."""
    crowd = checks.instance("market", market, Market).crowd
    if isinstance(crowd, Population):
        raise ValueError("the market's tastes must be a name or a distribution, got an array")
    intensity = checks.number("intensity", intensity, 0.001, math.inf)
    expected = checks.numbers("eta", checks.vector("eta", eta, _MOST_POINTS), 0, 1)
    marginal = -market.delta - market.j * expected
    if intensity == math.inf:
        return crowd.share_at_least(marginal)
    return DistributionConvolution(crowd, intensity).at(marginal - crowd.location, density=False)
