"""Actions, and states as counts of actions.

Payoffs and rules ignore the players' names, so the kⁿ profiles of n players and k actions
reduce to C(n + k − 1, n) states.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from math import comb
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ordered
from rfimlib.imitation.limits import MAX_ACTIONS, MAX_PLAYER_STATES, MAX_PLAYERS, MAX_STATES, within

Action: TypeAlias = Any
"""Anything hashable."""
Profile: TypeAlias = tuple[Action, ...]
State: TypeAlias = tuple[tuple[int, int], ...]
"""(index of an action, number of players who take it), ascending and without zeros."""
StateLike: TypeAlias = Iterable[Action] | Mapping[Action, int]
T = TypeVar("T")


class Actions(tuple[Action, ...]):
    """Distinct actions in a fixed order."""

    positions: dict[Action, int]

    def __new__(cls, actions: Iterable[Action], name: str = "actions") -> Actions:
        listed = islice(ordered(name, actions, "a string or a sequence"), MAX_ACTIONS + 1)
        self = super().__new__(cls, (a.item() if isinstance(a, np.generic) else a for a in listed))
        try:
            self.positions = {action: index for index, action in enumerate(self)}
        except TypeError:
            raise TypeError(f"{name} must be hashable, got {shown(actions)}") from None
        if not 1 <= len(self) == len(self.positions) <= MAX_ACTIONS:
            raise ValueError(f"{name} must be 1 to {MAX_ACTIONS:,} distinct, got {shown(actions)}")
        return self

    def position(self, name: str, action: Action) -> int:
        if not isinstance(action, Hashable) or action not in self.positions:
            raise ValueError(
                f"{name} has the unknown action {shown(action)}; "
                f"the actions are {shown(tuple(self))}"
            )
        return self.positions[action]

    def state(self, name: str, state: StateLike, n_players: int | None = None) -> State:
        """Read one action for each player, or a mapping from actions to counts."""
        if hasattr(state, "to_dict"):
            state = self._from_series(name, state, n_players)
        if not isinstance(state, Mapping):
            listed = ordered(name, state, "a sequence of actions or a mapping to counts")
            try:
                state = Counter(islice(listed, MAX_PLAYERS + 1))
            except TypeError:
                raise TypeError(f"{name} must hold actions, got {shown(state)}") from None
        counts = {
            self.position(name, action): checks.whole(f"a count in {name}", count, 0, MAX_PLAYERS)
            for action, count in state.items()
        }
        size = sum(counts.values())
        if n_players is not None and size != n_players:
            raise ValueError(f"{name} must have {n_players:,} players, got {size:,}")
        checks.whole(f"the number of players in {name}", size, 1, MAX_PLAYERS)
        return from_counts(counts.items())

    def _from_series(self, name: str, series: Any, n_players: int | None) -> StateLike:
        """Read a Series of numbers as counts, or as actions if it has the default index 0, 1, …"""
        if series.ndim != 1:
            raise TypeError(f"{name} must be one column of actions or of counts, got a table")
        values, labels = series.tolist(), series.index.tolist()
        if series.dtype.kind not in "iuf":
            return list(values)
        counts: Counter[Action] = Counter()
        for label, count in zip(labels, values, strict=True):
            counts[label] += count
        if labels != list(range(len(labels))) or not self._fit(Counter(values), n_players):
            return counts
        if self._fit(counts, n_players) and +counts != Counter(values):
            raise ValueError(
                f"{name} could be the actions {shown(values)} or counts: pass a list or a dict"
            )
        return list(values)

    def _fit(self, counts: Counter[Action], n_players: int | None) -> bool:
        return counts.keys() <= self.positions.keys() and n_players in (None, counts.total())

    def profile(self, state: State) -> Profile:
        return expand_counts((self[action], count) for action, count in state)


def expand_counts(tally: Iterable[tuple[T, int]]) -> tuple[T, ...]:
    items: tuple[T, ...] = ()
    for item, count in tally:
        items += (item,) * count
    return items


def from_counts(counts: Iterable[tuple[int, int]]) -> State:
    return tuple(sorted([entry for entry in counts if entry[1]]))


def nearest_counts(shares: ArrayLike, n_players: int) -> list[int]:
    """Whole numbers that sum to `n_players`, each within one player of its share."""
    edges = np.rint(np.cumsum(shares) * n_players).astype(int)
    counts: list[int] = np.diff(edges, prepend=0).tolist()
    return counts


def moved(state: State, source: int | None, target: int | None) -> State:
    """The state after one player leaves `source` and one joins `target`."""
    counts = dict(state)
    if source is not None:
        counts[source] -= 1
    if target is not None:
        counts[target] = counts.get(target, 0) + 1
    return from_counts(counts.items())


def count_states(n_players: int, n_actions: int) -> int:
    return comb(n_players + n_actions - 1, n_actions - 1)


def count_labelled(n_players: int, n_actions: int, labels: int) -> int:
    """The number of ways to pick a state and one of some labels for each action in use."""
    return sum(
        comb(n_actions, used) * comb(n_players - 1, used - 1) * labels**used
        for used in range(1, min(n_players, n_actions) + 1)
    )


def enumerable(n_players: int, n_actions: int, advice: str = "") -> int:
    """The number of states, if it is small enough to visit them all."""
    size = count_states(n_players, n_actions)
    game = f"{n_players:,} players with {n_actions:,} actions"
    within(f"the number of states of {game}", size, MAX_STATES, advice)
    within(f"states times players for {game}", size * n_players, MAX_PLAYER_STATES, advice)
    return size


def all_states(n_players: int, n_actions: int, first: int = 0) -> Iterator[State]:
    """Every state, in the dictionary order of its profile."""
    for action in range(first, n_actions):
        yield ((action, n_players),)
        for count in range(n_players - 1, 0, -1) if action + 1 < n_actions else ():
            for rest in all_states(n_players - count, n_actions, action + 1):
                yield ((action, count), *rest)
