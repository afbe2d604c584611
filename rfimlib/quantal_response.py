"""The share that logit choice makes buy, when a share η is expected to:

    R(η) = ∫ f(x) / (1 + exp(−β(δ + x + jη))) dx.

The quantal response equilibria are its fixed points. At β = ∞ it is the right side of eq. 7.
"""

from __future__ import annotations

from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats
from rfimlib.market import Market
from rfimlib.theory.quantal import response


def quantal_response(market: Market, intensity: float, eta: ArrayLike) -> Floats:
    """R at each η. It takes what `quantal_equilibria` takes; `rfimlib.response` has the details.

    Examples
    --------
    >>> from rfimlib.quantal_response import quantal_response
    >>> quantal_response(rf.Market(1, -0.5), 2, [0.464926]).round(6).tolist()
    [0.464926]
    """
    return response(market, eta, intensity)
