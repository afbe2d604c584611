"""A path of δ, and the loop that a crowd draws along it."""

from collections.abc import Sequence

import numpy as np

from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, figure, joined
from rfimlib.figures.phases import DELTA_SPAN, demand_lines
from rfimlib.price_path import Trail
from rfimlib.theory.demand import Branch


@figure
def loop(trail: Trail, branches: Sequence[Branch], span: Span = DELTA_SPAN) -> Spec:
    """η along the trail over the demand curve, with arrowheads on the jumps."""
    traces = [parts.line(trail.delta, trail.eta, "the crowd", theme.BUYER, width=5)]
    traces[0]["opacity"] = 0.6
    traces += [trace | {"hoverinfo": "skip"} for trace in demand_lines(branches)]
    for sign, symbol in (1, "triangle-up"), (-1, "triangle-down"):
        k = np.flatnonzero(sign * np.diff(trail.eta) > 0.15)
        middle = [(values[k] + values[k + 1]) / 2 for values in (trail.delta, trail.eta)]
        traces.append(parts.dots(middle[0], middle[1], size=15, symbol=symbol))
    traces.append(parts.here(trail.delta[-1], trail.eta[-1], "now"))
    return chart("The loop", parts.delta_axis(span), parts.share_axis(), traces)


@figure
def journey(
    path: Sequence[float], windows: Sequence[Span], most: int, span: Span = DELTA_SPAN
) -> Spec:
    """The legs of a path, from the top down, across the range where equilibria coexist."""
    rows = (most - 0.5, -0.5)
    x = joined([np.repeat(window, 2) for window in windows])
    y = joined([[*rows, *rows[::-1]]] * len(windows))
    traces = [
        parts.area(x, y, "equilibria coexist", theme.COEXISTENCE),
        parts.line(path, np.arange(len(path)), "your path", theme.HERE),
        parts.here(path[-1], len(path) - 1, "now"),
    ]
    return chart(
        "Where you have been",
        parts.delta_axis(span),
        parts.axis("your moves, in order", rows),
        traces,
    )
