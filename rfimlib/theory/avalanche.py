"""Exact avalanches of myopic agents as δ moves slowly through its whole range.

Rank the tastes y_1 ≥ … ≥ y_N. As δ rises, agent k + 1 joins the k keener ones at
δ = −y_{k+1} − jk/N. Each new record of that threshold fires an avalanche, which runs until the
next record. A falling δ is the mirror image.

For N → ∞ each buyer brings in a Poisson number of others, with mean λ = j·f(−δ − jη), so a
size s has the Borel probability exp(−λs)·(λs)^(s−1)/s!.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats, number, numbers, one_of, shown
from rfimlib._base.limits import MAX_AGENTS
from rfimlib._base.streams import Purpose, Rng, Stream, seed_from
from rfimlib.learning.plan import crowd_size
from rfimlib.tastes import Population, TastesLike, as_tastes
from rfimlib.tastes.population import doubt, gains
from rfimlib.tastes.roots import Ints


@dataclass(frozen=True, eq=False)
class Avalanches:
    """The avalanches of one sweep, in the order in which they fire."""

    delta: Floats
    """Going up, each fires at this δ; going down, as soon as δ is below it."""
    sizes: Ints
    eta: Floats
    """The share of buyers after each."""


def avalanches(
    j: float,
    tastes: TastesLike = "triangular",
    *,
    n_agents: int | None = None,
    direction: str = "up",
    rng: Rng = None,
) -> Avalanches:
    """Every avalanche from η = 0 "up" to 1, or from 1 "down" to 0, in `simulate`'s population."""
    j, crowd = number("j", j, low=0), as_tastes(tastes)
    up = one_of("direction", direction, ("up", "down")) == "up"
    n = crowd_size(n_agents, crowd)
    stream = Stream(seed_from(rng), Purpose.TASTES)
    if not isinstance(crowd, Population):
        crowd = Population(crowd.draw(stream, range(1), n)[0])
    x, eta, barrier = crowd.queue(j, up)
    starts = _starts(x, eta[:-1], barrier, j, 1 if up else -1)
    ends = np.append(starts[1:], n)
    return Avalanches(barrier[starts] if up else 0.0 - barrier[starts], ends - starts, eta[ends])


def _starts(x: Floats, eta: Floats, barrier: Floats, j: float, sign: int) -> Ints:
    """The places in the queue of the agents whom the avalanche before leaves behind."""
    record = np.maximum.accumulate(barrier)
    starts = np.append(True, barrier[1:] - doubt(x[1:], j) > record[:-1])
    fired = np.maximum.accumulate(np.where(starts, barrier, -np.inf))
    # The few who are within rounding of a tie depend on each other, so they go one at a time.
    latest = -np.inf
    for k in np.flatnonzero(~gains(x, j, sign * fired, eta, sign)):
        if not gains(x[k], j, sign * max(latest, fired[k]), eta[k], sign):
            starts[k], latest = True, barrier[k]
    return np.flatnonzero(starts)


def borel(sizes: ArrayLike, branching: float) -> Floats:
    """The probability of each size. For `branching` λ > 1 the rest is an endless avalanche."""
    from scipy.special import gammaln, xlogy

    s, branching = numbers("sizes", sizes, 1, MAX_AGENTS), number("branching", branching, low=0)
    if (s % 1).any():
        raise ValueError(f"sizes must be whole numbers, got {shown(s[s % 1 != 0][0])}")
    probability: Floats = np.exp(xlogy(s - 1, branching * s) - branching * s - gammaln(s + 1))
    return probability
