"""How people answer a share of buyers η that they take as given.

    one person    s = δ + x + jη              eq. 5
    the crowd     R(η) = P(x ≥ −δ − jη)       the right side of eq. 7
    the cobweb    η(t + 1) = R(η(t))          myopic agents, without the accidents of sampling

The equilibria are the fixed points of R.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_AGENTS, MAX_PERIODS
from rfimlib.market import Market
from rfimlib.tastes import TastesLike, as_tastes, population
from rfimlib.theory.quantal import response

__all__ = ["cobweb", "response", "surplus", "typical_tastes"]


def surplus(market: Market, taste: ArrayLike, eta: ArrayLike) -> Floats:
    """What buying is worth, δ + x + jη. As in `simulate`, a value within rounding of 0 is 0.

    Parameters
    ----------
    market : Market
    taste, eta : float or array

    Examples
    --------
    >>> rf.surplus(rf.Market(j=1, delta=-0.5), taste=0.49, eta=[0.01, 0.51]).tolist()
    [0.0, 0.5]
    """
    checks.instance("market", market, Market)
    x, share = checks.numbers("taste", taste), checks.numbers("eta", eta, 0, 1)
    return population.surplus(x, market.j, market.delta, share)


def cobweb(market: Market, first: float, periods: int) -> Floats:
    """The path of a very large myopic crowd: each η is its `response` to the one before.

    Parameters
    ----------
    market : Market
    first : float
        η(0).
    periods : int

    Examples
    --------
    >>> rf.cobweb(rf.Market(j=4, delta=-2), first=0.7, periods=3).round(2).tolist()
    [0.7, 0.73, 0.78, 0.87]
    """
    checks.instance("market", market, Market)
    path = [checks.number("first", first, 0, 1)]
    for _ in range(checks.whole("periods", periods, 0, MAX_PERIODS)):
        path.append(float(response(market, path[-1])))
    return np.array(path)


def typical_tastes(n_agents: int, tastes: TastesLike = "triangular") -> Floats:
    """A crowd without luck in it: the middle taste of each of some equal slices.

    Parameters
    ----------
    n_agents : int
    tastes : str, distribution or array
        As in `Market`.

    Examples
    --------
    >>> rf.typical_tastes(3, "gaussian").round(2).tolist()
    [-0.97, 0.0, 0.97]
    """
    n = checks.whole("n_agents", n_agents, 1, MAX_AGENTS)
    return as_tastes(tastes).quantile((np.arange(n) + 0.5) / n)
