"""The phase diagram and the demand curve of a market in money (eq. 4)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_POINTS
from rfimlib._base.tables import Columns
from rfimlib.money import MoneyMarket
from rfimlib.theory.tipping import jumps, tipping_deltas

_MOST_VALUES = 10_000


@dataclass(frozen=True, eq=False)
class TippingLines(Columns):
    """`MoneyMarket.tipping_prices` at each social value."""

    social_value: Floats
    take_off: Floats
    collapse: Floats


def tipping_lines(money: MoneyMarket, social_values: ArrayLike) -> TippingLines:
    """The phase diagram in money: the same customers' tipping prices at each social value.

    Parameters
    ----------
    money : MoneyMarket
    social_values : array
        Up to 10,000.

    Returns
    -------
    TippingLines
        The arrays `social_value`, `take_off` and `collapse`, and `to_dataframe()`.

    Examples
    --------
    >>> rf.tipping_lines(rf.MoneyMarket([10, 9, 8, 1], 0, 0), [0, 12]).collapse.tolist()
    [nan, 17.0]
    """
    crowd = checks.instance("money", money, MoneyMarket).market.crowd
    values = checks.vector("social_values", social_values, _MOST_VALUES)
    js = checks.numbers("social_values", values, low=0) / money.spread
    up, down = tipping_deltas(crowd, js)
    return TippingLines(values, money.price_at(up), money.price_at(down))


def demand_in_money(money: MoneyMarket, prices: ArrayLike) -> tuple[Floats, Floats]:
    """The lowest and the highest equilibrium at each price.

    Parameters
    ----------
    money : MoneyMarket
    prices : array

    Examples
    --------
    >>> rf.demand_in_money(rf.MoneyMarket([10, 9, 8, 1], 0, 12), [10, 17])
    (array([1., 0.]), array([1.  , 0.75]))
    """
    market = checks.instance("money", money, MoneyMarket).market
    deltas = money.delta_at(checks.vector("prices", prices, MAX_POINTS))
    lowest, highest = (market.crowd.extreme_root(market.j, deltas, end) for end in (False, True))
    return lowest, highest


def tipping_jumps(money: MoneyMarket) -> tuple[Floats, Floats]:
    """The share of buyers just before and just after the take-off, and the same for the collapse.

    Both are NaN where there is no tipping price.

    Examples
    --------
    >>> from rfimlib.money_curves import tipping_jumps
    >>> tipping_jumps(rf.MoneyMarket([10, 9, 8, 1], 0, 12))
    (array([0., 1.]), array([0.75, 0.  ]))
    """
    market = checks.instance("money", money, MoneyMarket).market
    up, down = jumps(market.crowd, market.j)
    return np.array([up.before, up.after]), np.array([down.before, down.after])
