"""Populations over time: seeded simulations, and their limit for infinitely many agents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_PERIODS
from rfimlib._base.streams import Rng
from rfimlib.imitation.arithmetic import Number, read_pair
from rfimlib.imitation.bandits import Bandit, TwoPopulationGame
from rfimlib.imitation.criteria import read_state
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.moves import Rule
from rfimlib.imitation.revision import Amounts, Step, expected, iterate, sampled
from rfimlib.imitation.states import MAX_RECORD, Action, Actions, State, StateLike, within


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
    seed, revision = sampled(rule, mistakes, rng)
    _check_length(periods, [game.actions])
    step = revision.in_bandit(game) if isinstance(game, Bandit) else revision.in_game(game)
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
    # Only the shares matter, so the start need not have as many players as the game.
    state = read_state(game, start, "start", any_size=True)
    revision = expected(rule, mistakes)
    _check_length(periods, [game.actions])
    step = revision.in_bandit(game) if isinstance(game, Bandit) else revision.in_limit(game)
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
    seed, revision = sampled(rule, mistakes, rng)
    return _runs(revision.between(game), game.actions, states, periods, seed)


def replicator_two_populations(
    game: TwoPopulationGame,
    rule: Rule,
    start: tuple[StateLike, StateLike],
    periods: int = 100,
    mistakes: Number = 0,
) -> tuple[Path, ...]:
    """The paths that `simulate_two_populations` approaches as both populations grow."""
    states = _read_both(game, start, periods)
    return _paths(expected(rule, mistakes).between(game), game.actions, states, periods)


def _check_length(periods: int, sides: Sequence[Actions]) -> None:
    length = checks.whole("periods", periods, 0, MAX_PERIODS)
    within("periods times actions", length * sum(map(len, sides)), MAX_RECORD)


def _read_both(game: TwoPopulationGame, start: object, periods: int) -> list[State]:
    sides = checks.instance("game", game, TwoPopulationGame).actions
    _check_length(periods, sides)
    both = read_pair("start", start, "(rows' state, columns' state)")
    return [actions.state("start", state) for actions, state in zip(sides, both, strict=True)]


def _counts(sides: Sequence[Actions], states: Sequence[State]) -> list[Amounts]:
    return [
        np.array([counts.get(action, 0) for action in range(len(actions))], np.int64)
        for actions, counts in zip(sides, map(dict, states), strict=True)
    ]


def _runs(
    step: Step, sides: Sequence[Actions], states: Sequence[State], periods: int, seed: int
) -> tuple[Run, ...]:
    records = iterate(step, _counts(sides, states), periods)
    return tuple(
        Run(actions, counts / counts[0].sum(), averages, counts, seed)
        for actions, (counts, averages) in zip(sides, records, strict=True)
    )


def _paths(
    step: Step, sides: Sequence[Actions], states: Sequence[State], periods: int
) -> tuple[Path, ...]:
    records = iterate(step, [counts / counts.sum() for counts in _counts(sides, states)], periods)
    return tuple(Path(actions, *record) for actions, record in zip(sides, records, strict=True))
