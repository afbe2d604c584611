"""Symmetric n-player games (section 3.1): payoffs π(own action, the others' actions) in [α, ω]."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import Bounds, Number, bounds_of, read_bounds, real, weighted_sum
from rfimlib.imitation.states import (
    MAX_PLAYERS,
    MAX_STATES,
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
MAX_CACHED = 1_000_000
"""Payoffs that a game caches."""


@dataclass(frozen=True)
class Formula:
    """Payoffs computed from counts, with their extremes known without visiting every state."""

    at: Callable[[State], Payoffs]
    extremes: Callable[[], Iterable[Number]]


class SymmetricGame:
    """A game in which payoffs do not depend on the players' names.

    `payoff` is a function `payoff(own, others)`, or a table from each state to one payoff for
    everybody or to `{action: payoff}`. `bounds` default to the lowest and highest payoff.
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
        return count_states(self.n_players, len(self.actions))

    @cached_property
    def payoff_range(self) -> Bounds:
        """The lowest and highest payoff."""
        return bounds_of(self._formula.extremes())

    @property
    def bounds(self) -> Bounds:
        return self._declared or self.payoff_range

    def payoff(self, own: Action, others: StateLike) -> Number:
        """π(own, others)."""
        rest = self.actions.state("others", others, self.n_players - 1)
        return self.payoff_after(rest, None, self.actions.position("own", own))

    def payoffs(self, state: StateLike) -> dict[Action, Number]:
        """The payoff of each action in use."""
        return self._named(self.read(state))

    def table(self) -> dict[Profile, dict[Action, Number]]:
        """Every payoff, in the form that the constructor takes."""
        return {self.actions.profile(state): self._named(state) for state in self.states()}

    def read(self, state: StateLike, name: str = "state") -> State:
        return self.actions.state(name, state, self.n_players)

    def states(self, advice: str = "") -> Iterator[State]:
        enumerable(self.n_players, len(self.actions), advice)
        return all_states(self.n_players, len(self.actions))

    def payoffs_at(self, state: State) -> Payoffs:
        if (payoffs := self._payoffs.get(state)) is None:
            if len(self._payoffs) == self._cache_size:
                self._payoffs.clear()
                self._averages.clear()
            payoffs = self._payoffs[state] = self.computed_at(state)
        return payoffs

    def computed_at(self, state: State) -> Payoffs:
        payoffs = self._formula.at(state)
        if self._declared:
            admit = self._declared.admit
            return {a: admit(f"each payoff of {self.name}", x) for a, x in payoffs.items()}
        return payoffs

    def payoff_after(self, state: State, source: int | None, target: int) -> Number:
        """What one player earns by moving to `target` while the others stay."""
        return self.payoffs_at(moved(state, source, target))[target]

    def average_at(self, state: State) -> Number:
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
    """Every pure Nash equilibrium, once, with its actions in the game's order."""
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
