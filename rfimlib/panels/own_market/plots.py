"""A market in the user's own units."""

from collections.abc import Mapping

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, runs, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, line
from rfimlib.learning.run import Run
from rfimlib.money_curves import TippingLines
from rfimlib.panels.axes import log_periods

_LOW, _HIGH = theme.STARTS["pessimistic"], theme.STARTS["optimistic"]


def _money_axis(title: str, span: Span) -> Spec:
    return parts.axis(title, span) | {"hoverformat": ",.7~r", "separatethousands": True}


def price_phases(
    lines: TippingLines, point: tuple[float, float], social_values: Span, prices: Span
) -> Spec:
    """The tipping prices against social value, with the reader's point (J, P)."""
    between = lines.take_off < lines.collapse
    x, low, high = lines.social_value[between], lines.take_off[between], lines.collapse[between]
    outline = np.r_[x, x[::-1]], np.r_[low, high[::-1]]
    traces = [
        parts.area(*outline, "in between", theme.COEXISTENCE),
        line(lines.social_value, lines.collapse, "collapse price", _HIGH),
        line(lines.social_value, lines.take_off, "take-off price", _LOW),
        parts.here(*point),
    ]
    axes = _money_axis("social value, J", social_values), _money_axis("price, P", prices)
    return chart("Phase diagram: click to move", *axes, traces)


def price_demand(
    prices: Floats, lowest: Floats, highest: Floats, price: float, ends: Mapping[str, float]
) -> Spec:
    """The two extreme equilibria against price, and where the run from each start ended."""
    traces = [
        line([price, price], parts.SHARE, color=theme.HERE),
        line(prices, highest, "highest equilibrium", _HIGH, width=4),
        line(prices, lowest, "lowest equilibrium", _LOW),
    ]
    for start, eta in ends.items():
        traces.append(dots(price, eta, "", theme.STARTS[start], 11, theme.START_SYMBOLS[start]))
    x = _money_axis("price, P", (prices[0], prices[-1]))
    return chart("Demand", x, parts.share_axis(), traces)


def willingness(amounts: Floats) -> Spec:
    counts, edges = np.histogram(amounts, bins=int(np.clip(len(amounts) ** 0.5 * 1.5, 5, 30)))
    bars = parts.bars((edges[1:] + edges[:-1]) / 2, counts, color=theme.NON_BUYER)
    x = _money_axis("willingness to pay, H", (edges[0], edges[-1]))
    y = parts.axis("people", (0, 1.05 * counts.max()))
    return chart("What people would pay alone", x, y, [bars])


def three_starts(by_start: Mapping[str, Run], last: int) -> Spec:
    spec = runs.time_course.spec(by_start, last=last, title="Learning at this price")
    for trace in spec["data"]:
        if "marker" in trace:
            trace["marker"]["size"] = 8
    return log_periods(spec, last)
