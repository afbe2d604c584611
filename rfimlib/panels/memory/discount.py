"""The challenge: tip a stuck market for good, with the cheapest temporary discount."""

from functools import cache

import numpy as np

import rfimlib as rf
from rfimlib.best_reply import typical_tastes
from rfimlib.discount import Sale, cheapest_discount, try_discount
from rfimlib.panels.controls import Slider
from rfimlib.panels.memory import plots
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

DISCOUNT = Slider("discount", "Discount", 0.4, 0, 2.5, 0.01, symbol="d", help="It is added to δ")
PERIODS = Slider("periods", "Periods it lasts", 8, 1, 30, 1, symbol="T")
ENDLESS = rf.Market(4, -2)
_PEOPLE, _LAST = 1000, 40


@cache
def even_market() -> rf.Market:
    """Tastes are evenly spread quantiles, so luck plays no part in the puzzle."""
    return rf.Market(ENDLESS.j, ENDLESS.delta, typical_tastes(_PEOPLE))


@cache
def _cheapest() -> Sale:
    allowed = np.arange(DISCOUNT.low, DISCOUNT.high + DISCOUNT.step / 2, DISCOUNT.step).round(2)
    best = cheapest_discount(even_market(), allowed, int(PERIODS.high))
    assert best is not None
    return best


def _verdict(sale: Sale) -> str:
    spent, excess = f"You spend {sale.cost:.3f} per person", sale.cost / _cheapest().cost - 1
    if not sale.tips:
        return (
            f"{spent}. The share of buyers reaches {percent(sale.run.eta.max())}, but at the old "
            f"price it settles at {percent(sale.run.final_eta)}. The market has not tipped."
        )
    if excess > 0:
        return (
            f"{spent}, and the market tips for good. "
            f"But that is {percent(excess)} more than the cheapest way."
        )
    return (
        f"{spent}, and the market tips for good. You found it: no other setting does it for less."
    )


class CheapestDiscount(Panel):
    key = "discount"
    controls = (DISCOUNT, PERIODS)

    def draw(self, v: Values) -> View:
        sale = try_discount(even_market(), v.discount, v.periods)
        run = sale.run
        return View(
            {
                "time": plots.sale_course(sale, rf.equilibria(ENDLESS), _LAST),
                "bill": plots.bill(sale, _cheapest().cost, _LAST),
            },
            _verdict(sale),
            data=[{"period": np.arange(len(run.eta)) + 1, "delta": run.delta, "eta": run.eta}],
            code=(
                "import rfimlib as rf\nfrom rfimlib.best_reply import typical_tastes\n"
                "from rfimlib.discount import try_discount\n\n"
                f"market = rf.Market({ENDLESS.j}, {ENDLESS.delta}, typical_tastes({_PEOPLE}))\n"
                f"sale = try_discount(market, discount={v.discount}, periods={v.periods})\n"
                "result = sale.cost, sale.tips"
            ),
            result=(sale.cost, sale.tips),
        )
