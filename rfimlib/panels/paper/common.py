"""The controls and the words that the paper's figures share."""

from dataclasses import replace
from typing import Any

from rfimlib.learning.rules import Learning
from rfimlib.panels import market_controls as market
from rfimlib.panels.controls import Control
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.wording import source
from rfimlib.paper.settings import STRONG, WEAK

WEAK_J = replace(market.J, name="weak_j", word="Weak influence", default=float(WEAK), high=2.12)
STRONG_J = replace(
    market.J, name="strong_j", word="Strong influence", default=float(STRONG), low=2.13
)
SEED = replace(market.SEED, word="New populations")
KINDS = {"surplus": "s-learning", "fraction": "η-learning"}


class Exhibit(Panel):
    """A panel that also stands in the exported page, under this heading and note."""

    heading: str
    note: str


def learning_sliders(rule: Learning) -> tuple[Control, ...]:
    """Slower learning, or regret, would keep 24,600 runs going for too long under a slider."""
    return (
        replace(market.LEARNING_RATE, default=rule.learning_rate, low=0.3),
        replace(
            market.NONBUYER_WEIGHT,
            default=rule.nonbuyer_weight,
            high=1,
            help="How much of what they missed non-buyers take in",
        ),
    )


def sliders(rule: Learning) -> tuple[Control, ...]:
    return WEAK_J, STRONG_J, *learning_sliders(rule), SEED


def rule_of(v: Values, estimates: str) -> Learning:
    return Learning(estimates, v.learning_rate, v.nonbuyer_weight)


def title(j: float, rule: Learning) -> str:
    learning = f"μ = {rule.learning_rate:g}, Δ = {rule.nonbuyer_weight:g}"
    return f"{KINDS[rule.estimates]}: j = {j:g}, {learning}"


def setting(j: float, rule: Learning) -> dict[str, Any]:
    """The columns that say which runs a row of a download is about."""
    names = "estimates", "learning_rate", "nonbuyer_weight"
    return {"j": j} | {name: getattr(rule, name) for name in names}


def sweep_code(v: Values, rule: Learning, variable: str) -> str:
    return (
        "import numpy as np\nimport rfimlib as rf\n\n"
        f"rule = {source(rule)}\n"
        "deltas = np.linspace(-4, 2, 41).round(2)\n"
        f"grid = rf.sweep([{v.weak_j}, {v.strong_j}], deltas, rule=rule, rng={v.seed},\n"
        '                start=["optimistic", "pessimistic", "random"])\n'
        f"result = grid.{variable}.values  # by j, δ, start and system"
    )
