"""The equilibria at every price, and then in every market."""

from collections.abc import Mapping

import rfimlib as rf
from rfimlib.figures import phases
from rfimlib.figures.parts import Spec
from rfimlib.panels import market_controls, theory
from rfimlib.panels.axes import DELTA_SPAN
from rfimlib.panels.basics import crossing
from rfimlib.panels.basics.shared import listed, opening, response_curve
from rfimlib.panels.market_controls import DELTA, J
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import signed


def _window(market: rf.Market) -> str:
    windows = rf.phase_boundaries(market.j, market.tastes).windows
    if not windows:
        return "At this j the demand curve has no fold."
    ranges = " and ".join(f"from {signed(low)} to {signed(high)}" for low, high in windows)
    return f"At this j equilibria coexist for δ {ranges}."


def _view(market: rf.Market, tastes: str, first: Mapping[str, Spec]) -> View:
    """The first plot, and the demand curve beside it."""
    found = rf.equilibria(market)
    etas = [equilibrium.eta for equilibrium in found]
    demand = phases.demand.spec(
        theory.demand(market.j, tastes), market.delta, found, span=DELTA_SPAN
    )
    return View(
        {**first, "demand": demand},
        f"{listed(found)} {_window(market)}",
        data=[
            {"j": market.j, "delta": market.delta, "eta": etas, "stable": [e.stable for e in found]}
        ],
        code=opening(market) + "result = [e.eta for e in rf.equilibria(market)]",
        result=etas,
    )


class Demand(Panel):
    key = "demand-curve"
    controls = (DELTA, J)

    def draw(self, v: Values) -> View:
        market = rf.Market(v.j, v.delta)
        curves = crossing.crossing(*response_curve(market), rf.equilibria(market))
        return _view(market, "triangular", {"response": curves})


class PhaseDiagram(Panel):
    key = "phase-diagram"
    controls = (J, DELTA, market_controls.TASTES)
    clickable = ("phases",)

    def draw(self, v: Values) -> View:
        lines, cusp = theory.boundaries(v.tastes), rf.critical_j(v.tastes)
        diagram = phases.phase_diagram.spec(
            lines, cusp, (v.j, v.delta), DELTA_SPAN, "Phase diagram: click to move"
        )
        return _view(rf.Market(v.j, v.delta, v.tastes), v.tastes, {"phases": diagram})
