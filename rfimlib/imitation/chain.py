"""The Markov chain on states when everybody follows a rule each period."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import log
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.imitation.arithmetic import Number, as_written, real
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_CHAIN_STATES, within
from rfimlib.imitation.moves import Rule, Transition, moves_at, read_rule, stays, within_budget
from rfimlib.imitation.states import Profile, State, StateLike

if TYPE_CHECKING:
    import pandas as pd


LongRun: TypeAlias = tuple[list[list[int]], Floats, Floats]
"""The recurrent classes, their stationary distributions, and each state's chance of each."""


@dataclass(frozen=True, eq=False)
class Chain:
    """The Markov chain on a game's states, from `markov_chain`. Its arrays are read-only.

    Attributes
    ----------
    game : SymmetricGame
        The game played.
    states : tuple of tuple
        Every state, in the order of the arrays.
    matrix : ndarray
        The probability of going from each state (rows) to each state (columns).
    recurrent_classes : tuple of tuple
        The states of each recurrent class.
    stationary : ndarray
        The stationary distribution of each recurrent class (rows) over the states (columns).
    absorption : ndarray
        The probability that each state (rows) leads to each recurrent class (columns).

    Examples
    --------
    >>> chain = im.markov_chain(im.market(2, j=4, delta=-1), im.imitate_the_best)
    >>> chain.long_run(["out", "buy"])
    {('out', 'out'): 0.0, ('out', 'buy'): 0.0, ('buy', 'buy'): 1.0}
    >>> chain.to_dataframe()
            state  average_payoff  recurrent_class  stationary
    0  (out, out)             0.0                0         1.0
    1  (out, buy)             0.5             <NA>         0.0
    2  (buy, buy)             3.0                1         1.0
    """

    game: SymmetricGame
    states: tuple[Profile, ...] = field(repr=False)
    matrix: Floats = field(repr=False)
    recurrent_classes: tuple[tuple[Profile, ...], ...] = field(repr=False)
    stationary: Floats = field(repr=False)
    absorption: Floats = field(repr=False)

    @property
    def absorbing_states(self) -> list[Profile]:
        """The states that are never left."""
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

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each state: `state`, `average_payoff`, `recurrent_class` and `stationary`.

        `recurrent_class` is an index into `recurrent_classes`, missing for a transient state.
        `stationary` is the state's weight within its class.
        """
        import pandas as pd

        index = {state: k for k, members in enumerate(self.recurrent_classes) for state in members}
        columns = {
            "state": self.states,
            "average_payoff": [float(self.game.average_at(state)) for state in self.game.states()],
            "recurrent_class": pd.array([index.get(state) for state in self.states], "Int64"),
            "stationary": self.stationary.sum(axis=0),
        }
        return pd.DataFrame(columns)


def next_states(
    game: SymmetricGame, rule: Rule, state: StateLike, mistakes: Number = 0
) -> dict[Profile, Number]:
    """Compute the distribution of the next state when everybody follows the rule.

    Parameters
    ----------
    game : SymmetricGame
        The game played.
    rule : Rule
        A function `rule(own, others, bounds)`.
    state : sequence or mapping
        One action for each player, in any order, or a mapping or Series of counts.
    mistakes : number
        The probability that a player picks uniformly among all actions instead.

    Returns
    -------
    dict
        `{state: probability}`, in Fractions unless the rule or `mistakes` gives floats.

    Examples
    --------
    >>> game = im.market(2, j=4, delta=-2)
    >>> im.next_states(game, im.imitate_the_best, ["out", "buy"])["buy", "buy"]
    Fraction(1, 4)
    """
    chance = _read(game, rule, mistakes)
    [transition] = within_budget([_transition(game, rule, game.read(state), chance)])
    weights = transition.weights()
    cases = sum(weights.values())
    exact = transition.exact and isinstance(chance, Fraction)
    return {
        game.actions.profile(following): Fraction(weight, cases) if exact else weight / cases
        for following, weight in weights.items()
    }


def absorbing_states(game: SymmetricGame, rule: Rule) -> list[Profile]:
    """List the states that are never left without mistakes, without building the chain.

    Parameters
    ----------
    game : SymmetricGame
        The game played.
    rule : Rule
        A function `rule(own, others, bounds)`.

    Returns
    -------
    list of tuple
        The states. Players may still trade places at them.

    Examples
    --------
    >>> im.absorbing_states(im.market(3, j=4, delta=-2), im.imitate_the_best)
    [('out', 'out', 'out'), ('buy', 'buy', 'buy')]
    """
    _read(game, rule, 0)
    return [
        game.actions.profile(state)
        for state in game.states()
        if stays(state, moves_at(game, rule, state, game.bounds))
    ]


def markov_chain(game: SymmetricGame, rule: Rule, mistakes: Number = 0) -> Chain:
    """Build and solve the Markov chain in which everybody follows the rule each period.

    Each transition is computed exactly, then rounded. Stationary weights keep their relative
    accuracy however rare mistakes are.

    Parameters
    ----------
    game : SymmetricGame
        A game with at most 2,000 states.
    rule : Rule
        A function `rule(own, others, bounds)`.
    mistakes : number
        The probability that a player picks uniformly among all actions instead.

    Returns
    -------
    Chain
        The transition matrix, the recurrent classes and the long run.

    Examples
    --------
    >>> game = im.cournot(3, quantities=range(7), cost=3, price=lambda total: 15 - total)
    >>> chain = im.markov_chain(game, im.imitate_the_best, mistakes=0.01)
    >>> round(chain.long_run()[4, 4, 4], 6)
    0.955778
    """
    chance = _read(game, rule, mistakes)
    within("the number of states in a chain", game.n_states, MAX_CHAIN_STATES)
    index = {state: place for place, state in enumerate(game.states())}
    transitions = within_budget(_transition(game, rule, state, chance) for state in index)
    matrix, logs = np.zeros((len(index),) * 2), np.full((len(index),) * 2, -np.inf)
    for row, transition in enumerate(transitions):
        weights = transition.weights()
        cases, columns = sum(weights.values()), [index[state] for state in weights]
        matrix[row, columns] = [weight / cases for weight in weights.values()]
        logs[row, columns] = np.array([log(weight) for weight in weights.values()]) - log(cases)
    classes, stationary, absorption = gth_solve(logs)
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


class Scale(NamedTuple):
    """Arithmetic on probabilities, as they are or as logarithms."""

    zero: float
    one: float
    add: np.ufunc
    times: np.ufunc
    over: np.ufunc
    plain: Callable[[Floats], Floats]


LINEAR = Scale(0, 1, np.add, np.multiply, np.divide, np.positive)
LOGARITHMIC = Scale(-np.inf, 0, np.logaddexp, np.add, np.subtract, np.exp)


def gth_solve(logs: Floats) -> LongRun:
    """Solve a chain, given as logarithms, by Grassmann–Taksar–Heyman state reduction.

    Removing state k leaves P′_ij = P_ij + P_ik·P_kj/s_k, where s_k = Σ_(j≠k) P_kj, and its
    stationary weight is w_k = Σ_i w_i·P_ik/s_k. Nothing is subtracted, so rare transitions keep
    their relative accuracy. A state with s_k = 0 stays: it is the last of a recurrent class.
    """
    try:
        with np.errstate(under="raise", over="raise"):
            return _reduce(np.exp(logs), LINEAR)
    except FloatingPointError:
        # Slower, but no probability is too small.
        with np.errstate(under="ignore"):
            return _reduce(logs.copy(), LOGARITHMIC)


def _block(rows: Any, columns: Any) -> Any:
    """An index for a submatrix: slices if it has no gaps, as they are much quicker."""
    if all(len(index) and index[-1] - index[0] < len(index) for index in (rows, columns)):
        return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    return np.ix_(rows, columns)


def _reduce(matrix: Floats, scale: Scale) -> LongRun:
    zero, one, add, times, over, plain = scale
    size = len(matrix)
    remaining = np.ones(size, bool)
    removed = []
    for state in range(size):
        remaining[state] = False
        exits = np.flatnonzero(remaining & (matrix[state] > zero))
        if not exits.size:
            remaining[state] = True
            continue
        entries = np.flatnonzero(remaining & (matrix[:, state] > zero))
        outflow = add.reduce(matrix[state, exits])
        onward, inward = over(matrix[state, exits], outflow), matrix[entries, state]
        block, detours = _block(entries, exits), times.outer(inward, onward)
        matrix[block] = add(matrix[block], detours, out=detours)
        removed.append((state, entries, over(inward, outflow), exits, onward))

    last = np.flatnonzero(remaining)
    weights = np.where(remaining, float(one), zero)
    endings = np.zeros((size, last.size))
    endings[last, np.arange(last.size)] = 1
    for state, entries, inward, exits, onward in reversed(removed):
        weights[state] = add.reduce(times(weights[entries], inward))
        endings[state] = plain(onward) @ endings[exits]

    classes = [np.flatnonzero((weights > zero) & (ending > 0.5)) for ending in endings.T]
    stationary = np.zeros((last.size, size))
    for row, members in zip(stationary, classes, strict=True):
        row[members] = plain(over(weights[members], weights[members].max()))
        row /= row.sum()
    return [members.tolist() for members in classes], stationary, endings
