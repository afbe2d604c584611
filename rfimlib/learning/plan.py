"""Checked arguments, turned into what the kernel reads. Single runs and sweeps share it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_AGENTS, MAX_PERIODS
from rfimlib._base.streams import NEVER, Flag, Purpose, Stream
from rfimlib.learning.kernel.loop import play
from rfimlib.learning.kernel.records import GIVEN, GROUP, POINT, STARTS, Records, Workspace
from rfimlib.learning.rules import Imitation, Kind, Learning, Mixture
from rfimlib.tastes import Population, Tastes

DEFAULT_AGENTS = 1000
UPDATING = ("synchronous", "asynchronous")


@dataclass(frozen=True, eq=False)
class Timing:
    """How time passes in a run: the arguments that `simulate` and `sweep` have in common."""

    periods: int | None = None
    max_periods: int | None = None
    schedule: ArrayLike | None = None
    updating: str = "synchronous"
    count_self: bool = True

    def __post_init__(self) -> None:
        checks.one_of("updating", self.updating, UPDATING)
        checks.flag("count_self", self.count_self)
        if self.periods is not None and self.max_periods is not None:
            raise ValueError(
                f"give periods or max_periods, not both: got {self.periods} and {self.max_periods}"
            )
        for name, value in ("periods", self.periods), ("max_periods", self.max_periods):
            if value is not None:
                periods = checks.whole(name, value, self.scheduled, MAX_PERIODS)
                object.__setattr__(self, name, periods)

    @cached_property
    def deltas(self) -> Floats:
        """The schedule, or an empty array."""
        if self.schedule is None:
            return np.empty(0)
        return checks.vector("schedule", self.schedule, MAX_PERIODS).copy()

    @property
    def scheduled(self) -> int:
        """The period from which δ is constant."""
        return max(len(self.deltas) - 1, 0)

    def last_period(self, mixture: Mixture, j: Floats, delta: Floats, crowd: Tastes) -> ArrayLike:
        for stated in self.periods, self.max_periods:
            if stated is not None:
                return stated
        if self.count_self and all(map(_is_bound_to_settle, mixture.rules)):
            return MAX_PERIODS
        slowest = np.full(np.shape(j), 0.1)
        for rule in mixture.rules:
            pace = _pace(rule, j + abs(delta), crowd)
            slowest = np.minimum(slowest, np.where(pace > 0, pace, 1))
        periods: Floats = np.ceil(self.scheduled + 100 / slowest.clip(1e-9))
        return periods.clip(max=MAX_PERIODS)


def _pace(rule: Kind, stakes: Floats, crowd: Tastes) -> Floats:
    """Roughly the share of the way that a rule goes in a period. Small payoffs slow imitators."""
    if isinstance(rule, Learning):
        return np.array(rule.learning_rate)
    low, high = crowd.quantile(np.array([0.25, 0.75]))
    return np.asarray(rule.rate * np.minimum(stakes + (high - low), 1))


def _is_bound_to_settle(rule: Kind) -> bool:
    if isinstance(rule, Imitation) or rule.intensity < math.inf:
        return False
    return rule.estimates == "surplus" or rule.nonbuyer_weight <= 1


def checked_start(start: object) -> str | Floats:
    """A named start, or each agent's attraction."""
    if isinstance(start, str):
        return checks.one_of("start", start, STARTS)
    return checks.vector("start", start, MAX_AGENTS)


def crowd_size(n_agents: object, crowd: Tastes, start: str | Floats = "random") -> int:
    """The number of agents, on which `n_agents` and any arrays must agree."""
    sizes = {}
    if n_agents is not None:
        sizes["n_agents"] = checks.whole("n_agents", n_agents, 1, MAX_AGENTS)
    if isinstance(crowd, Population):
        sizes["tastes"] = len(crowd.values)
    if not isinstance(start, str):
        sizes["start"] = len(start)
    if len(set(sizes.values())) > 1:
        stated = " but ".join(f"{name} has {size:,}" for name, size in sizes.items())
        raise ValueError(f"the number of agents must agree: {stated}")
    return next(iter(sizes.values()), DEFAULT_AGENTS)


class Systems(NamedTuple):
    """Populations, one to a row, with each group's agents side by side."""

    tastes: Floats
    draws: Floats
    keys: NDArray[np.uint64]
    order: NDArray[np.int64] | None
    """Which agent stands in each place; None when they stand as drawn."""


@dataclass(frozen=True, eq=False)
class Plan:
    """Runs of one crowd size at some points. Groups that a point lacks are empty."""

    points: Records
    groups: Records
    schedule: Floats
    crowd: Tastes
    given: Floats | None
    n_agents: int
    seed: int
    episode: int = 0
    """Another episode has the same people and other noise."""
    drawn: Systems | None = None
    """Populations to play in place of random ones."""

    def draw(self, systems: range, descending: bool = False, stop: Flag = NEVER) -> Systems:
        if self.drawn is not None:
            return self.drawn
        n = self.n_agents
        tastes = self.crowd.draw(Stream(self.seed, Purpose.TASTES, stop), systems, n)
        if self.given is None:
            draws = Stream(self.seed, Purpose.BELIEFS).uniforms(systems, n)
        else:
            draws = np.tile(self.given, (len(systems), 1))
        keys = (Stream(self.seed, Purpose.NOISE).uniforms(systems, 1)[:, 0] * 2**53).astype("u8")
        keys += np.uint64(self.episode * 2**40)
        order = None
        if self.groups.shape[1] > 1:
            order = np.argsort(Stream(self.seed, Purpose.GROUPS).uniforms(systems, n))
        elif descending:
            order = np.argsort(-tastes)
        if order is not None:
            places = order + np.arange(0, tastes.size, n)[:, None]
            tastes, draws = tastes.take(places), draws.take(places)
        return Systems(tastes, draws, keys, order)

    def is_plain(self) -> bool:
        """Whether the runs are the paper's own case, and end when they settle."""
        groups, points = self.groups, self.points
        extended = groups["imitates"] | (groups["intensity"] < math.inf)
        timed = points["asynchronous"] | ~points["stop_when_settled"]
        return groups.shape[1] == 1 and not (len(self.schedule) or extended.any() or timed.any())

    def workspace(self, payoffs: bool) -> Workspace:
        n, periods = self.n_agents, self.points["last_period"].max() + 1
        imitation, turns = self.groups["imitates"].any(), self.points["asynchronous"].any()
        return Workspace(
            attractions=np.empty(n),
            buyers=np.empty((periods, self.groups.shape[1]), np.int64),
            buys=np.empty(n, np.bool_),
            payoffs=np.zeros(n if payoffs else 0),
            welfare=np.empty(periods if payoffs else 0),
            lanes=np.empty(min(n, 64) if payoffs else 0),
            bought=np.empty(n if imitation else 0, np.bool_),
            queue=np.empty(n if turns else 0, np.uint32),
            stop=np.zeros(1, np.bool_),
        )

    def play(
        self,
        systems: Systems,
        work: Workspace,
        outcomes: Records,
        group_eta: Floats,
        most_periods: int = MAX_PERIODS + 1,
    ) -> None:
        settings = self.points, self.groups, self.schedule
        play(*settings, *systems[:3], work, outcomes, group_eta, most_periods)


def make_plan(
    j: Sequence[float] | Floats,
    delta: Sequence[float] | Floats,
    mixtures: Sequence[Mixture],
    starts: Sequence[str | Floats],
    crowd: Tastes,
    n_agents: int,
    timing: Timing,
    seed: int,
) -> Plan:
    """Every combination of j, δ, rule and start, with the last varying fastest."""
    if n_agents == 1 and not timing.count_self:
        raise ValueError("n_agents must be at least 2 when count_self is False, got 1")
    points = np.zeros((len(j), len(delta), len(mixtures), len(starts)), POINT)
    points["j"] = np.reshape(j, (-1, 1, 1, 1))
    points["delta"] = np.reshape(delta, (-1, 1, 1))
    for k, mixture in enumerate(mixtures):
        some = points[:, :, k]
        some["last_period"] = timing.last_period(mixture, some["j"], some["delta"], crowd)
    points["average_from"] = (timing.scheduled + points["last_period"] + 1) // 2
    points["start"] = [STARTS.index(s) if isinstance(s, str) else GIVEN for s in starts]
    points["stop_when_settled"] = timing.periods is None
    points["count_self"] = timing.count_self
    points["asynchronous"] = timing.updating == "asynchronous"

    width = max(len(mixture.rules) for mixture in mixtures)
    groups = np.zeros((*points.shape, width), GROUP)
    groups[...] = np.array([[_groups(m, n_agents, width)] for m in mixtures], GROUP)
    given = None if isinstance(starts[0], str) else starts[0]
    return Plan(
        points.ravel(), groups.reshape(-1, width), timing.deltas, crowd, given, n_agents, seed
    )


def _groups(mixture: Mixture, n_agents: int, width: int) -> list[tuple[float, ...]]:
    edges = mixture.edges(n_agents)
    rows: list[tuple[float, ...]] = []
    for rule, first, end in zip(mixture.rules, edges, edges[1:], strict=False):
        if isinstance(rule, Imitation):
            if n_agents == 1:
                raise ValueError("n_agents must be at least 2 when agents imitate, got 1")
            rows.append((first, end, rule.rate, 1, math.inf, False, True))
        else:
            learning = rule.learning_rate, rule.nonbuyer_weight, rule.intensity
            rows.append((first, end, *learning, rule.estimates == "fraction", False))
    return rows + [(n_agents, n_agents, 0, 1, math.inf, False, False)] * (width - len(rows))
