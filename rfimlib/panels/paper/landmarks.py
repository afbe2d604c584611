"""The demand curves and the phase diagram, with the points that the paper names on them."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, phases, theme
from rfimlib.figures.parts import Spec, chart, dots, line
from rfimlib.panels.axes import DELTA_SPAN
from rfimlib.theory.boundaries import PhaseBoundaries
from rfimlib.theory.demand import Branch

Points = Mapping[str, tuple[float, float]]


def _mark(spec: Spec, points: Points, anchor: str) -> Spec:
    xs, ys = zip(*points.values(), strict=True)
    spec["data"].append(dots(xs, ys, color=theme.INK, size=7))
    spec["layout"]["annotations"] += [
        parts.label(x, y, name, theme.INK, "left") | {"yanchor": anchor, "xshift": 3}
        for name, (x, y) in points.items()
    ]
    return spec


def demand_family(
    fixed: Mapping[str, Sequence[Branch]], j: float, chosen: Sequence[Branch], points: Points
) -> Spec:
    """Named demand curves, and the one at the reader's j with its unstable branch."""
    traces = [
        trace | {"name": name, "line": trace["line"] | {"color": color}}
        for (name, branches), color in zip(fixed.items(), cycle(theme.SERIES))
        for trace in phases.demand_lines([branch for branch in branches if branch.stable])
    ]
    stable, *unstable = phases.demand_lines(chosen)
    traces += [stable | {"name": f"j = {j:g}"}, *unstable]
    axes = parts.delta_axis(DELTA_SPAN), parts.share_axis()
    return _mark(chart("Figure 1: demand at equilibrium", *axes, traces), points, "top")


def marked_phases(
    lines: PhaseBoundaries[Floats], critical_j: float, j: float, points: Points
) -> Spec:
    """The phase diagram, cut at the reader's j."""
    spec = phases.phase_diagram.spec(
        lines, critical_j, None, DELTA_SPAN, "Figure 2: the phase diagram"
    )
    # The names of δ_0 and δ_1 slide along their lines, clear of the points at j = 1.
    first, everybody, *_ = spec["layout"]["annotations"]
    first["x"] += 1.5
    everybody.update(x=everybody["x"] + 0.6, y=everybody["y"] - 0.6)
    spec["data"].append(line([j, j], DELTA_SPAN, "your j", theme.HERE))
    return _mark(spec, points, "middle")
