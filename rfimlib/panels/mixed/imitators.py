"""Imitators among well-informed people."""

from dataclasses import replace

import rfimlib as rf
from rfimlib.panels import market_controls as market
from rfimlib.panels.controls import Slider
from rfimlib.panels.mixed.plots import INFORMED
from rfimlib.panels.mixed.two_groups import TwoGroups
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import counted


class Imitators(Panel):
    key = "imitators"
    controls = (
        Slider("share", "Imitators' share", 0.2, 0, 1, 0.01),
        market.IMITATION_RATE,
        market.START,
        market.SEED,
    )
    more = (replace(market.J, default=1.0), replace(market.DELTA, default=-0.5))

    def draw(self, v: Values) -> View:
        rules = rf.RULES["myopic"], rf.Imitation(v.imitation_rate)
        names = INFORMED, "imitators"
        groups = TwoGroups(rf.Market(v.j, v.delta), rules, names, v.start, v.seed)
        run = groups.run(v.share)
        sentence = groups.describe(run)
        if run.settled and (losing := int((run.buys & (run.surplus < 0)).sum())):
            sentence += f" {counted(losing, 'buyer loses', 'buyers lose')} in every period."
        return groups.view(run, v.share, sentence, steps=10, n_systems=1)
