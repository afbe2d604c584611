"""Where demand jumps, on the way up in δ and on the way down.

A distribution jumps at δ_L and δ_U. Any finite crowd has avalanches, even where its distribution
has a smooth demand, and a block of rounded answers is no avalanche at all. So an array tips only
if, with equal tastes spread evenly over the gap to the nearest other one, the largest avalanche
each way holds at least N^(3/4) agents, and the way up needs a higher δ than the way down.
"""

import math
from typing import NamedTuple

import numpy as np

from rfimlib.tastes import Distribution, Population, Tastes
from rfimlib.theory.avalanche import avalanches
from rfimlib.theory.boundaries import phase_boundaries
from rfimlib.theory.equilibrium import extreme_equilibrium

_HAIR = 1e-12
"""A relative step in δ that clears rounding. A share at a fold moves by about its square root."""


class Jump(NamedTuple):
    """The δ of a jump, and the share of buyers on each side. All NaN if there is none."""

    delta: float = math.nan
    before: float = math.nan
    after: float = math.nan

    @property
    def size(self) -> float:
        return abs(self.after - self.before)


def jumps(j: float, crowd: Tastes) -> tuple[Jump, Jump]:
    """The jump up and the jump down."""
    if not isinstance(crowd, Population):
        return _at_folds(j, crowd)
    n, smooth = len(crowd.values), _unrounded(crowd)
    for each in [smooth] if smooth is crowd else [smooth, crowd]:
        up, down = _largest(j, each, "up"), _largest(j, each, "down")
        enough = max(n**0.75, 2) if each is smooth else 2
        if not (round(n * min(up.size, down.size)) >= enough and up.delta > down.delta):
            return Jump(), Jump()
    return up, down


def _at_folds(j: float, crowd: Distribution) -> tuple[Jump, Jump]:
    def across(delta: float, sign: int) -> Jump:
        if math.isnan(delta):
            return Jump()
        sides = delta + sign * _HAIR * (abs(delta) + j) * np.array([-1, 1])
        return Jump(delta, *extreme_equilibrium(crowd, j, sides, highest=sign < 0).tolist())

    lines = phase_boundaries(j, crowd)
    return across(lines.delta_l, 1), across(lines.delta_u, -1)


def _largest(j: float, crowd: Population, direction: str) -> Jump:
    found = avalanches(j, crowd, direction=direction, rng=0)
    k = int(found.sizes.argmax())
    before = found.eta[k - 1] if k else direction == "down"
    return Jump(float(found.delta[k]), float(before), float(found.eta[k]))


def _unrounded(crowd: Population) -> Population:
    tastes, first, counts = np.unique(crowd.ascending, return_index=True, return_counts=True)
    if len(tastes) in (1, len(crowd.values)):
        return crowd
    gaps = np.r_[np.inf, np.diff(tastes), np.inf]
    place = (np.arange(counts.sum()) - first.repeat(counts) + 0.5) / counts.repeat(counts) - 0.5
    return Population(crowd.ascending + np.minimum(gaps[:-1], gaps[1:]).repeat(counts) * place)
