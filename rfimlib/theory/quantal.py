"""Quantal response equilibria, where an agent buys with probability 1/(1 + exp(−β·surplus)):

    η = ∫ f(x) / (1 + exp(−β(δ + x + jη))) dx.

That is eq. 7 for tastes to which logistic noise of scale 1/β is added, and is solved as such.
"""

from functools import cached_property

import numpy as np

from rfimlib._base.checks import Floats, instance, number
from rfimlib.market import Market
from rfimlib.tastes import Population
from rfimlib.tastes.convolution import Convolution, DistributionConvolution, PopulationConvolution
from rfimlib.tastes.density_table import DensityTable, tabulate
from rfimlib.tastes.distribution import FAR, Density
from rfimlib.tastes.roots import Flags
from rfimlib.theory.equilibrium import Equilibrium, equilibria_of_density

_FAINTEST = 1e-150
"""At a lower intensity no surplus can move a probability from ½."""


def quantal_equilibria(market: Market, intensity: float) -> tuple[Equilibrium, ...]:
    """Every equilibrium of logit choice with this intensity β ≥ 0, in ascending order."""
    crowd = instance("market", market, Market).crowd
    intensity = number("intensity", intensity, low=0)
    if intensity < _FAINTEST:
        return (Equilibrium(0.5, True),)
    convolution = (
        PopulationConvolution(crowd, intensity)
        if isinstance(crowd, Population)
        else DistributionConvolution(crowd, intensity)
    )
    return equilibria_of_density(_Noisy(convolution, market), market.j, market.delta)


class _Noisy(Density):
    """Blurred tastes, tabulated only where one market can have an equilibrium."""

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
