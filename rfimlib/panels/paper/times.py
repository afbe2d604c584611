"""Learning times, which the paper measured but does not show."""

import numpy as np

import rfimlib as rf
from rfimlib.learning.kernel.records import STARTS
from rfimlib.panels import market_controls as market
from rfimlib.panels.panel import Values
from rfimlib.panels.paper import common, ensembles
from rfimlib.panels.view import View
from rfimlib.panels.wording import signed
from rfimlib.paper.ensembles import ensemble
from rfimlib.paper.settings import DELTAS


class LearningTimes(common.Exhibit):
    key = "learning-times"
    heading = "How long learning takes"
    note = (
        "Periods until no choice can change again. Dots are medians over 100 systems, and bars "
        "cover the middle 80."
    )
    controls = (*common.sliders(rf.RULES["weighted belief"]), market.ESTIMATES)

    def draw(self, v: Values) -> View:
        rule, plots, rows, peaks = common.rule_of(v, v.estimates), {}, [], []
        sides = {"weak": v.weak_j, "strong": v.strong_j}
        for side, j in sides.items():
            grid = ensemble(j, rule, v.seed)
            plots[side] = ensembles.learning_times(grid, common.title(j, rule))
            low, median, high = ensembles.time_quantiles(grid)
            rows.append(
                common.setting(j, rule)
                | {"delta": DELTAS[:, None], "start": STARTS, "median_periods": median}
                | {"percentile_10": low, "percentile_90": high}
            )
            slowest = DELTAS[median.max(axis=1).argmax()]
            peaks.append(f"{median.max():g} at j = {j:g} (δ = {signed(slowest)})")
        return View(
            plots,
            f"The longest median time, in periods, is {' and '.join(peaks)}.",
            data=rows,
            code=common.sweep_code(v, rule, "settling_time"),
            result=np.array([ensemble(j, rule, v.seed).settling_time for j in sides.values()]),
        )
