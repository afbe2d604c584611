"""Many systems at once. A grid is a sweep over δ and the starts, at one j and one rule."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, phases, sweep_curves, theme
from rfimlib.figures.parts import Spec, chart, dots, joined, line
from rfimlib.figures.runs import levels
from rfimlib.panels.axes import DELTA_SPAN, log_periods
from rfimlib.theory.demand import Branch
from rfimlib.theory.equilibrium import Equilibrium

if TYPE_CHECKING:
    import xarray

_SPAN = (DELTA_SPAN[0] - 0.1, DELTA_SPAN[1] + 0.1)
_LONGEST = 300
_BINS = np.linspace(-0.01, 1.01, 52)
"""Centred on 0 and 1, where whole groups of systems end."""
_MIDDLE = 0.1, 0.9


def final_shares(
    grid: "xarray.Dataset",
    nash: Sequence[Branch],
    predicted: Sequence[tuple[Floats, Floats]],
    singles: tuple[Floats, Floats],
    title: str,
) -> Spec:
    """Mean η and its standard deviation against δ. `singles` are systems to show one by one."""
    bands = [phases.predicted_line(*curve) for curve in predicted]
    traces = [bands[0] | {axis: joined([band[axis] for band in bands]) for axis in "xy"}]
    traces[0]["opacity"] = 0.28  # faint enough for the pessimists' pink to show on it
    traces += phases.demand_lines(nash)
    if len(singles[0]):
        shown = parts.visible(*singles, _SPAN, parts.SHARE, cells=200)
        traces.append(dots(*shown, "single systems", theme.SOFT, 4))
    traces += sweep_curves.spec(grid)["data"]
    return chart(title, parts.delta_axis(_SPAN), parts.share_axis(), traces)


def time_quantiles(grid: "xarray.Dataset") -> Floats:
    """The 10th, 50th and 90th percentile of the time to settle, by δ and start."""
    return np.quantile(grid.settling_time.values, [_MIDDLE[0], 0.5, _MIDDLE[1]], axis=-1)


def learning_times(grid: "xarray.Dataset", title: str) -> Spec:
    """The median time to settle against δ, with bars over the middle 80% of the systems."""
    spec = sweep_curves.spec(grid, "delta", "settling_time", quantiles=_MIDDLE, span=_SPAN)
    spec["layout"]["meta"]["title"] = title
    return log_periods(spec, _LONGEST, "y")


def outcome_histogram(eta: Floats, found: Sequence[Equilibrium]) -> Spec:
    """How many systems end at each η, beside their mean and the equilibria."""
    top = 1.04 * len(eta)
    walls = [level | {"x": level["y"], "y": level["x"]} for level in levels(found, [0, top])]
    traces = [
        parts.bars((_BINS[1:] + _BINS[:-1]) / 2, np.histogram(eta, _BINS)[0], "systems"),
        *walls,
        line([eta.mean()] * 2, [0, top], "their mean", theme.SERIES[1], "dot"),
    ]
    y = parts.axis("number of systems", (0, top))
    return chart("Where the systems end", parts.share_axis(), y, traces)


def outcome_times(eta: Floats, times: Floats) -> Spec:
    """Each system's time to settle against where it ends."""
    trace = dots(eta, times, "one system") | {"opacity": 0.6}
    y = parts.axis("periods to settle", (0, _LONGEST))
    spec = chart("How long each one takes", parts.share_axis(), y, [trace])
    return log_periods(spec, _LONGEST, "y")
