"""How people answer a share of buyers η that they take as given.

    one person    s = δ + x + jη              eq. 5
    the crowd     R(η) = P(x ≥ −δ − jη)       the right side of eq. 7
    the cobweb    η(t + 1) = R(η(t))          myopic agents, without the accidents of sampling

The equilibria are the fixed points of R.
"""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_AGENTS, MAX_PERIODS, TIE
from rfimlib.market import Market
from rfimlib.tastes import TastesLike, as_tastes
from rfimlib.tastes.population import Population, gains


def surplus(market: Market, taste: ArrayLike, eta: ArrayLike) -> Floats:
    """What buying is worth. As in `simulate`, a value within rounding of 0 is 0."""
    checks.instance("market", market, Market)
    x, share = checks.numbers("taste", taste), checks.numbers("eta", eta, 0, 1)
    worth = x + (market.delta + market.j * share)
    return np.where(abs(worth) <= TIE * (abs(market.delta) + abs(x) + market.j), 0.0, worth)


def response(market: Market, eta: ArrayLike) -> Floats:
    """The share who buy if everybody expects the share `eta` to."""
    crowd = checks.instance("market", market, Market).crowd
    shares = checks.numbers("eta", eta, 0, 1)
    if not isinstance(crowd, Population):
        return crowd.share_at_least(-market.delta - market.j * shares)
    x = crowd.ascending

    def buyers(share: Floats) -> int:
        def buys(taste: Floats) -> bool:
            return bool(gains(taste, market.j, market.delta, share))

        return len(x) - bisect_left(x, True, key=buys)

    return np.asarray(np.vectorize(buyers, otypes=[float])(shares) / len(x))


def cobweb(market: Market, first: float, periods: int) -> Floats:
    """η(0) = `first`, and `periods` answers of the crowd, each to the one before."""
    checks.instance("market", market, Market)
    path = [checks.number("first", first, 0, 1)]
    for _ in range(checks.whole("periods", periods, 0, MAX_PERIODS)):
        path.append(float(response(market, path[-1])))
    return np.array(path)


def typical_tastes(n_agents: int, tastes: TastesLike = "triangular") -> Floats:
    """A crowd without luck in it: the middle taste of each of `n_agents` equal slices."""
    n = checks.whole("n_agents", n_agents, 1, MAX_AGENTS)
    return as_tastes(tastes).quantile((np.arange(n) + 0.5) / n)
