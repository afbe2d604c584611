"""One person's sums, and a crowd drawn person by person."""

import math

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import Floats
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, joined, line

_WORTH: Span = (-2.6, 4.4)
_TASTES: Span = (-1.6, 3.2)
_COLUMNS = 24


def _people(x: Floats, y: Floats, buys: NDArray[np.bool_], size: float) -> list[Spec]:
    """Buyers are larger too, so colour is not the only sign."""
    buyers = dots(x[buys], y[buys], "buys", theme.BUYER, size)
    others = dots(x[~buys], y[~buys], "stays out", theme.NON_BUYER, size * 0.55)
    return [trace | {"hoverinfo": "skip"} for trace in (buyers, others)]


def _hidden_axis(span: Span) -> Spec:
    return parts.axis("", span) | {"visible": False}


def grid(buys: NDArray[np.bool_], title: str = "The crowd", columns: int = 25) -> Spec:
    """A dot for each person, in rows."""
    row, column = np.divmod(np.arange(len(buys), dtype=float), columns)
    x, y = _hidden_axis((-0.6, columns - 0.4)), _hidden_axis((row[-1] + 0.6, -1))
    return chart(title, x, y, _people(column, row, buys, 10))


def line_up(tastes: Floats, buys: NDArray[np.bool_], cut_off: float) -> Spec:
    """People stacked by taste, and the taste from which they buy."""
    order = np.argsort(tastes)
    span = parts.span_of(tastes, _TASTES)
    width = (span[1] - span[0]) / _COLUMNS
    column = (tastes[order] - tastes.min()) // width
    height = np.arange(len(column)) - np.searchsorted(column, column) + 1.0
    x = tastes.min() + (column + 0.5) * width
    top = 5 * math.ceil(height.max() / 5) + 1
    traces = _people(x, height, buys[order], 9)
    traces.append(line([cut_off] * 2, [0, top], "breaks even", theme.HERE))
    return chart(
        "Everybody, by taste",
        parts.axis("taste, x", span),
        parts.axis("people", (0, top)),
        traces,
    )


def sums(delta: float, taste: float, bonus: float, surplus: float | None) -> Spec:
    """The parts of the surplus, each starting where the last one ended. None hides their total."""
    ends = np.cumsum([0, delta, taste, bonus])
    names = {0.0: "deal, δ", 1.0: "taste, x", 2.0: "crowd, jη", 3.0: "surplus, s"}
    x = parts.axis("", (-0.6, 3.6), names) | {"showgrid": False}
    links = joined([[k, k + 1] for k in range(3)]), joined([[end] * 2 for end in ends[1:]])
    traces = [
        line(x["range"], [0, 0], color=theme.SOFT, width=1),
        line(*links, color=theme.SOFT, dash="dot", width=1),
        parts.bars(range(3), np.diff(ends), color=theme.SOFT) | {"base": ends[:-1]},
    ]
    texts = [f"{part:+z.2f}".replace("-", "−") for part in (delta, taste, bonus, surplus or 0)]
    if surplus is None:
        texts[-1] = "?"
    else:
        traces.append(
            parts.bars(3, surplus, color=theme.BUYER if surplus >= 0 else theme.NON_BUYER)
        )
    tops = np.maximum(ends, np.roll(ends, -1))
    labels = [parts.label(k, tops[k] + 0.3, text, theme.INK) for k, text in enumerate(texts)]
    spec = chart("What buying is worth to you", x, parts.axis("worth", _WORTH), traces, labels)
    spec["layout"] |= {"barmode": "overlay", "bargap": 0.35}
    return spec


def payoffs(alone: float, with_everybody: float, eta: float, payoff: float | None) -> Spec:
    """What each choice pays as the crowd grows, and what the reader's paid, once it is made."""
    traces = [
        line([0, 1], [alone, with_everybody], "if you buy", theme.BUYER),
        line([0, 1], [0, 0], "if you stay out", theme.NON_BUYER),
        line([eta, eta], _WORTH, color=theme.HERE, width=1),
    ]
    if payoff is not None:
        traces.append(parts.here(eta, payoff, "you"))
    return chart("Your payoff", parts.share_axis(), parts.axis("payoff", _WORTH), traces)
