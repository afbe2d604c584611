"""The attractions of several finished runs in one plot."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, figure, joined, line
from rfimlib.rules import Learning
from rfimlib.run import Run

_TASTES: Span = (-1.6, 3)
_ATTRACTIONS: Span = (-5, 7.5)


@figure
def final_attractions(runs: Mapping[str, Run], rule: Learning, title: str) -> Spec:
    """Attraction against taste, over the lines on which a buyer or a non-buyer can stay."""
    x, guides = np.linspace(*_TASTES, 93), []
    for run in runs.values():
        for buying in np.unique(run.buys):
            rest = run.targets(rule, x, buying)
            guides.append(np.where(rest >= 0 if buying else rest <= 0, rest, np.nan))
    traces = [
        line(_TASTES, [0, 0], color=theme.SOFT, width=1),
        line(joined([x] * len(guides)), joined(guides), "predicted", theme.PREDICTION, width=1),
    ]
    for (name, run), color in zip(runs.items(), cycle(theme.SERIES)):
        shown = parts.visible(run.tastes, run.attractions, _TASTES, _ATTRACTIONS, cells=64)
        traces.append(dots(*shown, name, color, 5))
    axes = parts.axis("taste, x", _TASTES), parts.axis("attraction, a", _ATTRACTIONS)
    return chart(title, *axes, traces)
