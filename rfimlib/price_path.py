"""A crowd that is led slowly along any path of δ, settling at every step.

With Δ ≤ 1, a rising δ only ever adds buyers and a falling one only removes them. Two things follow:

- Within one leg of a path the steps do not matter, so each δ is a run from where the leg began.
- A detour that stays within the rest of a leg leaves no trace (return-point memory).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_POINTS
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning.rules import RULES, Learning
from rfimlib.learning.simulation import simulate
from rfimlib.learning.sweeping import sweep
from rfimlib.market import Market
from rfimlib.tastes import TastesLike

MAX_TURNS = 10_000


@dataclass(frozen=True, eq=False)
class Trail:
    """Where the crowd settled at every step of a path."""

    delta: Floats
    eta: Floats


def follow_path(
    j: float,
    path: ArrayLike,
    rule: Learning = RULES["myopic"],
    *,
    step: float = 0.02,
    tastes: TastesLike = "triangular",
    n_agents: int | None = None,
    rng: Rng = None,
) -> Trail:
    """Start pessimistic at the first δ, and visit the others in steps of at most `step`."""
    stops, step = checks.vector("path", path, MAX_TURNS), checks.number("step", step, 0, 1e9, True)
    if checks.instance("rule", rule, Learning).nonbuyer_weight > 1 or rule.intensity < math.inf:
        raise ValueError(f"rule must have nonbuyer_weight at most 1 and no noise, got {rule}")
    steps = np.ceil(np.abs(np.diff(stops)) / step * (1 - 1e-9))
    checks.number("the path's length divided by step", steps.sum(), 0, MAX_POINTS)
    seed = seed_from(rng)
    run = simulate(Market(j, stops[0], tastes), rule, "pessimistic", n_agents=n_agents, rng=seed)
    market = replace(run.market, tastes=run.tastes)
    deltas, etas = [stops[:1]], [run.eta[-1:]]
    for (begin, end), count in zip(pairwise(stops), steps, strict=True):
        if count:
            leg, beliefs = np.linspace(begin, end, int(count) + 1)[1:], run.attractions
            ends = sweep(
                j, leg, tastes=market.tastes, rule=rule, start=beliefs, n_systems=1, progress=False
            )
            deltas.append(leg)
            etas.append(ends.eta.values[:, 0])
            run = simulate(replace(market, delta=end), rule, beliefs, rng=seed)
    return Trail(np.concatenate(deltas), np.concatenate(etas))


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
