"""A market in money: buying is worth H_i + J·η − P (eq. 2). Eq. 4 reduces it:

    x = (H_i − H)/σ,    j = J/σ,    δ = (H − P)/σ,

where H is the mean willingness to pay and σ its standard deviation.

A tie such as 1000.10 + 0.25 = 1000.35 holds in decimals. In floats it is off by 1e-13, which is
no longer a rounding error once the mean is gone. So the mean is subtracted in decimals.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats, number, numbers, vector
from rfimlib._base.limits import MAX_AGENTS
from rfimlib._base.tables import Columns
from rfimlib._base.ties import TIE
from rfimlib.market import Market
from rfimlib.tastes import TastesLike
from rfimlib.tastes.from_scipy import ScipyTastes, is_scipy_distribution, portable
from rfimlib.theory.boundaries import critical_j
from rfimlib.theory.tipping import jumps

_POWERS_OF_TEN = np.array([float(10**n) for n in range(23)])


@dataclass(frozen=True)
class TippingPrices(Columns):
    """Prices at which demand jumps, and by how much. All are NaN if the market does not tip.

    Attributes
    ----------
    take_off : float
        A market on its low branch jumps up when the price falls to this.
    collapse : float
        A market on its high branch falls when the price rises above this.
    take_off_size, collapse_size : float
        The share of the crowd that switches in each.

    Examples
    --------
    >>> rf.MoneyMarket([10, 12.5, 15, 20], price=18, social_value=10).tipping_prices
    TippingPrices(take_off=17.5, collapse=20.0, take_off_size=0.75, collapse_size=0.75)
    """

    take_off: float
    collapse: float
    take_off_size: float
    collapse_size: float


@dataclass(frozen=True, eq=False)
class MoneyMarket:
    """A market in the user's units, in which buying is worth H + J·η − P.

    Ties between decimal amounts, such as 1000.10 + 0.25 = 1000.35, survive for up to 14 digits.

    Attributes
    ----------
    willingness_to_pay : array or scipy.stats distribution
        H, what each would pay if nobody else bought.
    price : float
        P.
    social_value : float
        J, what the good gains in worth to each agent as its buyers go from nobody to everybody.
    mean, spread : float
        Of H. The spread is its standard deviation, the money in one reduced unit, or 1 if everybody
        is alike. Without a variance, they are the median and half the interquartile range.
    market : Market
        The same market in reduced units (eq. 4).

    Examples
    --------
    >>> money = rf.MoneyMarket([8, 12], price=13, social_value=5)
    >>> money.market.j, money.market.delta
    (2.5, -1.5)
    """

    willingness_to_pay: TastesLike
    price: float
    social_value: float
    mean: float = field(init=False)
    spread: float = field(init=False)
    market: Market = field(init=False, repr=False)

    def __post_init__(self) -> None:
        price = number("price", self.price)
        social_value = number("social_value", self.social_value, low=0)
        given = self.willingness_to_pay
        tastes: TastesLike
        if is_scipy_distribution(given):
            mean, spread = ScipyTastes(given, name="willingness_to_pay").mean_and_spread()
            tastes = ScipyTastes(given, mean, spread)
        else:
            given = vector("willingness_to_pay", given, MAX_AGENTS)
            mean = float(given[0]) + float(np.mean(given - given[0]))
            mean = float(_snapped(np.array(mean), abs(given).max(), 14, math.inf))
            gaps = _difference(given, mean)
            spread = float(gaps.std()) if gaps.min() < gaps.max() else 1.0
            tastes = gaps / spread
        market = Market(social_value / spread, -float(_difference(price, mean)) / spread, tastes)
        values = given, price, social_value, mean, spread, market
        for name, value in zip(self.__dataclass_fields__, values, strict=True):
            object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[object, ...]:
        return MoneyMarket, (portable(self.willingness_to_pay), self.price, self.social_value)

    def delta_at(self, price: ArrayLike) -> Floats:
        """δ at each price."""
        return 0.0 - _difference(numbers("price", price), self.mean) / self.spread

    def price_at(self, delta: ArrayLike) -> Floats:
        """The price at each δ; NaN, for a line that does not exist, stays NaN."""
        gap = self.in_money(delta)
        size = abs(self.mean) + abs(gap) + self.social_value
        return _snapped(self.mean - gap, size, 13, 2 * TIE)

    def in_money(self, surplus: ArrayLike) -> Floats:
        """A reduced surplus, payoff or welfare in money."""
        reduced = np.asarray(surplus)
        if reduced.dtype.kind != "f":
            reduced = numbers("a reduced amount", surplus)
        money: Floats = reduced.astype(float) * self.spread
        return money

    @property
    def critical_social_value(self) -> float:
        """The J above which equilibria can coexist. An array has none, and raises ValueError."""
        return critical_j(self.market.crowd) * self.spread

    @cached_property
    def tipping_prices(self) -> TippingPrices:
        """δ_L and δ_U as prices. For an array that tips, where its largest avalanches fire."""
        up, down = jumps(self.market.crowd, self.market.j)
        take_off, collapse = self.price_at([up.delta, down.delta]).tolist()
        return TippingPrices(take_off, collapse, up.size, down.size)


def _grid(size: ArrayLike, digits: int) -> Floats:
    """The exact power of ten that gives an amount of this size so many whole digits."""
    places = digits - 1 - np.floor(np.log10(np.fmax(size, 1e-30)))
    return np.asarray(_POWERS_OF_TEN[np.clip(places, 0, 22).astype(int)])


def _snapped(amount: Floats, size: ArrayLike, digits: int, within: float) -> Floats:
    """The nearest decimal with so many digits at this size, if that is near enough."""
    grid = _grid(size, digits)
    decimal = np.rint(amount * grid) / grid
    return np.where(abs(decimal - amount) / np.fmax(size, 1e-300) <= within, decimal, amount)[()]


def _difference(amount: float | Floats, mean: float) -> Floats:
    """amount − mean, taken between decimals where both are decimals of at most 15 digits."""
    grid = _grid(np.maximum(np.abs(amount), abs(mean)), 15)
    whole, whole_mean = np.rint(amount * grid), np.rint(mean * grid)
    # One rounding error is let through, as in a price that was itself worked out in floats.
    decimal = (abs(whole / grid - amount) <= abs(np.spacing(amount))) & (whole_mean / grid == mean)
    return np.where(decimal, (whole - whole_mean) / grid, amount - mean)[()]
