"""Figures 4, 7 and 8: what the people of one system end up believing."""

import numpy as np

import rfimlib as rf
from rfimlib.figures.attractions import final_attractions
from rfimlib.panels.panel import Values
from rfimlib.panels.paper import common
from rfimlib.panels.paper.common import Exhibit, sliders
from rfimlib.panels.view import View
from rfimlib.panels.wording import counted, signed, source
from rfimlib.paper import CAPTIONS
from rfimlib.paper.settings import PAPER_POINTS, WEAK

_PERIODS = 1000
_SPANS = (-1.6, 3), (-5, 7.5)


class Attractions(Exhibit):
    note = (
        "One system of 1,000 people at the points (a) to (f) of figure 2, after 1,000 periods. "
        "Point (e) is run from two starts. Whoever has an attraction of 0 or more buys, except "
        "s-learners under reinforcement, whose attraction only approaches 0 from below."
    )
    figure: int

    def draw(self, v: Values) -> View:
        plots: dict[str, tuple[dict[str, rf.Run], rf.Learning, str]] = {}
        runs, rows, calls = [], [], []
        for caption in (c for c in CAPTIONS if c.figure == self.figure):
            rule, start = common.rule_of(v, caption.rule.estimates), caption.start
            j, delta = PAPER_POINTS[caption.point]
            side, j = ("weak", v.weak_j) if j == WEAK else ("strong", v.strong_j)
            run = rf.simulate(rf.Market(j, delta), rule, start, periods=_PERIODS, rng=v.seed)
            name = f"δ = {signed(delta, 1)}" + ("" if start == "random" else f", {start}")
            plot = plots.setdefault(f"{rule.estimates}-{side}", ({}, rule, common.title(j, rule)))
            plot[0][f"{name}: η = {run.final_eta:g}"] = run
            people = {"taste": run.tastes, "attraction": run.attractions, "buys": run.buys}
            rows.append(common.setting(j, rule) | {"delta": delta, "start": start} | people)
            calls.append(f"    ({j}, {delta}, {source(rule)}, {start!r}),\n")
            runs.append(run)
        resting = sum(run.at_equilibrium for run in runs)
        slowest = max(run.settling_time or 0 for run in runs)
        missing = max(int(run.missing_out.sum()) for run in runs)
        worst = f" In the worst, {counted(missing, 'person', 'people')} would gain by joining."
        return View(
            {name: final_attractions.spec(*plot, *_SPANS, 64) for name, plot in plots.items()},
            f"The slowest of these {len(runs)} runs settles after {counted(slowest, 'period')}, "
            f"and {resting} end at an equilibrium.{worst if missing else ''}",
            data=rows,
            code=(
                f"import rfimlib as rf\n\nsettings = [\n{''.join(calls)}]\n"
                f"runs = [rf.simulate(rf.Market(j, delta), rule, start, periods={_PERIODS}, "
                f"rng={v.seed})\n        for j, delta, rule, start in settings]\n"
                "result = [run.attractions for run in runs]"
            ),
            result=np.array([run.attractions for run in runs]),
        )


class Figure4(Attractions):
    key, figure = "figure-4", 4
    heading = "Figure 4: attractions under myopic best reply"
    controls = sliders(rf.RULES["myopic"])


class Figure7(Attractions):
    key, figure = "figure-7", 7
    heading = "Figure 7: attractions under weighted belief"
    controls = sliders(rf.RULES["weighted belief"])


class Figure8(Attractions):
    key, figure = "figure-8", 8
    heading = "Figure 8: attractions under reinforcement"
    controls = sliders(rf.RULES["reinforcement"])
