"""Symmetric n-player games (section 3.1): payoffs π(own action, the others' actions) in [α, ω]."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import Bounds, Number, hull, read_bounds, real, weighted_sum
from rfimlib.imitation.limits import MAX_CACHED, MAX_PLAYERS, MAX_STATES
from rfimlib.imitation.states import (
    Action,
    Actions,
    Profile,
    State,
    StateLike,
    all_states,
    count_states,
    enumerable,
    moved,
)

Payoffs: TypeAlias = dict[int, Number]
"""The payoff of each action in use, by its index."""

CHECKED_AT_ONCE = 1_000
"""In a game with more states, a payoff is checked against the bounds when it is first needed."""


@dataclass(frozen=True)
class Formula:
    """Payoffs computed from counts, with their extremes known without visiting every state."""

    at: Callable[[State], Payoffs]
    extremes: Callable[[], Iterable[Number]]


class SymmetricGame:
    """A game in which payoffs do not depend on the players' names (Ania 2000, section 3.1).

    A state is one action for each player, in any order, or a mapping or Series of counts.
    Integers, Fractions and Decimals give exact results, as Fractions.

    Parameters
    ----------
    n_players : int
        At least 2.
    actions : sequence
        Distinct hashable values. A string stands for its characters.
    payoff : function or mapping
        `payoff(own, others)`, where `others` is a tuple of actions; or a table from each state
        to one payoff for everybody, or to `{action: payoff}`.
    bounds : pair of numbers, optional
        (α, ω); by default the lowest and highest payoff. A game with too many states to list
        needs them. They are checked at once for a table, or a function with up to 1,000
        states, and otherwise as each payoff is needed.
    name : str
        Shown in the repr and in errors.

    Attributes
    ----------
    n_players, actions, name
        As given, with the actions as a tuple.

    Examples
    --------
    >>> game = im.SymmetricGame(2, "CD", {"CC": 3, "CD": {"C": 0, "D": 5}, "DD": 1})
    >>> game.payoffs("DC")
    {'C': Fraction(0, 1), 'D': Fraction(5, 1)}
    >>> matching = im.SymmetricGame(100, "LR", lambda own, others: others.count(own))
    >>> matching.payoffs({"L": 60, "R": 40})
    {'L': Fraction(59, 1), 'R': Fraction(39, 1)}
    """

    def __init__(
        self,
        n_players: int,
        actions: Iterable[Action],
        payoff: Callable[[Action, Profile], object] | Mapping[Any, object] | Formula,
        bounds: tuple[Number, Number] | None = None,
        name: str = "game",
    ) -> None:
        self.n_players = checks.whole("n_players", n_players, 2, MAX_PLAYERS)
        self.actions = Actions(actions)
        self.name = checks.instance("name", name, str)
        self._declared = None if bounds is None else read_bounds(bounds)
        self._payoffs: dict[State, Payoffs] = {}
        self._averages: dict[State, Number] = {}
        self._cache_size = min(MAX_STATES, MAX_CACHED // min(self.n_players, len(self.actions)))
        if isinstance(payoff, Formula):
            self._formula = payoff
            return
        if isinstance(payoff, Mapping):
            self._formula = Formula(self._read_table(payoff).__getitem__, self._every_payoff)
        elif callable(payoff):
            self._formula = Formula(lambda state: self._ask(payoff, state), self._every_payoff)
        else:
            raise TypeError(f"payoff must be a function or a table, got {shown(payoff)}")
        if self._declared and (isinstance(payoff, Mapping) or self.n_states <= CHECKED_AT_ONCE):
            self._every_payoff()

    def __repr__(self) -> str:
        return f"<{self.name}: {self.n_players:,} players, actions {shown(tuple(self.actions))}>"

    @property
    def n_states(self) -> int:
        """The number of states: C(n + k − 1, n) for n players and k actions."""
        return count_states(self.n_players, len(self.actions))

    @cached_property
    def payoff_range(self) -> Bounds:
        """The lowest and highest payoff."""
        return hull(self._formula.extremes())

    @property
    def bounds(self) -> Bounds:
        """The declared (α, ω), or else the lowest and highest payoff."""
        return self._declared or self.payoff_range

    def payoff(self, own: Action, others: StateLike) -> Number:
        """π(own, others): what `own` earns against the other n − 1 players' actions."""
        rest = self.actions.state("others", others, self.n_players - 1)
        return self.payoff_after(rest, None, self.actions.position("own", own))

    def payoffs(self, state: StateLike) -> dict[Action, Number]:
        """The payoff of each action in use."""
        return self._named(self.read(state))

    def table(self) -> dict[Profile, dict[Action, Number]]:
        """Every payoff, in the form that the constructor takes."""
        return {self.actions.profile(state): self._named(state) for state in self.states()}

    def read(self, state: StateLike, name: str = "state") -> State:
        """Check a state, and encode it as ascending (index of an action, count) pairs."""
        return self.actions.state(name, state, self.n_players)

    def states(self, advice: str = "") -> Iterator[State]:
        """Every encoded state. `advice` ends the error message if there are too many."""
        enumerable(self.n_players, len(self.actions), advice)
        return all_states(self.n_players, len(self.actions))

    def payoffs_at(self, state: State) -> Payoffs:
        """The payoff of each action in use at an encoded state, by index. It is cached."""
        if (payoffs := self._payoffs.get(state)) is None:
            if len(self._payoffs) == self._cache_size:
                self._payoffs.clear()
                self._averages.clear()
            payoffs = self._payoffs[state] = self.computed_at(state)
        return payoffs

    def computed_at(self, state: State) -> Payoffs:
        """`payoffs_at` without the cache."""
        payoffs = self._formula.at(state)
        if self._declared:
            admit = self._declared.admit
            return {a: admit(f"each payoff of {self.name}", x) for a, x in payoffs.items()}
        return payoffs

    def payoff_after(self, state: State, source: int | None, target: int) -> Number:
        """What one player earns by a lone move from index `source` (None: joining) to `target`."""
        return self.payoffs_at(moved(state, source, target))[target]

    def average_at(self, state: State) -> Number:
        """The players' average payoff at an encoded state."""
        if (average := self._averages.get(state)) is None:
            payoffs = self.payoffs_at(state)
            earned = [(count, payoffs[action]) for action, count in state]
            average = self._averages[state] = weighted_sum(earned, self.n_players)
        return average

    def _named(self, state: State) -> dict[Action, Number]:
        return {self.actions[action]: x for action, x in self.payoffs_at(state).items()}

    def _every_payoff(self) -> list[Number]:
        states = self.states("; give the game bounds=(lowest, highest) to work on single states")
        return [x for state in states for x in self.payoffs_at(state).values()]

    def _ask(self, payoff: Callable[[Action, Profile], object], state: State) -> Payoffs:
        actions = self.actions
        return {
            own: real("payoff", payoff(actions[own], actions.profile(moved(state, own, None))))
            for own, _ in state
        }

    def _read_table(self, table: Mapping[Any, object]) -> dict[State, Payoffs]:
        states = self.states()
        rows: dict[State, Payoffs] = {}
        for key, entry in table.items():
            name = f"payoff[{shown(key)}]"
            state = self.read(key, name)
            used = [self.actions[action] for action, _ in state]
            given = entry if isinstance(entry, Mapping) else dict.fromkeys(used, entry)
            if set(given) != set(used):
                raise ValueError(f"{name} must pay exactly {shown(used)}, got {shown(entry)}")
            row = {action: real(name, given[self.actions[action]]) for action, _ in state}
            if rows.setdefault(state, row) != row:
                raise ValueError(f"{name} must agree with the same state in another order")
        for state in states:
            if state not in rows:
                missing = shown(self.actions.profile(state))
                raise ValueError(f"payoff must have an entry for every state, and lacks {missing}")
        return rows


def nash_states(game: SymmetricGame) -> list[Profile]:
    """List the pure Nash equilibria: the states at which no player gains by a lone change.

    Parameters
    ----------
    game : SymmetricGame
        The game played.

    Returns
    -------
    list of tuple
        Each equilibrium once, with its actions in the game's order.

    Examples
    --------
    >>> im.nash_states(im.market(3, j=4, delta=-2))
    [('out', 'out', 'out'), ('buy', 'buy', 'buy')]
    """
    states = checks.instance("game", game, SymmetricGame).states()
    tied = game.bounds.tied

    @cache
    def best_against(others: State) -> Number:
        return max(game.payoff_after(others, None, action) for action in range(len(game.actions)))

    return [
        game.actions.profile(state)
        for state in states
        if all(
            tied(payoff, best_against(moved(state, action, None)))
            for action, payoff in game.payoffs_at(state).items()
        )
    ]
