"""The phase diagram and the demand curve of a market in money (eq. 4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.learning.prediction import predict_curve
from rfimlib.money import MoneyMarket
from rfimlib.tastes import Population
from rfimlib.theory.boundaries import phase_boundaries
from rfimlib.theory.tipping import jumps

_MOST_VALUES = 10_000


@dataclass(frozen=True, eq=False)
class TippingLines:
    """`MoneyMarket.tipping_prices` at each social value."""

    social_value: Floats
    take_off: Floats
    collapse: Floats


def tipping_lines(money: MoneyMarket, social_values: ArrayLike) -> TippingLines:
    """The tipping prices of the same customers at each of some social values."""
    crowd = checks.instance("money", money, MoneyMarket).market.crowd
    values = checks.vector("social_values", social_values, _MOST_VALUES)
    js = checks.numbers("social_values", values, low=0) / money.spread
    if isinstance(crowd, Population):
        up, down = np.transpose([[jump.delta for jump in jumps(j, crowd)] for j in js])
    else:
        lines = phase_boundaries(js, crowd)
        up, down = lines.delta_l, lines.delta_u
    return TippingLines(values, money.price_at(up), money.price_at(down))


def demand_in_money(money: MoneyMarket, prices: ArrayLike) -> tuple[Floats, Floats]:
    """The lowest and the highest equilibrium at each price."""
    market, deltas = checks.instance("money", money, MoneyMarket).market, money.delta_at(prices)
    lowest, highest = (
        predict_curve(market.j, deltas, start=start, tastes=market.crowd)
        for start in ("pessimistic", "optimistic")
    )
    return lowest, highest


def tipping_jumps(money: MoneyMarket) -> tuple[Floats, Floats]:
    """The share of buyers just before and just after the take-off, and the same for the collapse.

    Both are NaN where there is no tipping price.
    """
    market = checks.instance("money", money, MoneyMarket).market
    up, down = jumps(market.j, market.crowd)
    return np.array([up.before, up.after]), np.array([down.before, down.after])
