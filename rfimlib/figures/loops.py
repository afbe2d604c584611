"""The loop that a crowd draws as δ rises and falls."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rfimlib._base import checks
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, figure, line
from rfimlib.figures.phases import demand_lines
from rfimlib.learning.hysteresis import Loop
from rfimlib.price_path import Trail
from rfimlib.theory.demand import Branch


@figure
def hysteresis_loop(
    loop: Loop | Trail, branches: Sequence[Branch] = (), span: Span | None = None
) -> Spec:
    """η against a δ that rises and falls, with arrowheads on the jumps.

    Rings mark time averages, where the crowd did not settle.

    Parameters
    ----------
    loop : Loop or Trail
        From `hysteresis` or `follow_path`.
    branches : sequence of Branch, optional
        The result of `demand_curve`, to compare with.
    span : (float, float), optional
        The range of δ; by default, all that was visited.

    Examples
    --------
    >>> from rfimlib.figures import hysteresis_loop
    >>> up, down, *_ = hysteresis_loop(rf.hysteresis(4, [-4, -2, 0], rng=0)).data
    >>> down.name, down.x, down.y
    ('δ falling', array([ 0., -2., -4.]), array([1., 1., 0.]))
    """
    if isinstance(loop, Loop):
        legs = [
            line(loop.delta, loop.up, "δ rising", theme.BUYER, width=5),
            line(loop.delta[::-1], loop.down[::-1], "δ falling", theme.SERIES[1], width=3),
        ]
    elif isinstance(loop, Trail):
        legs = [line(loop.delta, loop.eta, "the crowd", theme.BUYER, width=5)]
    else:
        raise TypeError(f"loop must be a Loop or a Trail, got {checks.shown(loop)}")
    traces = [leg | {"opacity": 0.6} for leg in legs]
    traces += [trace | {"hoverinfo": "skip"} for trace in demand_lines(branches)]
    for leg in legs:
        for sign, symbol in (1, "triangle-up"), (-1, "triangle-down"):
            k = np.flatnonzero(sign * np.diff(leg["y"]) > 0.15)
            x, y = ((leg[axis][k] + leg[axis][k + 1]) / 2 for axis in "xy")
            traces.append(dots(x, y, "", leg["line"]["color"], 15, symbol))
    if isinstance(loop, Loop) and (moving := ~np.r_[loop.settled_up, loop.settled_down]).any():
        x, y = np.tile(loop.delta, 2)[moving], np.r_[loop.up, loop.down][moving]
        traces.append(dots(x, y, "not settled: time average", theme.SOFT, 7, "circle-open"))
    span = span or parts.x_span_of(legs)
    return chart("The loop", parts.delta_axis(span), parts.share_axis(), traces)
