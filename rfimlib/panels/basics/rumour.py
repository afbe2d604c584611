"""Everybody expects the same share to buy, and answers it once."""

from rfimlib.best_reply import surplus, typical_tastes
from rfimlib.panels.basics import crossing, people
from rfimlib.panels.basics.shared import GENTLE, opening, response_curve
from rfimlib.panels.controls import Slider
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

PEOPLE = 200
EXPECTED = Slider("expected", "Share expected to buy", 0.1, 0, 1, 0.01)


class Rumour(Panel):
    key = "rumour"
    controls = (EXPECTED,)

    def draw(self, v: Values) -> View:
        tastes = typical_tastes(PEOPLE)
        worth = surplus(GENTLE, tastes, v.expected)
        buys = worth >= 0
        share, cut_off = float(buys.mean()), -float(surplus(GENTLE, 0, v.expected))
        if share == v.expected:
            verdict = "The rumour comes true, and nobody regrets their choice."
        elif share < v.expected:
            verdict = "That is fewer than expected."
        else:
            verdict = "That is more than expected."
        return View(
            {
                "people": people.line_up(tastes, buys, cut_off),
                "response": crossing.crossing(*response_curve(GENTLE), point=(v.expected, share)),
            },
            f"Everybody expects {percent(v.expected)} to buy, so {buys.sum()} of {PEOPLE} do: "
            f"{percent(share)}. {verdict}",
            data=[{"taste": tastes, "expected_surplus": worth, "buys": buys}],
            code=opening(GENTLE, "surplus, typical_tastes")
            + f"buys = surplus(market, typical_tastes({PEOPLE}), eta={v.expected}) >= 0\n"
            "result = buys.mean()",
            result=share,
        )
