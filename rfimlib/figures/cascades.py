"""One buyer brings in the next: avalanches, threshold crowds and discounts."""

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import Floats
from rfimlib.avalanche_sizes import SizeCounts
from rfimlib.discount import Sale
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, figure, line
from rfimlib.figures.runs import levels
from rfimlib.theory.avalanche import Avalanches
from rfimlib.theory.equilibrium import Equilibrium

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _steps(trace: Spec) -> Spec:
    return trace | {"line": trace["line"] | {"shape": "hv"}}


def _powers_axis(title: str, span: Span, powers: range) -> Spec:
    """For values given as their logarithms to base 10."""
    names = {k: f"{10**k:,}" if k >= 0 else "10" + str(k).translate(_RAISED) for k in powers}
    return parts.axis(title, span, {float(k): name for k, name in names.items()})


def _on_powers(trace: Spec) -> Spec:
    shown = np.c_[trace["x"], np.maximum(trace["y"], 1e-300)]
    x, y = np.log10(shown).T
    hover = "size %{customdata[0]:.0f}: %{customdata[1]:.2~g}<extra></extra>"
    return trace | {"x": x, "y": y, "customdata": shown, "hovertemplate": hover}


@figure
def staircase(found: Avalanches, span: Span = (-4, 2)) -> Spec:
    """η as δ rises. Steps too small to see are merged."""
    last = np.flatnonzero(np.diff(found.eta // 0.002, append=np.inf))
    x, y = np.r_[min(span[0], found.delta[0]), found.delta[last]], np.r_[0, found.eta[last]]
    k = found.sizes.argmax()
    rise = found.eta[k] - np.array([found.sizes[k] / found.sizes.sum(), 0])
    traces = [
        _steps(line(np.append(x, max(span[1], x[-1])), np.append(y, 1), "the crowd", theme.BUYER)),
        line([found.delta[k]] * 2, rise, "largest avalanche", theme.SERIES[2], width=5),
    ]
    return chart("Buyers as the price falls", parts.delta_axis(span), parts.share_axis(), traces)


@figure
def size_law(counts: SizeCounts, sizes: Floats, expected: Floats) -> Spec:
    """Counts against theory on logarithmic axes, where a power law is straight."""
    ends = np.array([1, 1e6])
    traces = [
        line(ends, ends**-2.25, "slope −9/4", theme.SOFT, "dot", 1.5),
        line(sizes, expected, "endless crowd"),
        dots(counts.size, counts.frequency, "this crowd", size=7),
    ]
    x = _powers_axis("avalanche size, in people", (-0.15, 5.6), range(6))
    y = _powers_axis("avalanches of that size per person", (-11, 0.4), range(-10, 1, 2))
    return chart("How common each size is", x, y, map(_on_powers, traces))


@figure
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


@figure
def chain(eta: Floats) -> Spec:
    """η period by period."""
    x = parts.axis("period", (-0.04 * len(eta), len(eta)))
    traces = [dots(np.arange(len(eta)), eta, "this run", size=4)]
    return chart("Buyers over time", x, parts.share_axis(), traces)


@figure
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


@figure
def bill(sale: Sale, cheapest: float, last: int, most: float = 4) -> Spec:
    """The cost so far in each period, against the least that can tip the market."""
    x, periods = parts.axis("period", (-0.5, last + 0.5)), np.arange(last + 1)
    spent = np.append(0, sale.discount * sale.run.eta[: sale.periods].cumsum())
    traces = [
        parts.bars(periods, spent.take(periods, mode="clip"), "your cost so far", theme.HERE),
        line(x["range"], [cheapest] * 2, "cheapest that tips"),
    ]
    return chart("The bill", x, parts.axis("cost per person", (0, most)), traces)
