"""The phase diagram and the demand curve."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, figure, joined, line
from rfimlib.theory.boundaries import PhaseBoundaries
from rfimlib.theory.demand import Branch
from rfimlib.theory.equilibrium import Equilibrium


def coexistence(lines: PhaseBoundaries[Floats]) -> tuple[Floats, Floats]:
    """The outline of every window. Strips meet wherever two windows merge."""
    js, deltas = [], []
    for count, run in groupby(range(len(lines.j)), lambda k: len(lines.windows[k])):
        rows = list(run)
        j = lines.j[[*rows, min(rows[-1] + 1, len(lines.j) - 1)]]
        for window in range(count):
            low, high = np.transpose([lines.windows[k][window] for k in [*rows, rows[-1]]])
            js.append(np.r_[j, j[::-1]])
            deltas.append(np.r_[low, high[::-1]])
    return joined(js), joined(deltas)


def nash_lines(
    lines: PhaseBoundaries[Floats], critical_j: float | None, span: Span
) -> tuple[list[Spec], list[Spec]]:
    """δ_0, δ_1, δ_U, δ_L and j_B as traces, and their names as labels."""
    j, labels = checks.instance("lines", lines, PhaseBoundaries).j, []
    if np.ndim(j) != 1 or len(j) < 2 or (np.diff(j) < 0).any():
        raise ValueError(f"lines must be for two or more ascending j, got j = {checks.shown(j)}")
    for name, values, place, above in [
        ("δ<sub>0</sub>: first buyer", lines.delta_0, 0.22, False),
        ("δ<sub>1</sub>: all buy", lines.delta_1, 0.12, True),
        ("δ<sub>U</sub>", lines.delta_u, 0.62, False),
        ("δ<sub>L</sub>", lines.delta_l, 0.8, True),
    ]:
        if len(shown := np.flatnonzero((span[0] < values) & (values < span[1]))):
            k = shown[int(place * len(shown))]
            text = parts.label(j[k], values[k], name, theme.INK, "left" if above else "right")
            labels.append(text | {"yanchor": "bottom" if above else "top"})
    labels = [text | {"xanchor": "center"} if "first" in text["text"] else text for text in labels]
    traces = [
        line(joined([j, j]), joined([lines.delta_0, lines.delta_1]), color=theme.SOFT, width=1),
        line(joined([j, j]), joined([lines.delta_u, lines.delta_l])),
    ]
    born = np.flatnonzero(np.isfinite(lines.delta_l))[:2]
    if critical_j is not None and critical_j >= j[0] and len(born) == 2:
        # The cusp lies before the first j with a window, so δ_L is drawn out to it.
        tip = np.polyval(np.polyfit(j[born] - critical_j, lines.delta_l[born], 1), 0).item()
        traces.append(dots(critical_j, tip, color=theme.INK))
        cusp = parts.label(critical_j, tip, "j<sub>B</sub>", theme.INK, "left")
        labels.append(cusp | {"yanchor": "bottom"})
    return traces, labels


@figure
def phase_diagram(
    lines: PhaseBoundaries[Floats],
    critical_j: float | None = None,
    point: tuple[float, float] | None = None,
    span: Span | None = None,
    title: str = "Phase diagram",
) -> Spec:
    """The lines δ_0, δ_1, δ_U and δ_L against j, shaded where equilibria coexist.

    Parameters
    ----------
    lines : PhaseBoundaries
        From `phase_boundaries`, for an ascending array of j.
    critical_j : float, optional
        j_B, to mark where coexistence begins.
    point : (float, float), optional
        A market (j, δ) to mark.
    span : (float, float), optional
        The range of δ; by default, all that is drawn.
    title : str, optional

    Examples
    --------
    >>> from rfimlib.figures import phase_diagram
    >>> figure = phase_diagram(rf.phase_boundaries(np.linspace(0, 100, 201)), rf.critical_j())
    >>> figure.layout.xaxis.range
    (0.0, 100.0)
    """
    checks.instance("lines", lines, PhaseBoundaries)
    deltas = lines.delta_0, lines.delta_1, lines.delta_u, lines.delta_l
    span = span or parts.span_of(np.append(deltas, point[1:] if point else []))
    traces, labels = nash_lines(lines, critical_j, span)
    traces.insert(0, parts.area(*coexistence(lines), "equilibria coexist", theme.COEXISTENCE))
    if point is not None:
        traces.append(parts.here(*point))
    x = parts.axis("social influence, j", (lines.j[0], lines.j[-1]))
    return chart(title, x, parts.delta_axis(span), traces, labels)


def demand_lines(branches: Sequence[Branch]) -> list[Spec]:
    if not isinstance(branches, Sequence) or not all(isinstance(b, Branch) for b in branches):
        raise TypeError(f"branches must come from demand_curve, got {checks.shown(branches)}")
    traces = []
    for stable, name, dash in (True, "stable Nash", "solid"), (False, "unstable", "dash"):
        if chosen := [branch for branch in branches if branch.stable == stable]:
            delta, eta = joined([b.delta for b in chosen]), joined([b.eta for b in chosen])
            traces.append(line(delta, eta, name, dash=dash, width=2 if stable else 1.5))
    return traces


def predicted_line(deltas: Floats, eta: Floats, name: str = "predicted") -> Spec:
    """Where learners end up, broken where it jumps."""
    steps = np.abs(np.diff(eta, prepend=eta[0], append=eta[-1]))
    cuts = np.flatnonzero(steps[1:-1] > 0.08 + np.maximum(steps[:-2], steps[2:])) + 1
    x, y = joined(np.split(deltas, cuts)), joined(np.split(eta, cuts))
    return line(x, y, name, theme.PREDICTION, width=5) | {"opacity": 0.45}


def equilibrium_dots(x: Floats, found: Sequence[Equilibrium]) -> Spec:
    """Stable equilibria are filled, unstable ones hollow."""
    trace = dots(x, [equilibrium.eta for equilibrium in found], color=theme.INK, size=8)
    trace["marker"]["symbol"] = ["circle" if e.stable else "circle-open" for e in found]
    return trace


@figure
def demand(
    branches: Sequence[Branch],
    delta: float | None = None,
    found: Sequence[Equilibrium] = (),
    predicted: tuple[Floats, Floats] | None = None,
    simulated: float | None = None,
    span: Span | None = None,
) -> Spec:
    """The equilibrium share of buyers η against δ. Unstable branches are dashed.

    Parameters
    ----------
    branches : sequence of Branch
        From `demand_curve`.
    delta : float, optional
        A δ to mark.
    found : sequence of Equilibrium, optional
        The equilibria at `delta`.
    predicted : (array, array), optional
        Values of δ, and the η that `predict_curve` gives for them.
    simulated : float, optional
        Where a run at `delta` ended.
    span : (float, float), optional
        The range of δ; by default, the whole curve.

    Examples
    --------
    >>> from rfimlib.figures import demand
    >>> [trace.name for trace in demand(rf.demand_curve(4)).data]
    ['stable Nash', 'unstable']
    """
    traces = [] if predicted is None else [predicted_line(*predicted)]
    traces += demand_lines(branches)
    if delta is not None:
        traces.append(line([delta, delta], parts.SHARE, color=theme.HERE))
        traces.append(equilibrium_dots(np.full(len(found), delta), found))
        if simulated is not None:
            traces.append(dots(delta, simulated, "this run", size=11))
    return chart(
        "Demand", parts.delta_axis(span or parts.x_span_of(traces)), parts.share_axis(), traces
    )
