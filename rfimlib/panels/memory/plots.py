"""The chapter's own figures: a path of δ, a power law, threshold crowds and discounts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import Floats
from rfimlib.discount import Sale
from rfimlib.figures import avalanche_sizes, parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, joined, line
from rfimlib.figures.runs import levels
from rfimlib.theory.avalanche import Avalanches
from rfimlib.theory.equilibrium import Equilibrium

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def journey(path: Sequence[float], windows: Sequence[Span], most: int, span: Span) -> Spec:
    """The legs of a path, from the top down, across the range where equilibria coexist."""
    rows = (most - 0.5, -0.5)
    x = joined([np.repeat(window, 2) for window in windows])
    y = joined([[*rows, *rows[::-1]]] * len(windows))
    traces = [
        parts.area(x, y, "equilibria coexist", theme.COEXISTENCE),
        parts.line(path, np.arange(len(path)), "your path", theme.HERE),
        parts.here(path[-1], len(path) - 1, "now"),
    ]
    return chart(
        "Where you have been",
        parts.delta_axis(span),
        parts.axis("your moves, in order", rows),
        traces,
    )


def size_law(found: Avalanches, sizes: Floats, expected: Floats) -> Spec:
    """Counts against theory, and the slope of the power law at j_B."""
    spec = avalanche_sizes.spec(found, (sizes, expected), (0.7, 4e5), (1e-11, 2.5))
    ends = np.array([1, 1e6])
    spec["data"].insert(0, line(ends, ends**-2.25, "slope −9/4", theme.SOFT, "dot", 1.5))
    # plotly's own powers are larger, and run into the axis's title.
    for axis, powers in ("xaxis", range(6)), ("yaxis", range(-10, 1, 2)):
        names = [f"{10**k:,}" if 0 <= k < 4 else "10" + str(k).translate(_RAISED) for k in powers]
        ticks = {"tickvals": [10.0**k for k in powers], "ticktext": names}
        spec["layout"][axis] |= ticks | {"tickmode": "array", "tickangle": 0}
    return spec


def thresholds(needed: Floats, buys: NDArray[np.bool_], marked: int) -> Spec:
    """Each person's threshold, and whether they end up buying."""
    n = len(needed)
    traces = [
        dots(np.flatnonzero(buys), needed[buys], "buys", size=5),
        dots(np.flatnonzero(~buys), needed[~buys], "out", theme.NON_BUYER, 5),
        parts.here(marked, needed[marked], "your person"),
    ]
    x = parts.axis("person", (-0.04 * n, 1.04 * n))
    return chart("Who waits for how many", x, parts.axis("buyers needed", (-4, 1.14 * n)), traces)


def chain(eta: Floats) -> Spec:
    """η period by period."""
    x = parts.axis("period", (-0.04 * len(eta), len(eta)))
    traces = [dots(np.arange(len(eta)), eta, "this run", size=4)]
    return chart("Buyers over time", x, parts.share_axis(), traces)


def sale_course(sale: Sale, found: tuple[Equilibrium, ...], last: int) -> Spec:
    """η through a sale and after it, against the equilibria at the old price."""
    x, periods = parts.axis("period", (-0.5, last + 0.5)), np.arange(last + 1)
    eta = np.append(sale.eta_before, sale.run.eta).take(periods, mode="clip")
    during = np.repeat([0.5, sale.periods + 0.5], 2), [*parts.SHARE, *parts.SHARE[::-1]]
    traces = [
        parts.area(*during, "discount", theme.HERE) | {"opacity": 0.25},
        *levels(found, x["range"]),
        dots(periods, eta, "this run"),
    ]
    return chart("Buyers over time", x, parts.share_axis(), traces)


def bill(sale: Sale, cheapest: float, last: int, most: float = 4) -> Spec:
    """The cost so far in each period, against the least that can tip the market."""
    x, periods = parts.axis("period", (-0.5, last + 0.5)), np.arange(last + 1)
    spent = np.append(0, sale.discount * sale.run.eta[: sale.periods].cumsum())
    traces = [
        parts.bars(periods, spent.take(periods, mode="clip"), "your cost so far", theme.HERE),
        line(x["range"], [cheapest] * 2, "cheapest that tips"),
    ]
    return chart("The bill", x, parts.axis("cost per person", (0, most)), traces)
