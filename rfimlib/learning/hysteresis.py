"""Hysteresis: δ moves slowly, and the agents keep their beliefs."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_PERIODS
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning.plan import Timing, checked_start, crowd_size, make_plan
from rfimlib.learning.rules import RULES, Rule, as_mixture
from rfimlib.learning.run import Run
from rfimlib.learning.simulation import play_one
from rfimlib.market import Market
from rfimlib.tastes import TastesLike


@dataclass(frozen=True, eq=False)
class Loop:
    """η at each δ on the way up and on the way down; a time average where it did not settle."""

    delta: Floats
    """Ascending. The other arrays are in the same order."""
    up: Floats
    down: Floats
    settled_up: NDArray[np.bool_]
    settled_down: NDArray[np.bool_]
    seed: int


def hysteresis(
    j: float,
    delta: ArrayLike,
    rule: Rule = RULES["myopic"],
    start: str | ArrayLike = "random",
    *,
    tastes: TastesLike = "triangular",
    n_agents: int | None = None,
    updating: str = "synchronous",
    count_self: bool = True,
    rng: Rng = None,
) -> Loop:
    """Raise δ through the values given and lower it again, waiting at each until all is still.

    For a price that does not wait, pass a `schedule` to `simulate`.
    """
    deltas = np.sort(checks.vector("delta", delta, MAX_PERIODS))
    market, beliefs, seed = Market(j, deltas[0], tastes), checked_start(start), seed_from(rng)
    eta: list[float] = []
    settled: list[bool] = []
    mixtures, n = [as_mixture(rule)], crowd_size(n_agents, market.crowd, beliefs)
    for episode, step in enumerate([*deltas, *deltas[::-1]]):
        timing = Timing(schedule=[step], updating=updating, count_self=count_self)
        at = [market.j], [market.delta]
        plan = make_plan(*at, mixtures, [beliefs], market.crowd, n, timing, seed)
        run = play_one(replace(plan, episode=episode), market, rule)
        if not eta:
            market = replace(market, tastes=run.tastes)
        market, beliefs = replace(market, delta=step), _after_a_long_wait(run)
        eta.append(run.final_eta)
        settled.append(run.settled)
    (up, down), (settled_up, settled_down) = np.reshape(eta, (2, -1)), np.reshape(settled, (2, -1))
    return Loop(deltas, up, down[::-1], settled_up, settled_down[::-1], seed)


def _after_a_long_wait(run: Run) -> Floats:
    limits = run.limit_attractions
    # A limit of 0 is approached from the side of the agent's choice, and NaN means none.
    return np.where(np.abs(limits) > 0, limits, run.attractions)
