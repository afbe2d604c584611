"""Maps over (j, δ) with one run in each cell, under the Nash lines."""

from typing import TYPE_CHECKING

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, sweep_map, theme
from rfimlib.figures.parts import Spec
from rfimlib.panels.axes import DELTA_SPAN, J_SPAN
from rfimlib.theory.boundaries import PhaseBoundaries

if TYPE_CHECKING:
    from xarray import DataArray

_LOSS_TICKS = (0, 0.25, 1, 2, 4, 8)


def _map(
    title: str,
    values: "DataArray",
    lines: PhaseBoundaries[Floats],
    critical_j: float,
    marks: list[Spec],
) -> Spec:
    spec = sweep_map.spec(
        values, lines=lines, critical_j=critical_j, x_span=J_SPAN, y_span=DELTA_SPAN
    )
    spec["layout"]["meta"]["title"] = title
    spec["data"] += [mark | {"hoverinfo": "skip"} for mark in marks]
    return spec


def _paint(cells: Spec, colour: str, ticks: dict[float, str], hover: str) -> None:
    """Colour runs from the first tick to the last. The map's title names the colour bar."""
    del cells["colorbar"]["title"]
    cells["colorbar"] |= {"tickvals": list(ticks), "ticktext": list(ticks.values())}
    cells["colorbar"]["tickfont"] = {"color": theme.SOFT}
    cells |= {"zmin": min(ticks), "zmax": max(ticks), "colorscale": [[0, theme.PAPER], [1, colour]]}
    cells["hovertemplate"] = f"j = %{{x}}, δ = %{{y}}<br>{hover}<extra></extra>"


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
    spec = _map(title, eta, lines, critical_j, marks)
    _paint(spec["data"][0], theme.BUYER, {0: "0", 0.5: "0.5", 1: "1"}, "η = %{z:.3f}")
    return spec


def losses(
    loss: "DataArray",
    lines: PhaseBoundaries[Floats],
    critical_j: float,
    point: tuple[float, float] | None = None,
) -> Spec:
    """Welfare lost, on a square-root scale so that small losses show beside large ones."""
    marks = [] if point is None else [parts.here(*point)]
    spec = _map("Welfare lost, for each person and period", loss, lines, critical_j, marks)
    cells, ticks = spec["data"][0], {tick**0.5: f"{tick:g}" for tick in _LOSS_TICKS}
    _paint(cells, theme.MISSING_OUT, ticks, "loss = %{customdata:.3f}")
    cells |= {"z": np.sqrt(np.maximum(cells["z"], 0)), "customdata": cells["z"]}
    return spec
