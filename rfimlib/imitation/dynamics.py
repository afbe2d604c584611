"""Populations over time: seeded simulations, and their limit for infinitely many agents.

For the proportional rules the limit is the discrete replicator equation (section 2)

    p′_a = p_a + r·p_a·(π_a − π̄),

with r = θ for proportional imitation, r = 1/(ω − α) for proportional observation, and
r = (1 − (1 − q̄)ᵏ)/(π̄ − α) for k observations in turn, where q̄ = (π̄ − α)/(ω − α). As k grows
that tends to Maynard Smith's r = 1/(π̄ − α).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_PERIODS
from rfimlib._base.streams import Purpose, Rng, Stream, seed_from
from rfimlib.imitation.arithmetic import Number, real, two
from rfimlib.imitation.bandits import Bandit
from rfimlib.imitation.criteria import read_state
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_RECORD, within
from rfimlib.imitation.motion import Amounts, Motion, Scatter, Step
from rfimlib.imitation.moves import read_rule
from rfimlib.imitation.rules import Rule
from rfimlib.imitation.states import Action, Actions, State, StateLike
from rfimlib.imitation.two_populations import TwoPopulationGame


@dataclass(frozen=True, eq=False)
class Path:
    """One population in periods 0, 1, ...: a column of `shares` for each action."""

    actions: Actions
    shares: Floats = field(repr=False)
    average_payoff: Floats = field(repr=False)
    """Expected, given the period's actions, where payoffs are random."""

    def share(self, action: Action) -> Floats:
        return self.shares[:, self.actions.position("action", action)]


@dataclass(frozen=True, eq=False)
class Run(Path):
    """A simulated path. Passing `seed` as `rng` repeats it."""

    counts: NDArray[np.int64] = field(repr=False)
    seed: int


def simulate(
    game: SymmetricGame | Bandit,
    rule: Rule,
    start: StateLike,
    periods: int = 100,
    mistakes: Number = 0,
    rng: Rng = None,
) -> Run:
    """Everybody follows the rule each period, or with probability `mistakes` picks any action."""
    state = read_state(game, start, "start")
    seed, motion = _drawn(rule, mistakes, rng)
    _check_length(periods, [game.actions])
    step = motion.in_bandit(game) if isinstance(game, Bandit) else motion.in_game(game)
    return _runs(step, [game.actions], [state], periods, seed)[0]


def replicator(
    game: SymmetricGame | Bandit,
    rule: Rule,
    start: StateLike,
    periods: int = 100,
    mistakes: Number = 0,
) -> Path:
    """The path of an infinite population that starts with the shares in `start`.

    In a game of up to 100 players it is matched at random into groups of that size each period.
    In a larger one everybody plays against the shares, at the nearest whole numbers of players.
    """
    state = _read_shares(game, start)
    motion = _motion(rule, mistakes, _mean)
    _check_length(periods, [game.actions])
    step = motion.in_bandit(game) if isinstance(game, Bandit) else motion.in_limit(game)
    return _paths(step, [game.actions], [state], periods)[0]


def simulate_two_populations(
    game: TwoPopulationGame,
    rule: Rule,
    start: tuple[StateLike, StateLike],
    periods: int = 100,
    mistakes: Number = 0,
    rng: Rng = None,
) -> tuple[Run, ...]:
    """The rows' run and the columns' run, when both learn at once."""
    states = _read_both(game, start, periods)
    seed, motion = _drawn(rule, mistakes, rng)
    return _runs(motion.between(game), game.actions, states, periods, seed)


def replicator_two_populations(
    game: TwoPopulationGame,
    rule: Rule,
    start: tuple[StateLike, StateLike],
    periods: int = 100,
    mistakes: Number = 0,
) -> tuple[Path, ...]:
    """The paths that `simulate_two_populations` approaches as both populations grow."""
    states = _read_both(game, start, periods)
    return _paths(_motion(rule, mistakes, _mean).between(game), game.actions, states, periods)


def _read_shares(game: SymmetricGame | Bandit, start: StateLike) -> State:
    """A population that is matched at random need not be the size of one group."""
    if isinstance(game, SymmetricGame):
        return game.actions.state("start", start)
    return read_state(game, start, "start")


def _check_length(periods: int, sides: Sequence[Actions]) -> None:
    length = checks.whole("periods", periods, 0, MAX_PERIODS)
    within("periods times actions", length * sum(map(len, sides)), MAX_RECORD)


def _read_both(game: TwoPopulationGame, start: object, periods: int) -> list[State]:
    sides = checks.instance("game", game, TwoPopulationGame).actions
    _check_length(periods, sides)
    both = two("start", start, "(rows' state, columns' state)")
    return [actions.state("start", state) for actions, state in zip(sides, both, strict=True)]


def _motion(rule: Rule, mistakes: object, scatter: Scatter) -> Motion:
    return Motion(read_rule(rule), float(real("mistakes", mistakes, 0, 1)), scatter)


def _mean(shares: Amounts, chances: Floats) -> Amounts:
    following: Amounts = shares @ chances
    return following / float(following.sum())


def _drawn(rule: Rule, mistakes: object, rng: Rng) -> tuple[int, Motion]:
    seed = seed_from(rng)
    bits = Stream(seed, Purpose.NOISE).generator(0).bit_generator
    return seed, _motion(rule, mistakes, partial(_multinomials, np.random.RandomState(bits)))


def _multinomials(random: np.random.RandomState, counts: Amounts, chances: Floats) -> Amounts:
    """The sum of a multinomial draw for each row.

    Both of NumPy's multinomials changed in its release 2.5, but RandomState's binomial is frozen.
    """
    totals, binomial = [0] * chances.shape[1], random.binomial
    for left, row in zip(counts.tolist(), chances[:, :-1].tolist(), strict=True):
        rest = 1.0
        for column, chance in enumerate(row):
            if left and chance:
                drawn = binomial(left, chance / rest if chance < rest else 1.0)
                totals[column] += drawn
                left, rest = left - drawn, rest - chance
        totals[-1] += left
    return np.array(totals)


def _counts(sides: Sequence[Actions], states: Sequence[State]) -> list[Amounts]:
    return [
        np.array([counts.get(action, 0) for action in range(len(actions))], np.int64)
        for actions, counts in zip(sides, map(dict, states), strict=True)
    ]


def _history(step: Step, populations: list[Amounts], periods: int) -> list[tuple[Amounts, Floats]]:
    length = int(periods) + 1
    records = [(np.empty((length, len(p)), p.dtype), np.empty(length)) for p in populations]
    for period in range(length):
        for side, (average, following) in enumerate(step(populations)):
            amounts, averages = records[side]
            amounts[period], averages[period] = populations[side], average
            populations[side] = following
    return records


def _runs(
    step: Step, sides: Sequence[Actions], states: Sequence[State], periods: int, seed: int
) -> tuple[Run, ...]:
    records = _history(step, _counts(sides, states), periods)
    return tuple(
        Run(actions, counts / counts[0].sum(), averages, counts, seed)
        for actions, (counts, averages) in zip(sides, records, strict=True)
    )


def _paths(
    step: Step, sides: Sequence[Actions], states: Sequence[State], periods: int
) -> tuple[Path, ...]:
    records = _history(step, [counts / counts.sum() for counts in _counts(sides, states)], periods)
    return tuple(Path(actions, *record) for actions, record in zip(sides, records, strict=True))
