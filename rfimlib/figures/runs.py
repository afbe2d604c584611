"""One run: its η over time, and its agents' beliefs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, figure, joined, line
from rfimlib.learning.rules import Learning, as_mixture
from rfimlib.learning.run import Run
from rfimlib.theory.equilibrium import Equilibrium

_TICKS = (0, 1, 3, 10, 30, 100, 300, 1000, 10**4, 10**5, 10**6)


def time_axis(last: int) -> Spec:
    """Logarithmic, so that one still axis holds both quick and slow runs."""
    ticks = {float(np.log1p(t)): f"{t:,}" for t in _TICKS if t <= last}
    return parts.axis("period", (-0.15, np.log1p(last) + 0.15), ticks)


def over_time(eta: Floats, name: str = "", color: str = theme.BUYER) -> Spec:
    """A series as dots on `time_axis`, thinned where periods would overlap."""
    places = np.log1p(np.arange(len(eta)))
    periods = np.unique(np.append(np.unique(places // 0.07, return_index=True)[1], len(eta) - 1))
    hover = {
        "customdata": 1.0 * periods,
        "hovertemplate": "period %{customdata:,d}: %{y}<extra></extra>",
    }
    thread = {"mode": "lines+markers", "line": {"color": color, "width": 1}}
    return dots(places[periods], eta[periods], name, color) | hover | thread


def levels(found: Sequence[Equilibrium], span: ArrayLike) -> list[Spec]:
    """Equilibria as level lines."""
    traces = []
    for stable, name, dash in (True, "stable Nash", "solid"), (False, "unstable", "dash"):
        if etas := [[e.eta, e.eta] for e in found if e.stable == stable]:
            traces.append(
                line(joined([span] * len(etas)), joined(etas), name, dash=dash, width=1.2)
            )
    return traces


@figure
def time_course(
    run: Run,
    found: Sequence[Equilibrium] = (),
    predicted: float | None = None,
    period: int | None = None,
    last: int = 1000,
    title: str = "Buyers over time",
) -> Spec:
    """η(t) against the equilibria and the prediction, with a mark at one period."""
    last = max(last, len(run.eta) - 1)
    x = time_axis(last)
    traces = levels(found, x["range"])
    if predicted is not None:
        band = line(x["range"], [predicted] * 2, "predicted", theme.PREDICTION, width=5)
        traces.insert(0, band | {"opacity": 0.45})
    if period is not None:
        traces.append(line(np.log1p([period] * 2), parts.SHARE, color=theme.HERE))
    if run.settled:
        rest = np.log1p([run.settling_time or 0, last])
        traces.append(line(rest, [run.final_eta] * 2, color=theme.BUYER))
    end = None if run.settling_time is None else run.settling_time + 1
    traces.append(over_time(run.eta[:end], "this run"))
    return chart(title, x, parts.share_axis(), traces)


@figure
def beliefs(
    run: Run,
    x_span: Span | None = None,
    y_span: Span | None = None,
    title: str = "What each person believes",
    cells: int | None = None,
) -> Spec:
    """Attraction against taste at the last period, over the lines that η pulls them to.

    Spans that are given stretch to hold everybody. `cells` thins the dots to that many columns.
    """
    x, y = run.tastes, run.attractions
    x_span, y_span = parts.span_of(x, x_span), parts.span_of(np.append(y, 0), y_span)
    rules = as_mixture(run.rule).rules
    learners = [rule for rule in rules if isinstance(rule, Learning)]
    ends = [run.targets(rule, x_span, buying) for rule in learners for buying in (True, False)]
    guide = joined([x_span] * len(ends)), joined(ends)
    traces = [
        line(x_span, [0, 0], color=theme.SOFT, width=1),
        line(*guide, "predicted", theme.PREDICTION, width=1.2),
    ]
    missing = run.missing_out
    for who, name, color, symbol in [
        (~run.buys & ~missing, "out", theme.NON_BUYER, "circle"),
        (run.buys, "buys", theme.BUYER, "circle"),
        (missing, "out, but would gain", theme.MISSING_OUT, "diamond"),
    ]:
        shown = parts.visible(x[who], y[who], x_span, y_span, cells)
        traces.append(dots(*shown, name, color, 5, symbol))
    return chart(title, parts.axis("taste, x", x_span), parts.axis("attraction, a", y_span), traces)
