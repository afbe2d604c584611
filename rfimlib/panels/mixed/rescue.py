"""Well-informed people among learners who are stuck."""

from dataclasses import replace

import rfimlib as rf
from rfimlib.panels import market_controls as market
from rfimlib.panels.controls import Choice, Slider
from rfimlib.panels.mixed.plots import INFORMED
from rfimlib.panels.mixed.two_groups import TwoGroups
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View

DOUBTERS = {
    "weighted-fraction": ("η-learners, weighted belief", rf.preset("weighted belief", "fraction")),
    "reinforced-fraction": ("η-learners, reinforcement", rf.preset("reinforcement", "fraction")),
    "reinforced-surplus": ("s-learners, reinforcement", rf.preset("reinforcement")),
}


def rescue(
    delta: float, doubters: str = "weighted-fraction", start: str = "pessimistic", seed: int = 0
) -> TwoGroups:
    rules = DOUBTERS[doubters][1], rf.RULES["myopic"]
    return TwoGroups(rf.Market(4, delta), rules, ("doubters", INFORMED), start, seed)


class Rescue(Panel):
    key = "rescue"
    controls = (
        Slider("share", "Well-informed share", 0.1, 0, 1, 0.01, help="They are myopic learners"),
        replace(market.DELTA, default=-1.5, low=-2.5, high=0),
        market.SEED,
    )
    more = (
        Choice(
            "doubters",
            "The doubters are",
            "weighted-fraction",
            {key: name for key, (name, _) in DOUBTERS.items()},
        ),
        replace(market.START, default="pessimistic"),
    )

    def draw(self, v: Values) -> View:
        groups = rescue(v.delta, v.doubters, v.start, v.seed)
        run = groups.run(v.share)
        return groups.view(run, v.share, groups.describe(run), steps=20, n_systems=20)
