"""The distribution behind one dot of a figure."""

from dataclasses import replace

import rfimlib as rf
from rfimlib.panels import market_controls as market
from rfimlib.panels.panel import Values
from rfimlib.panels.paper import common, ensembles
from rfimlib.panels.view import View
from rfimlib.panels.wording import keywords, percent, source
from rfimlib.paper.ensembles import groups
from rfimlib.paper.settings import TIPPING_DELTA


class Outcomes(common.Exhibit):
    key = "outcomes"
    heading = "What the mean hides"
    note = "The 100 systems behind one dot: myopic crowds with a random start, j = 4 and δ = −1.85."
    controls = (
        market.J,
        replace(market.DELTA, default=TIPPING_DELTA),
        *common.learning_sliders(rf.RULES["myopic"]),
        market.ESTIMATES,
        market.START,
        common.SEED,
    )

    def draw(self, v: Values) -> View:
        rule = common.rule_of(v, v.estimates)
        grid = rf.sweep(v.j, v.delta, rule=rule, start=v.start, rng=v.seed, progress=False)
        eta, times = grid.eta.values, grid.settling_time.values
        found = rf.equilibria(rf.Market(v.j, v.delta))
        sentence = f"On average {percent(eta.mean())} buy, "
        if len(apart := groups(eta)) > 1:
            listed = ", ".join(f"{len(group)} around {percent(group.mean())}" for group in apart)
            sentence += f"but the systems form {len(apart)} groups: {listed}."
        else:
            sentence += f"in one group that spans {percent(eta.min())} to {percent(eta.max())}."
        which = common.setting(v.j, rule) | {"delta": v.delta, "start": v.start}
        return View(
            {
                "histogram": ensembles.outcome_histogram(eta, found),
                "times": ensembles.outcome_times(eta, times),
            },
            sentence,
            data=[which | {"system": grid.system.values, "eta": eta, "settling_time": times}],
            code=(
                "import rfimlib as rf\n\n"
                f"rule = {source(rule)}\n"
                f"grid = rf.sweep({v.j}, {v.delta}, rule=rule, "
                f"{keywords({'start': v.start, 'rng': v.seed})})\n"
                "result = grid.eta.values"
            ),
            result=eta,
        )
