"""A sweep, as curves against one of its dimensions or as a map over two."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.figures import parts, theme
from rfimlib.figures.labels import escaped
from rfimlib.figures.parts import Span, Spec, chart, dots, figure
from rfimlib.figures.phases import nash_lines
from rfimlib.theory.boundaries import PhaseBoundaries

if TYPE_CHECKING:
    from xarray import DataArray, Dataset

_MOST_SERIES = len(theme.SERIES) * len(theme.SERIES_SYMBOLS)
_SHARES = "eta", "group_eta"
_TITLES = {
    "j": "social influence, j",
    "delta": "value minus price, δ",
    "learning_rate": "learning rate, μ",
    "nonbuyer_weight": "non-buyers' weight, Δ",
    "n_agents": "number of agents, N",
    "eta": "share who buy, η",
    "group_eta": "share of the group who buy",
    "settling_time": "periods to settle",
}


def _title(name: object) -> str:
    return _TITLES.get(str(name), str(name or "value").replace("_", " "))


def _symbol(name: object) -> str:
    return _title(name).rpartition(", ")[2]


def _variable(grid: Dataset | DataArray, variable: str) -> DataArray:
    """The values to draw, with the systems last, even if there is only one."""
    import xarray

    if isinstance(grid, xarray.Dataset):
        grid = grid[checks.one_of("variable", variable, [*map(str, grid.data_vars)])]
    if not isinstance(grid, xarray.DataArray):
        raise TypeError(f"grid must be a sweep or one of its variables, got {checks.shown(grid)}")
    return (grid if "system" in grid.dims else grid.expand_dims("system")).transpose(..., "system")


def _swept(values: DataArray) -> list[str]:
    return [str(name) for name in values.dims[:-1]]


def _is_numeric(coordinate: DataArray) -> bool:
    return coordinate.dtype.kind in "iuf"


def _places(coordinate: DataArray, span: Span | None) -> tuple[Any, Spec]:
    """A coordinate as plotly takes it, and its axis."""
    title = _title(coordinate.name)
    if not _is_numeric(coordinate):
        words = [escaped(str(value)) for value in coordinate.values]
        return words, parts.axis(title, (-0.5, len(set(words)) - 0.5)) | {"type": "category"}
    places = coordinate.values.astype(float)
    if not np.isfinite(places).all():
        raise ValueError(
            f"{coordinate.name} must be finite to lie on an axis, got {checks.shown(places)}: "
            "leave out the rest with .sel or .drop_sel"
        )
    return places, parts.axis(title, span or parts.span_of(places))


def _series_names(values: DataArray, dimensions: Sequence[str]) -> list[str]:
    def words(name: str) -> list[str]:
        if _is_numeric(values[name]):
            return [f"{_symbol(name)} = {value:.10g}" for value in values[name].values]
        return [str(value) for value in values[name].values]

    return [", ".join(each) for each in product(*map(words, dimensions))]


@figure
def sweep_curves(
    grid: Dataset | DataArray,
    x: str | None = None,
    variable: str = "eta",
    *,
    quantiles: tuple[float, float] | None = None,
    span: Span | None = None,
) -> Spec:
    """The mean over systems against one swept dimension, with bars of one standard deviation.

    Every combination of the other dimensions is a series. A point is left out if any of its
    systems has no value, as with the settling time of a run that did not settle.

    Parameters
    ----------
    grid : xarray.Dataset or xarray.DataArray
        From `sweep`, or a selection from one.
    x : str, optional
        A dimension, or a coordinate along one; by default, the longest numeric dimension.
    variable : str, optional
        Which of a Dataset's variables to draw.
    quantiles : (float, float), optional
        Draw the median instead, with bars between these quantiles, such as (0.1, 0.9).
    span : (float, float), optional
        The range of x; by default, all that was swept.

    Examples
    --------
    >>> from rfimlib.figures import sweep_curves
    >>> grid = rf.sweep(4, [-4, -3, 0], start=["optimistic", "pessimistic"], rng=0)
    >>> series = sweep_curves(grid).data[0]
    >>> series.name, series.x, series.y
    ('optimistic', array([-4., -3.,  0.]), array([0., 0., 1.]))
    """
    values = _variable(grid, variable)
    if not (swept := _swept(values)):
        raise ValueError("grid must have a swept dimension, got only one point")
    if x is None:
        x = max(swept, key=lambda name: (_is_numeric(values[name]), values.sizes[name]))
    lines = {str(k): str(c.dims[0]) for k, c in values.coords.items() if c.ndim == 1}
    along = {k: v for k, v in (dict(zip(swept, swept, strict=True)) | lines).items() if v in swept}
    swept.remove(along[checks.one_of("x", x, along)])
    values = values.transpose(*swept, along[x], "system")
    table = values.values.astype(float).reshape(-1, *values.shape[-2:])
    if len(table) > _MOST_SERIES:
        raise ValueError(
            f"grid must give at most {_MOST_SERIES} series, got {len(table):,} from "
            f"{', '.join(swept)}: choose some with .sel, or use sweep_map"
        )
    if quantiles is None:
        middle = table.mean(-1)
        below = above = table.std(-1, ddof=min(1, table.shape[-1] - 1))
    else:
        ends = checks.numbers("quantiles", quantiles, 0, 1)
        if ends.shape != (2,) or not ends[0] <= 0.5 <= ends[1]:
            raise ValueError(f"quantiles must be a pair around 0.5, got {checks.shown(quantiles)}")
        low, middle, high = np.quantile(table, [ends[0], 0.5, ends[1]], axis=-1)
        below, above = middle - low, high - middle

    (places, x_axis), names, traces = _places(values[x], span), _series_names(values, swept), []
    for k, (name, (color, symbol)) in enumerate(zip(names, parts.looks(names), strict=True)):
        # Hollow symbols leave the others visible where series agree.
        hollow = name == "random" or color in theme.SERIES
        size, symbol = (8, f"{symbol}-open") if hollow else (7, symbol)
        trace = dots([], middle[k], name, color, size, symbol, above[k]) | {"x": places}
        if quantiles is not None:
            trace["error_y"]["arrayminus"] = below[k]
        traces.append(trace)
    y_title, reach = _title(values.name), np.array([middle - below, middle + above])
    is_share = values.name in _SHARES and not ((middle < 0) | (middle > 1)).any()
    y = parts.share_axis(y_title) if is_share else parts.axis(y_title, parts.span_of(reach))
    title = "Mean over systems, ± one standard deviation" if table.shape[-1] > 1 else ""
    if quantiles is not None:
        title = "Median over systems, with bars from {:.0%} to {:.0%}".format(*quantiles)
    return chart(title, x_axis, y, traces)


@figure
def sweep_map(
    grid: Dataset | DataArray,
    x: str | None = None,
    y: str | None = None,
    variable: str = "eta",
    *,
    lines: PhaseBoundaries[Floats] | None = None,
    critical_j: float | None = None,
    x_span: Span | None = None,
    y_span: Span | None = None,
) -> Spec:
    """The mean over systems as a colour, over two swept dimensions.

    A cell stays empty if any of its systems has no value.

    Parameters
    ----------
    grid : xarray.Dataset or xarray.DataArray
        From `sweep`, with two swept dimensions; select one value of any other.
    x, y : str, optional
        The two dimensions; by default, in the grid's order.
    variable : str, optional
        Which of a Dataset's variables to draw.
    lines : PhaseBoundaries, optional
        Nash lines to draw on a map of j and δ.
    critical_j : float, optional
        j_B, to mark on those lines.
    x_span, y_span : (float, float), optional
        The ranges of the axes; by default, all the cells.

    Examples
    --------
    >>> from rfimlib.figures import sweep_map
    >>> grid = rf.sweep(j=[0, 10], delta=[-20, -5, 5], start="optimistic", rng=0)
    >>> sweep_map(grid).data[0].z
    array([[0., 0.],
           [0., 1.],
           [1., 1.]])
    """
    values = _variable(grid, variable)
    if len(swept := _swept(values)) != 2:
        raise ValueError(
            f"grid must have two swept dimensions, got {swept}: choose from any other with .sel"
        )
    x = checks.one_of("x", x or next(name for name in swept if name != y), swept)
    swept.remove(x)
    y = checks.one_of("y", y or swept[0], swept)
    values = values.isel({k: values[k].values.argsort() for k in (x, y) if _is_numeric(values[k])})
    z = values.transpose(y, x, "system").values.mean(-1)
    xs, x_axis = _places(values[x], x_span or _edges(values[x]))
    ys, y_axis = _places(values[y], y_span or _edges(values[y]))
    title = {"text": escaped(_title(values.name)), "side": "right"}
    cells = {
        "type": "heatmap",
        **{"x": xs, "y": ys, "z": z},
        # White is left for cells without a value.
        "colorscale": [[0, theme.GRID], [1, theme.BUYER]],
        "colorbar": {"title": title, "thickness": 10, "outlinewidth": 0, "ypad": 8},
        "hoverinfo": "x+y+z",
        "showlegend": False,
    }
    if values.name in _SHARES and not ((z < 0) | (z > 1)).any():
        cells |= {"zmin": 0, "zmax": 1}
    over: list[Spec] = []
    labels: list[Spec] = []
    if lines is not None:
        if (x, y) != ("j", "delta"):
            raise ValueError(f"lines need x='j' and y='delta', got x={x!r} and y={y!r}")
        over, labels = nash_lines(lines, critical_j, y_axis["range"])
        over[1] |= {"name": "Nash lines", "showlegend": True}
    over = [trace | {"hoverinfo": "skip"} for trace in over]
    labels = [text | {"bgcolor": theme.PAPER, "opacity": 0.85, "borderpad": 0} for text in labels]
    frame = {"showgrid": False, "showline": True, "mirror": True, "linecolor": theme.GRID}
    heading = "Mean over systems" if values.sizes["system"] > 1 else ""
    return chart(heading, x_axis | frame, y_axis | frame, [cells, *over], labels)


def _edges(coordinate: DataArray) -> Span | None:
    """Half a cell beyond each end of an ascending coordinate."""
    if not _is_numeric(coordinate) or len(at := coordinate.values) < 2:
        return None
    return at[0] - (at[1] - at[0]) / 2, at[-1] + (at[-1] - at[-2]) / 2
