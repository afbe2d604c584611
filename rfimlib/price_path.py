"""A crowd that is led slowly along any path of δ, settling at every step.

With Δ ≤ 1 and no noise, a rising δ only ever adds buyers and a falling one only removes them. So a
detour that stays within the rest of a leg leaves no trace (return-point memory).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Flags, Floats
from rfimlib._base.limits import MAX_POINTS
from rfimlib._base.streams import Rng, seed_from
from rfimlib._base.tables import Columns
from rfimlib.learning.hysteresis import settle_along
from rfimlib.learning.plan import Timing
from rfimlib.learning.rules import RULES, Rule
from rfimlib.market import Market
from rfimlib.tastes import TastesLike

MAX_TURNS = 10_000


@dataclass(frozen=True, eq=False)
class Trail(Columns):
    """What `follow_path` returns.

    Attributes
    ----------
    delta, eta : ndarray
        At every step. η is a time average where the crowd did not settle.
    settled : ndarray of bool

    Examples
    --------
    >>> rf.follow_path(2, [-1, 1, -1], step=2, tastes=[0, 0]).to_dataframe()
       delta  eta  settled
    0   -1.0  0.0     True
    1    1.0  1.0     True
    2   -1.0  1.0     True
    """

    delta: Floats
    eta: Floats
    settled: Flags


def follow_path(
    j: float,
    path: ArrayLike,
    rule: Rule = RULES["myopic"],
    *,
    step: float = 0.02,
    tastes: TastesLike = "triangular",
    n_agents: int | None = None,
    rng: Rng = None,
) -> Trail:
    """`hysteresis` along any path of δ, for a crowd that starts pessimistic.

    Parameters
    ----------
    path : array
        The values of δ to visit in turn.
    step : float
        The longest step on the way between them.
    j, rule, tastes, n_agents, rng
        As in `hysteresis`.

    Examples
    --------
    >>> float(rf.follow_path(4, [-2, -1, -2], rng=0).eta[-1])
    1.0
    """
    stops, step = checks.vector("path", path, MAX_TURNS), checks.number("step", step, 0, 1e9, True)
    steps = np.ceil(np.abs(np.diff(stops)) / step * (1 - 1e-9))
    checks.number("the path's length divided by step", steps.sum(), 0, MAX_POINTS)
    legs = (
        np.linspace(stops[k], stops[k + 1], int(count) + 1)[1:] for k, count in enumerate(steps)
    )
    deltas, market = np.concatenate([stops[:1], *legs]), Market(j, 0, tastes)
    ends = settle_along(market, deltas, rule, "pessimistic", n_agents, Timing(), seed_from(rng))
    return Trail(deltas, *ends)


def turning_points(path: Sequence[float]) -> list[float]:
    """The path's two ends, and the points between them at which it changes direction."""
    kept: list[float] = []
    for point in path:
        if len(kept) > 1 and _between(kept[-1], kept[-2], point):
            kept.pop()
        if point not in kept[-1:]:
            kept.append(point)
    return kept


def shortened(path: Sequence[float], most: int) -> list[float]:
    """The turning points, less the smallest forgotten detours, until `most` or no fewer remain."""
    kept = turning_points(path)
    while len(kept) > most:
        forgotten = [
            (abs(kept[k + 1] - kept[k]), k)
            for k in range(1, len(kept) - 2)
            if all(_between(turn, kept[k - 1], kept[k + 2]) for turn in kept[k : k + 2])
        ]
        if not forgotten:
            break
        _, k = min(forgotten)
        del kept[k : k + 2]
    return kept


def _between(point: float, one_end: float, other_end: float) -> bool:
    return min(one_end, other_end) <= point <= max(one_end, other_end)
