"""The paper's ensemble: 100 systems of 1,000 agents, from each start at each δ."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from rfimlib._base.checks import Flags, Floats
from rfimlib.learning.kernel.records import STARTS
from rfimlib.learning.rules import Learning
from rfimlib.learning.sweeping import sweep
from rfimlib.paper.settings import DELTAS
from rfimlib.tastes import as_tastes

if TYPE_CHECKING:
    import xarray

_CHASM = 0.15
"""Wider than the gaps that sampling leaves within one group of systems."""
NEAR_NASH = 0.1
"""Wide enough for the scatter of single systems of 1,000 agents about a Nash line."""


@lru_cache(maxsize=20)
def ensemble(j: float, rule: Learning, seed: int) -> "xarray.Dataset":
    """Indexed by δ, start and system. The figures and the claims share it, so never change it."""
    return sweep(j, DELTAS, rule=rule, start=STARTS, rng=seed, progress=False)


def is_split(eta: Floats) -> Flags:
    """Whether the systems, along the last axis, end in groups far apart."""
    return np.asarray(np.diff(np.sort(eta)).max(axis=-1) > _CHASM)


def groups(eta: Floats) -> list[Floats]:
    """The systems in ascending order, cut wherever they lie far apart."""
    ordered = np.sort(eta)
    return np.split(ordered, np.flatnonzero(np.diff(ordered) > _CHASM) + 1)


def nash_share(grid: "xarray.Dataset") -> Floats:
    """For each start, the share of an ensemble's runs that end near a stable equilibrium."""
    tastes, j = as_tastes("triangular"), float(grid.j)
    stable = np.array([tastes.extreme_root(j, DELTAS, high) for high in (False, True)])
    distance = abs(grid.eta.values - stable[:, :, None, None]).min(axis=0)
    return np.asarray(np.mean(distance <= NEAR_NASH, axis=(0, 2)))
