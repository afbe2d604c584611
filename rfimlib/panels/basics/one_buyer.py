"""The reader is one agent: choose, and see what it paid."""

from rfimlib.best_reply import surplus
from rfimlib.panels.basics import people
from rfimlib.panels.basics.shared import GENTLE, opening
from rfimlib.panels.controls import Choice, Slider
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

CHOICE = Choice(
    "choice", "Your choice", "undecided", {"undecided": "not yet", "out": "stay out", "buy": "buy"}
)
ETA = Slider("eta", "Share who buy", 0.75, 0, 1, 0.01, symbol="η")
TASTE = Slider(
    "taste",
    "Your taste",
    0.2,
    -1.4,
    2.8,
    0.1,
    symbol="x",
    help="How much more you like it than the average person does",
)


def _verdict(choice: str, worth: float, eta: float) -> str:
    if choice == "undecided":
        return f"{percent(eta)} of the others buy. Will you buy?"
    size = f"{abs(worth):.2f}"
    if worth == 0:
        return "You break even: buying and staying out both pay 0."
    if choice == "buy":
        gain, loss = f"gain {size}. Good choice", f"lose {size}. Staying out would have paid 0"
        return f"You buy, and {gain if worth > 0 else loss}."
    missed, spared = f"You missed a gain of {size}", f"Good choice: buying would have lost {size}"
    return f"You stay out, and get 0. {missed if worth > 0 else spared}."


class OneBuyer(Panel):
    key = "one-buyer"
    controls = (CHOICE, ETA, TASTE)

    def draw(self, v: Values) -> View:
        alone, worth, with_everybody = surplus(GENTLE, v.taste, [0, v.eta, 1]).tolist()
        payoff = {"buy": worth, "out": 0.0}.get(v.choice)
        total = None if payoff is None else worth
        return View(
            {
                "sums": people.sums(GENTLE.delta, v.taste, worth - alone, total),
                "payoff": people.payoffs(alone, with_everybody, v.eta, payoff),
            },
            _verdict(v.choice, worth, v.eta),
            data=[vars(v) | {"surplus": worth, "payoff": payoff}],
            code=opening(GENTLE, "surplus")
            + f"result = surplus(market, taste={v.taste}, eta={v.eta})",
            result=worth,
        )
