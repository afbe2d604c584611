"""Tastes given as an array: exactly those agents.

Rank them from the keenest, y_1 ≥ … ≥ y_N. By eq. 5, k buyers are an equilibrium when agent k has
surplus ≥ 0 and agent k + 1 has not, which is for

    −y_k − jk/N  ≤  δ  <  −y_{k+1} − jk/N.
"""

from functools import cached_property
from typing import cast
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats, numbers, vector
from rfimlib._base.limits import MAX_AGENTS, TIE
from rfimlib._base.streams import Stream
from rfimlib.tastes.roots import Flags

_OWNERS: "WeakValueDictionary[int, Population]" = WeakValueDictionary()


def gains(x: Floats, j: float, delta: float | Floats, eta: Floats, sign: int = 1) -> Flags:
    """Whether the surplus is ≥ 0, or ≤ 0 with sign −1. A tie is both."""
    return np.greater_equal(sign * (x + (delta + j * eta)), -TIE * (np.abs(delta) + abs(x) + j))


def doubt(x: Floats, j: float) -> Floats:
    """Further than this from an agent's threshold in δ, ties and rounding do not matter."""
    return 4 * TIE * (np.abs(x) + j)


class Population:
    """A finite crowd."""

    label = "array"

    def __init__(self, values: object) -> None:
        self.values = vector("tastes", values, MAX_AGENTS)
        _OWNERS[id(self.values)] = self

    @staticmethod
    def of(values: object) -> "Population":
        """The population that owns this very array, already sorted, or else a new one."""
        return _OWNERS.get(id(values)) or Population(values)

    def __reduce__(self) -> tuple[object, ...]:
        return Population, (self.values,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Population) and np.array_equal(self.values, other.values)

    def __hash__(self) -> int:
        return hash((len(self.values), self.values[0], self.values[-1]))

    def __repr__(self) -> str:
        return f"<tastes: {len(self.values):,} agents>"

    @cached_property
    def ascending(self) -> Floats:
        ordered = np.sort(self.values)
        ordered.flags.writeable = False
        return ordered

    @property
    def ranked(self) -> Floats:
        """The tastes from the keenest down."""
        return self.ascending[::-1]

    @property
    def shares(self) -> Floats:
        """k/N for k = 0 … N."""
        return np.arange(len(self.values) + 1) / len(self.values)

    @cached_property
    def support(self) -> tuple[float, float]:
        """The lowest and highest taste."""
        return float(self.values.min()), float(self.values.max())

    def share_at_least(self, z: ArrayLike) -> Floats:
        """The share of agents with x ≥ z."""
        below = np.searchsorted(self.ascending, numbers("z", z, -np.inf, np.inf))
        return (len(self.values) - below) / len(self.values)

    def quantile(self, p: ArrayLike) -> Floats:
        """The lowest taste at or below which lies a share p of the agents."""
        rank = np.ceil(numbers("p", p, 0, 1) * len(self.values) * (1 - TIE)).astype(int)
        return cast(Floats, self.ascending[np.maximum(rank - 1, 0)])

    def draw(self, stream: Stream, systems: range, n_agents: int) -> Floats:
        """A new array with the tastes, in the order given, for each system."""
        return np.tile(self.values, len(systems)).reshape(len(systems), n_agents)

    def thresholds(self, j: float) -> tuple[Floats, Floats]:
        """By rank, the δ at which each agent joins the keener ones, and below which it leaves."""
        pull = j * self.shares
        return 0.0 - self.ranked - pull[:-1], 0.0 - self.ranked - pull[1:]

    def queue(self, j: float, up: bool) -> tuple[Floats, Floats, Floats]:
        """In the order of switching as δ rises, or falls: the tastes, η before each switch and
        after the last, and the δ, or −δ, at which each agent follows those ahead."""
        joins, leaves = self.thresholds(j)
        if up:
            return self.ranked, self.shares, joins
        return self.ascending, self.shares[::-1], -leaves[::-1]
