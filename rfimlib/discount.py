"""A temporary discount, offered to a crowd that rests at its lowest equilibrium.

The agents are myopic η-learners: they see today's price, and expect yesterday's η. A discount d
raises δ by d in periods 0 … T − 1. The seller gives it up on every sale, so for each agent

    cost = d·(η(0) + … + η(T − 1)).

It tips the market if, at the old price, the crowd goes on to its highest equilibrium. A deeper
discount never lowers any η(t), so for each T the cheapest that tips is the shallowest.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.limits import MAX_PERIODS, MAX_POINTS
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning.rules import preset
from rfimlib.learning.run import Run
from rfimlib.learning.simulation import simulate
from rfimlib.market import Market

MAX_LENGTH = 10_000


@dataclass(frozen=True, eq=False)
class Sale:
    """A discount, and what came of it.

    Attributes
    ----------
    discount, periods
        δ was raised by so much, for so long.
    cost : float
        The discount given up on every sale, for each agent.
    tips : bool
        Whether the crowd went on to a higher equilibrium, and to its highest, at the old price.
    eta_before : float
    run : Run
        From the first period of the discount until the crowd has settled at the old price.

    Examples
    --------
    >>> sale = rf.try_discount(rf.Market(2, -1, [0, 0]), discount=1, periods=1)
    >>> sale.tips, sale.cost
    (True, 1.0)
    """

    discount: float
    periods: int
    cost: float
    tips: bool
    eta_before: float
    run: Run


def try_discount(
    market: Market, discount: float, periods: int, *, n_agents: int | None = None, rng: Rng = None
) -> Sale:
    """Offer a passing discount to myopic η-learners who rest at their lowest equilibrium.

    Parameters
    ----------
    market : Market
    discount : float
        The rise in δ.
    periods : int
    n_agents, rng
        As in `simulate`.

    Examples
    --------
    >>> [rf.try_discount(rf.Market(4, -2), 1, periods, rng=0).tips for periods in (1, 10)]
    [False, True]
    """
    discount = checks.number("discount", discount, low=0)
    periods = checks.whole("periods", periods, 1, MAX_PERIODS // 2)
    return _seller(market, n_agents, rng)(discount, periods)


def cheapest_discount(
    market: Market,
    discounts: ArrayLike,
    longest: int,
    *,
    n_agents: int | None = None,
    rng: Rng = None,
) -> Sale | None:
    """The cheapest `Sale` that tips a market for good, or None.

    Parameters
    ----------
    market : Market
    discounts : array
        Those to choose among.
    longest : int
        The most periods that the sale may last.
    n_agents, rng
        As in `simulate`.

    Examples
    --------
    >>> rf.cheapest_discount(rf.Market(2, -1, [0, 0]), [0.5, 1, 2], longest=5).discount
    1.0
    """
    depths = checks.numbers("discounts", checks.vector("discounts", discounts, MAX_POINTS), low=0)
    lengths = range(1, checks.whole("longest", longest, 1, MAX_LENGTH) + 1)
    sell, ascending = _seller(market, n_agents, rng), np.sort(depths).tolist()
    best, enough = None, len(ascending)
    for periods in lengths:
        # What tips in fewer periods still tips, so only a shallower discount can cost less.
        if enough and sell(ascending[enough - 1], periods).tips:
            enough = bisect_left(ascending, True, hi=enough, key=lambda d: sell(d, periods).tips)
            sale = sell(ascending[enough], periods)
            if best is None or sale.cost < best.cost:
                best = sale
    return best


def _seller(market: Market, n_agents: int | None, rng: Rng) -> Callable[[float, int], Sale]:
    rule, seed = preset("myopic", "fraction"), seed_from(rng)
    before = simulate(market, rule, "pessimistic", n_agents=n_agents, rng=seed)
    market = replace(market, tastes=before.tastes)

    def sell(discount: float, periods: int) -> Sale:
        schedule = np.append(np.full(periods, market.delta + discount), market.delta)
        run = simulate(market, rule, before.limit_attractions, schedule=schedule, rng=seed)
        tips = before.final_eta < run.final_eta == before.best.final_eta
        cost = discount * float(run.eta[:periods].sum())
        return Sale(discount, periods, cost, tips, before.final_eta, run)

    return sell
