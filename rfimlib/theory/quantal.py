"""Quantal response equilibria, where an agent buys with probability 1/(1 + exp(−β·surplus)):

    η = ∫ f(x) / (1 + exp(−β(δ + x + jη))) dx.

That is eq. 7 for tastes to which logistic noise of scale 1/β is added, and is solved as such.
"""

from __future__ import annotations

import math
from functools import cached_property
from itertools import starmap

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Flags, Floats, instance, number, numbers
from rfimlib._base.tables import Results
from rfimlib.market import Market
from rfimlib.tastes.arcs import Arcs
from rfimlib.tastes.convolution import Convolution
from rfimlib.tastes.density_table import FAR, DensityTable, tabulate
from rfimlib.tastes.distribution import Density
from rfimlib.theory.equilibrium import Equilibrium, equilibria

_FAINTEST = 1e-150
"""At a lower intensity no surplus can move a probability from ½."""


def _convolved(market: Market, intensity: float) -> Convolution | None:
    """The tastes with their noise, or None if there is none."""
    crowd = instance("market", market, Market).crowd
    if number("intensity", intensity, 0, math.inf) == math.inf:
        return None
    return crowd.convolved(max(number("intensity", intensity), _FAINTEST))


def response(market: Market, eta: ArrayLike, intensity: float = math.inf) -> Floats:
    """The share who buy when everybody expects the share `eta` to. Equilibria are its fixed points.

    Parameters
    ----------
    market : Market
    eta : float or array
    intensity : float
        β of logit choice, from 0 to ∞, at which the response is P(x ≥ −δ − jη).

    Examples
    --------
    >>> rf.response(rf.Market(j=4, delta=-2), [0, 0.5, 1]).round(3).tolist()
    [0.038, 0.444, 1.0]
    """
    noisy, shares = _convolved(market, intensity), numbers("eta", eta, 0, 1)
    if noisy is None:
        return market.crowd.response(market.j, market.delta, shares)
    return noisy.at(np.asarray(-market.delta - market.j * shares - noisy.location), False)[()]


def quantal_equilibria(market: Market, intensity: float) -> Results[Equilibrium]:
    """Every equilibrium when agents buy with probability 1/(1 + exp(−β·surplus)), ascending.

    Parameters
    ----------
    market : Market
        For an array of tastes they are the fixed points of the mean probability, not of k/N.
    intensity : float
        β, from 0 to ∞, at which they are the `equilibria`.

    Examples
    --------
    >>> [round(e.eta, 6) for e in rf.quantal_equilibria(rf.Market(4, -2), 5) if e.stable]
    [0.081163, 0.99483]
    """
    if (noisy := _convolved(market, intensity)) is None:
        return equilibria(market)
    if noisy.intensity == _FAINTEST:
        return Results([Equilibrium(0.5, True)])
    roots = Arcs.of(_Noisy(noisy, market), market.j).roots(market.delta)
    return Results(starmap(Equilibrium, roots))


class _Noisy(Density):
    """Noisy tastes, tabulated only where one market can have an equilibrium."""

    batch = 4

    def __init__(self, convolution: Convolution, market: Market) -> None:
        self.convolution, self.location = convolution, convolution.location
        self.j, self.delta = market.j, market.delta + convolution.location

    def centred_survival(self, z: Floats) -> Floats:
        return self.convolution.at(z, density=False)

    def centred_density(self, z: Floats) -> Floats:
        return self.convolution.at(z, density=True)

    def _may_hold_a_root(self, z: Floats, share: Floats) -> Flags:
        """S falls with z, which bounds the marginal surplus over a cell."""
        least, most = self.delta + z + self.j * share[::-1]
        return np.asarray((least <= 0) & (most >= 0))

    @cached_property
    def table(self) -> DensityTable:
        seeds = np.unique(-self.delta - self.j * np.linspace(-0.01, 1.01, 18))
        return tabulate(
            self.centred_survival,
            self.centred_density,
            seeds,
            (-FAR, FAR),
            wanted=self._may_hold_a_root,
            cell_mass=0.02,
        )
