"""The crowd answers its own last share, again and again."""

from dataclasses import replace

import numpy as np

import rfimlib as rf
from rfimlib.best_reply import cobweb
from rfimlib.panels import market_controls
from rfimlib.panels.basics import crossing
from rfimlib.panels.basics.shared import GENTLE, listed, opening, response_curve
from rfimlib.panels.controls import Player, Slider, counts
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

LAST = 25
FIRST = Slider("first", "Share who buy at first", 0.95, 0, 1, 0.01)
PERIOD = Player("period", "Period", 1, counts(*range(LAST + 1)), symbol="t")


def _view(market: rf.Market, first: float, period: int) -> View:
    found, path = rf.equilibria(market), cobweb(market, first, LAST)
    now = (path[period], path[period])
    return View(
        {
            "response": crossing.crossing(*response_curve(market), found, path[: period + 1], now),
            "time": crossing.path_so_far(path, period, found),
        },
        f"{listed(found)} Starting from {percent(first)}, "
        f"the crowd is at {percent(path[period])} in period {period}.",
        data=[{"period": np.arange(LAST + 1), "eta": path}],
        code=opening(market, "cobweb") + f"result = cobweb(market, first={first}, periods={LAST})",
        result=path,
    )


class Cobweb(Panel):
    key = "cobweb"
    controls = (PERIOD, FIRST, replace(market_controls.DELTA, default=GENTLE.delta))

    def draw(self, v: Values) -> View:
        return _view(replace(GENTLE, delta=v.delta), v.first, v.period)


class Fold(Panel):
    """The cobweb at δ = −2, where a stronger j bends the curve across the diagonal again."""

    key = "steeper-curve"
    controls = (replace(market_controls.J, default=2.0), FIRST)

    def draw(self, v: Values) -> View:
        return _view(rf.Market(v.j, delta=-2), v.first, LAST)
