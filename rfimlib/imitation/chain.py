"""The Markov chain on states when everybody follows a rule each period.

With probability `mistakes` a player instead picks uniformly among all actions.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from math import log

import numpy as np

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.imitation.arithmetic import Number, as_written, real
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_CHAIN_STATES, within
from rfimlib.imitation.moves import moves_at, read_rule
from rfimlib.imitation.reduction import long_run
from rfimlib.imitation.rules import Rule
from rfimlib.imitation.states import Profile, State, StateLike
from rfimlib.imitation.transitions import Transition, affordable, stays


@dataclass(frozen=True, eq=False)
class Chain:
    """Transition probabilities between `states`, and where they lead."""

    game: SymmetricGame
    states: tuple[Profile, ...] = field(repr=False)
    matrix: Floats = field(repr=False)
    recurrent_classes: tuple[tuple[Profile, ...], ...] = field(repr=False)
    stationary: Floats = field(repr=False)
    """A distribution over the states for each recurrent class."""
    absorption: Floats = field(repr=False)
    """The probability that each state (rows) leads to each recurrent class."""

    @property
    def absorbing_states(self) -> list[Profile]:
        return [members[0] for members in self.recurrent_classes if len(members) == 1]

    def long_run(self, start: StateLike | None = None) -> dict[Profile, float]:
        """The expected share of time at each state. Several recurrent classes need a `start`."""
        if start is None and len(self.stationary) > 1:
            raise ValueError(
                f"start must be a state, since the chain has {len(self.stationary)} recurrent "
                "classes and the long run depends on it, got None"
            )
        row = 0
        if start is not None:
            row = self.states.index(self.game.actions.profile(self.game.read(start, "start")))
        weights = self.absorption[row] @ self.stationary
        return dict(zip(self.states, (weights / weights.sum()).tolist(), strict=True))


def next_states(
    game: SymmetricGame, rule: Rule, state: StateLike, mistakes: Number = 0
) -> dict[Profile, Number]:
    """One row of the chain: in Fractions, unless the rule or `mistakes` gives floats."""
    chance = _read(game, rule, mistakes)
    [transition] = affordable([_transition(game, rule, game.read(state), chance)])
    weights = transition.weights()
    cases = sum(weights.values())
    exact = transition.exact and isinstance(chance, Fraction)
    return {
        game.actions.profile(following): Fraction(weight, cases) if exact else weight / cases
        for following, weight in weights.items()
    }


def absorbing_states(game: SymmetricGame, rule: Rule) -> list[Profile]:
    """The states that are never left without mistakes. This needs no transition matrix."""
    _read(game, rule, 0)
    return [
        game.actions.profile(state)
        for state in game.states()
        if stays(state, moves_at(game, rule, state, game.bounds))
    ]


def markov_chain(game: SymmetricGame, rule: Rule, mistakes: Number = 0) -> Chain:
    """The whole chain. Each transition is computed exactly, then rounded."""
    chance = _read(game, rule, mistakes)
    within("the number of states in a chain", game.n_states, MAX_CHAIN_STATES)
    index = {state: place for place, state in enumerate(game.states())}
    transitions = affordable(_transition(game, rule, state, chance) for state in index)
    matrix, logs = np.zeros((len(index),) * 2), np.full((len(index),) * 2, -np.inf)
    for row, transition in enumerate(transitions):
        weights = transition.weights()
        cases, columns = sum(weights.values()), [index[state] for state in weights]
        matrix[row, columns] = [weight / cases for weight in weights.values()]
        logs[row, columns] = np.array([log(weight) for weight in weights.values()]) - log(cases)
    classes, stationary, absorption = long_run(logs)
    states = tuple(map(game.actions.profile, index))
    recurrent = tuple(tuple(states[place] for place in members) for members in classes)
    for array in (matrix, stationary, absorption):
        array.flags.writeable = False
    return Chain(game, states, matrix, recurrent, stationary, absorption)


def _read(game: SymmetricGame, rule: Rule, mistakes: object) -> Number:
    checks.instance("game", game, SymmetricGame)
    read_rule(rule)
    return real("mistakes", mistakes, 0, 1)


def _transition(game: SymmetricGame, rule: Rule, state: State, mistakes: Number) -> Transition:
    moves = moves_at(game, rule, state, game.bounds)
    return Transition(state, moves, as_written(mistakes), len(game.actions))
