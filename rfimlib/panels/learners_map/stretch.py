"""Pessimistic η-learners at j, beside myopic pessimists at jΔ."""

from dataclasses import replace

import rfimlib as rf
from rfimlib.panels import market_controls as market
from rfimlib.panels import theory
from rfimlib.panels.learners_map import grid, maps
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

_START = "pessimistic"


class Stretch(Panel):
    key = "stretch"
    controls = (
        replace(market.NONBUYER_WEIGHT, default=1.0, low=0.1, high=1),
        grid.J,
        replace(grid.DELTA, default=-1.5),
        market.SEED,
    )
    clickable = ("learners",)

    def draw(self, v: Values) -> View:
        rule, felt = rf.Learning("fraction", 0.5, v.nonbuyer_weight), v.j * v.nonbuyer_weight
        cells, myopic = (grid.runs(each, _START, v.seed) for each in (rule, rf.RULES["myopic"]))
        eta = float(cells.eta.sel(j=v.j, delta=v.delta))
        twin = rf.simulate(rf.Market(felt, v.delta), start=_START, rng=v.seed)
        nash, stretch = (theory.boundaries(), rf.critical_j()), 1 / v.nonbuyer_weight
        plots = {
            "learners": maps.ends(
                cells.eta, *nash, (v.j, v.delta), stretch, "Pessimistic η-learners, at j"
            ),
            "myopic": maps.ends(
                myopic.eta, *nash, (felt, v.delta), title="Myopic pessimists, at jΔ"
            ),
        }
        return View(
            plots,
            f"At j = {v.j:g}, {percent(eta)} of the η-learners end up buying. Make the same people "
            f"myopic and weaken the influence to jΔ = {felt:g}, and {percent(twin.final_eta)} do.",
            data=[grid.columns(cells)],
            code=grid.code(rule, _START, v.seed),
            result=cells.eta.values,
        )
