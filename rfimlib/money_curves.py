"""The phase diagram and the demand curve of a market in money (eq. 4)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from rfimlib import checks
from rfimlib.boundaries import phase_boundaries
from rfimlib.checks import Floats
from rfimlib.money import MoneyMarket
from rfimlib.prediction import predict_curve
from rfimlib.tastes import Population

_MOST_VALUES = 10_000
_HAIR = 1e-8
"""A step in δ that clears rounding, yet moves a share at a fold by only about its square root."""


@dataclass(frozen=True, eq=False)
class TippingLines:
    """`MoneyMarket.tipping_prices` at each social value."""

    social_value: Floats
    take_off: Floats
    collapse: Floats


def tipping_lines(money: MoneyMarket, social_values: ArrayLike) -> TippingLines:
    crowd = checks.instance("money", money, MoneyMarket).market.crowd
    values = checks.vector("social_values", social_values, _MOST_VALUES)
    checks.numbers("social_values", values, low=0)
    if isinstance(crowd, Population):
        tips = [replace(money, social_value=value).tipping_prices for value in values]
        return TippingLines(values, *np.transpose([(t.take_off, t.collapse) for t in tips]))
    lines = phase_boundaries(values / money.spread, crowd)
    return TippingLines(values, money.price_at(lines.delta_l), money.price_at(lines.delta_u))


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
    tips = checks.instance("money", money, MoneyMarket).tipping_prices
    across = _HAIR * money.spread * np.array([-1, 1])

    def shares(prices: Floats, branch: int) -> Floats:
        return prices if np.isnan(prices).any() else demand_in_money(money, prices)[branch]

    return shares(tips.take_off - across, 0), shares(tips.collapse + across, 1)
