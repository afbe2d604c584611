"""Imitation against nature: what the arms pay, and where a crowd goes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rfimlib import imitation as im
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Spec, axis, chart, dots, line

RULE_COLOURS = {
    "imitate if better": theme.SERIES[2],
    "proportional imitation": theme.SERIES[0],
    "proportional observation": theme.SERIES[1],
}
# Rules can coincide, and one must not hide another.
_MARKERS = dict(zip(RULE_COLOURS, [(8, "circle-open"), (5, "circle"), (5, "diamond")], strict=True))
ACTION_COLOURS = theme.SERIES[4], theme.SERIES[3]
"""Two arms, or the two actions of a game."""

Curves = Mapping[str, ArrayLike]
"""Values for each rule, by its name."""


class Entrant(NamedTuple):
    """One rule's simulated crowd, and the path of an infinite one."""

    run: im.Run
    limit: im.Path


def arms(bandit: im.Bandit) -> Spec:
    """The chance of each payoff of two arms that pay from 0 to 1, and their means."""
    traces = []
    for place, (name, arm) in enumerate(bandit.arms.items()):
        colour, mean = ACTION_COLOURS[place], float(bandit.means[name])
        payoffs, chances = np.array(list(arm.items()), float).T
        shared = [sum(payoff in other for other in bandit.arms.values()) > 1 for payoff in arm]
        side_by_side = {"width": 0.024, "offset": 0.024 * np.where(shared, place - 1, -0.5)}
        traces.append(parts.bars(payoffs, chances, str(name), colour) | side_by_side)
        traces.append(line([mean] * 2, [0, 1.04], f"its mean, {mean:.4g}", colour, "dot", 1.5))
    x, y = axis("payoff", (-0.06, 1.06)), parts.share_axis("chance")
    return chart("What each arm pays", x, y, traces)


def _race(title: str, y: str, series: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> Spec:
    traces = []
    for name, (simulated, limit) in series.items():
        periods, colour = np.arange(np.size(limit)), RULE_COLOURS[name]
        traces += [line(periods, limit, "", colour, width=1.5)]
        traces += [dots(periods, simulated, name, colour, *_MARKERS[name])]
    return chart(title, axis("period", (-1, periods[-1] + 1)), parts.share_axis(y), traces)


def shares(entrants: Mapping[str, Entrant], arm: str) -> Spec:
    series = {name: (run.share(arm), limit.share(arm)) for name, (run, limit) in entrants.items()}
    return _race("Where the crowd goes", f"share on {arm}", series)


def earnings(entrants: Mapping[str, Entrant]) -> Spec:
    series = {name: (e.run.average_payoff, e.limit.average_payoff) for name, e in entrants.items()}
    return _race("What the crowd can expect to earn", "average payoff", series)


def copying(gaps: ArrayLike, chances: Curves, met: ArrayLike, chances_met: Curves) -> Spec:
    """Each rule's chance of copying against the role model's lead, marking the leads that occur."""
    traces = [line(gaps, chance, name, RULE_COLOURS[name]) for name, chance in chances.items()]
    marks = np.tile(met, len(chances_met)), np.concatenate(list(chances_met.values()))
    traces.append(parts.here(*marks, "your two meetings"))
    x = axis("role model's payoff minus yours", (-0.3, 1.03))
    return chart("How readily each rule copies", x, parts.share_axis("chance of copying"), traces)


def drift(chances: ArrayLike, flows: Curves, fair: float, chance: float, now: ArrayLike) -> Spec:
    """The net flow to the risky arm against its chance of winning. It is the better past `fair`."""
    top = 26
    traces = [
        parts.area([fair, 1, 1, fair], [-top, -top, top, top], "", theme.GRID) | {"opacity": 0.7},
        line([0, 1], [0, 0], color=theme.SOFT, width=1),
        *(line(chances, flow, name, RULE_COLOURS[name]) for name, flow in flows.items()),
        parts.here([chance] * len(flows), now),
    ]
    labels = [
        parts.label(0.01, top - 3, "Safe is better", align="left"),
        parts.label(0.99, 3 - top, "Risky is better", align="right"),
    ]
    x, y = axis("chance that Risky pays 1", (0, 1)), axis("net moves per 100 people", (-top, top))
    return chart("The drift towards Risky", x, y, traces, labels)
