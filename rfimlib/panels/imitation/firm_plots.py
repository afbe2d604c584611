"""Firms that imitate: their prices, profits and output."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rfimlib import imitation as im
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Spec, axis, chart, dots, line
from rfimlib.panels.imitation.bandit_plots import ACTION_COLOURS

_OUTPUT = axis("total output", (-0.6, 18.6), {q: str(q) for q in range(0, 19, 3)})


def prices(run: im.Run, cost: float) -> Spec:
    """A dot for each firm in each period. Firms at one price stand side by side."""
    levels = np.array(list(run.actions), float)
    x = [
        period + 0.2 * (firm - (count - 1) / 2)
        for (period, _), count in np.ndenumerate(run.counts)
        for firm in range(count)
    ]
    y = np.concatenate([np.repeat(levels, counts) for counts in run.counts])
    span = (-0.5, len(run.counts) - 0.5)
    traces = [
        line(span, [cost] * 2, "cost", width=1.2),
        dots(x, y, "a firm", ACTION_COLOURS[0], 9),
    ]
    price = axis("price", (levels.min() - 0.5, levels.max() + 0.5))
    return chart("Prices over time", axis("period", span), price, traces)


def profits(yours: ArrayLike, theirs: ArrayLike, quantity: int) -> Spec:
    """Your profit and each rival's, as your quantity goes 0, 1, 2, ..."""
    both = np.array([yours, theirs], float)
    quantities = np.arange(both.shape[1])
    traces = [
        line(quantities, both[0], "you", ACTION_COLOURS[0]),
        line(quantities, both[1], "each rival", ACTION_COLOURS[1]),
        parts.here([quantity] * 2, both[:, quantity]),
    ]
    x = axis("your quantity", (-0.3, quantities[-1] + 0.3))
    return chart("Who earns what", x, axis("profit", (-20, 30)), traces)


def _benchmarks(nash: int, competitive: int) -> list[tuple[list[int], str, str]]:
    return [([nash] * 2, "Nash", theme.INK), ([competitive] * 2, "competitive", theme.SERIES[1])]


def output(totals: ArrayLike, nash: int, competitive: int) -> Spec:
    periods = np.arange(np.size(totals))
    span = (-4, periods[-1] + 4)
    traces = [line(span, *level, width=1.2) for level in _benchmarks(nash, competitive)]
    traces.append(dots(periods, totals, "this run", ACTION_COLOURS[0], 4))
    return chart("Output over time", axis("period", span), _OUTPUT, traces)


def time_spent(
    exact: Mapping[int, float], seen: Mapping[int, float], nash: int, competitive: int
) -> Spec:
    """The share of time at each total output, in the long run and in one run."""
    traces = [
        line(level, parts.SHARE, "", colour, width=1.2)
        for level, _, colour in _benchmarks(nash, competitive)
    ]
    traces += [
        parts.bars(list(exact), list(exact.values()), "long run, exact", theme.PREDICTION)
        | {"opacity": 0.55},
        dots(list(seen), list(seen.values()), "this run", ACTION_COLOURS[0], 7),
    ]
    return chart("Where the time goes", _OUTPUT, parts.share_axis("share of periods"), traces)
