"""Maps over (j, δ) with one run in each cell, under the Nash lines."""

from typing import TYPE_CHECKING

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Spec, chart, figure
from rfimlib.figures.phases import DELTA_SPAN, J_SPAN, nash_lines
from rfimlib.theory.boundaries import PhaseBoundaries

if TYPE_CHECKING:
    from xarray import DataArray

_LOSS_TICKS = (0, 0.25, 1, 2, 4, 8)


def _cells(values: "DataArray", colour: str, ticks: dict[float, str], name: str) -> Spec:
    """Colour runs from the first tick to the last."""
    bar = {"tickvals": list(ticks), "ticktext": list(ticks.values()), "thickness": 10}
    return {
        "type": "heatmap",
        "x": values["j"].values,
        "y": values["delta"].values,
        "z": values.transpose("delta", "j").values,
        "zmin": min(ticks),
        "zmax": max(ticks),
        "colorscale": [[0, theme.PAPER], [1, colour]],
        "colorbar": bar | {"outlinewidth": 0, "ypad": 8, "tickfont": {"color": theme.SOFT}},
        "hovertemplate": f"j = %{{x}}, δ = %{{y}}<br>{name}<extra></extra>",
        "showlegend": False,
    }


def _map(
    title: str,
    cells: Spec,
    lines: PhaseBoundaries[Floats],
    critical_j: float,
    marks: list[Spec],
) -> Spec:
    traces, labels = nash_lines(lines, critical_j, DELTA_SPAN)
    traces[1] |= {"name": "Nash lines", "showlegend": True}
    over = [trace | {"hoverinfo": "skip"} for trace in traces + marks]
    labels = [text | {"bgcolor": theme.PAPER, "opacity": 0.85, "borderpad": 0} for text in labels]
    frame = {"showgrid": False, "showline": True, "mirror": True, "linecolor": theme.GRID}
    x, y = parts.axis("social influence, j", J_SPAN), parts.delta_axis(DELTA_SPAN)
    return chart(title, x | frame, y | frame, [cells, *over], labels)


@figure
def ends(
    eta: "DataArray",
    lines: PhaseBoundaries[Floats],
    critical_j: float,
    point: tuple[float, float] | None = None,
    stretch: float | None = None,
    title: str = "Share who end up buying, η",
) -> Spec:
    """Final η, with the reader's point. `stretch` adds δ_L, drawn out along j by that factor."""
    marks = [] if point is None else [parts.here(*point)]
    if stretch is not None:
        name = f"cliff, stretched × {stretch:.3g}"
        marks.insert(
            0, parts.line(lines.j * stretch, lines.delta_l, name, theme.PREDICTION, width=4)
        )
    cells = _cells(eta, theme.BUYER, {0: "0", 0.5: "0.5", 1: "1"}, "η = %{z:.3f}")
    return _map(title, cells, lines, critical_j, marks)


@figure
def losses(
    loss: "DataArray",
    lines: PhaseBoundaries[Floats],
    critical_j: float,
    point: tuple[float, float] | None = None,
) -> Spec:
    """Welfare lost, on a square-root scale so that small losses show beside large ones."""
    ticks = {tick**0.5: f"{tick:g}" for tick in _LOSS_TICKS}
    cells = _cells(loss, theme.MISSING_OUT, ticks, "loss = %{customdata:.3f}")
    cells |= {"z": np.sqrt(np.maximum(cells["z"], 0)), "customdata": cells["z"]}
    marks = [] if point is None else [parts.here(*point)]
    return _map("Welfare lost, for each person and period", cells, lines, critical_j, marks)
