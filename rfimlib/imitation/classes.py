"""Classes of games, and what a rule can observe in them.

A class is a finite list, or all of G(n, A, [α, ω]) as seen on a grid of payoffs.
A rule sees one state and its payoffs. Among the games that show it those, both criteria are
lowest in the one that pays α at every other state, and highest in the one that pays ω.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise, product
from typing import Any, TypeAlias

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ONE, Bounds, Number, as_written, read_bounds, real
from rfimlib.imitation.criteria import shared_bounds
from rfimlib.imitation.games import Formula, Payoffs, SymmetricGame
from rfimlib.imitation.limits import MAX_GAMES, MAX_GRID, MAX_PLAYERS, MAX_STATES, within
from rfimlib.imitation.moves import Choice, Outcome
from rfimlib.imitation.states import (
    Action,
    Actions,
    Profile,
    State,
    all_states,
    count_labelled,
    enumerable,
    expand_counts,
)

Grid: TypeAlias = tuple[Fraction, ...] | None


def read_grid(grid: Any, bounds: object) -> tuple[Fraction, ...]:
    """Exact payoffs from α to ω: `grid` evenly spaced ones, or those listed and the two ends."""
    low, high = map(as_written, read_bounds(bounds))
    if low == high:
        raise ValueError(f"bounds must differ, got ({low}, {high})")
    if not isinstance(grid, Iterable):
        steps = checks.whole("grid", grid, 2, MAX_GRID) - 1
        return tuple(low + (high - low) * step / steps for step in range(steps + 1))
    points = {low, high}
    for index, point in enumerate(grid):
        if index == MAX_GRID:
            raise ValueError(f"grid must hold at most {MAX_GRID} payoffs, got {shown(grid)}")
        points.add(as_written(Bounds(low, high).admit("grid", real("grid", point))))
    return tuple(sorted(point for point in points if low <= point <= high))


def flat_game(
    actions: Actions, state: State, payoffs: Payoffs, bounds: Bounds, elsewhere: Number
) -> SymmetricGame:
    """The game that pays `payoffs` at one state, and `elsewhere` to everybody at all others."""
    formula = Formula(
        lambda other: payoffs if other == state else {action: elsewhere for action, _ in other},
        lambda: (elsewhere, *payoffs.values()),
    )
    return SymmetricGame(sum(n for _, n in state), actions, formula, bounds, "constructed game")


class AllGames:
    """The class of every symmetric game with some players, actions and bounds.

    A check shows the rule every state with every payoff on a grid. So a failure is real, but
    a pass covers those payoffs only.

    Parameters
    ----------
    n_players : int
        At least 2.
    actions : sequence
        Distinct hashable values. A string stands for its characters.
    bounds : pair of numbers
        (α, ω), which must differ.
    grid : int or sequence of numbers
        A number of evenly spaced payoffs, or a list of payoffs to which the bounds are added.

    Attributes
    ----------
    n_players, actions, bounds
        As given.
    grid : tuple of Fraction
        The payoffs, ascending.

    Examples
    --------
    >>> games = im.AllGames(3, "LR", bounds=(0, 4))
    >>> im.check_improving(games, im.imitate_the_best).holds
    False
    """

    def __init__(
        self,
        n_players: int,
        actions: Iterable[Action],
        bounds: tuple[Number, Number],
        grid: int | Iterable[Number] = 5,
    ) -> None:
        self.n_players = n = checks.whole("n_players", n_players, 2, MAX_PLAYERS)
        self.actions = Actions(actions)
        self.grid = read_grid(grid, bounds)
        self.bounds = Bounds(self.grid[0], self.grid[-1])
        enumerable(n, len(self.actions))
        size = count_labelled(n, len(self.actions), len(self.grid))
        within("the number of observations on the grid", size, MAX_STATES)

    def cases(self, elsewhere: Number) -> Iterator[tuple[SymmetricGame, State]]:
        """Each encoded state and payoffs on the grid, in a game that pays `elsewhere` otherwise."""
        for state in all_states(self.n_players, len(self.actions)):
            for values in product(self.grid, repeat=len(state)):
                payoffs: Payoffs = dict(zip(dict(state), values, strict=True))
                yield flat_game(self.actions, state, payoffs, self.bounds, elsewhere), state


Games: TypeAlias = Iterable[SymmetricGame] | SymmetricGame | AllGames


@dataclass(frozen=True)
class GameClass:
    """Either kind of class, checked, with the bounds that its games share."""

    members: list[SymmetricGame] | AllGames
    bounds: Bounds
    grid: Grid

    def cases(self, best_too: bool = False) -> Iterator[tuple[SymmetricGame, State]]:
        """Each game with each state that decides a criterion's sign."""
        if isinstance(self.members, list):
            return ((game, state) for game in self.members for state in game.states())
        ends = self.bounds if best_too else self.bounds[:1]
        return (case for end in ends for case in self.members.cases(end))


def finite_class(games: object) -> list[SymmetricGame]:
    listed = list(islice(games, MAX_STATES + 1)) if isinstance(games, Iterable) else [games]
    if not listed:
        raise ValueError(f"games must hold at least one game, got {shown(games)}")
    members = [checks.instance("each of games", game, SymmetricGame) for game in listed]
    size = sum(enumerable(game.n_players, len(game.actions)) for game in members)
    within("the number of states in all the games", size, MAX_STATES)
    return members


def read_class(games: Games, bounds: object) -> GameClass:
    if not isinstance(games, AllGames):
        members = finite_class(games)
        return GameClass(members, shared_bounds(members, bounds), None)
    if bounds is not None:
        raise ValueError(f"bounds must be None with AllGames, which has its own, got {bounds}")
    return GameClass(games, games.bounds, games.grid)


def above_minimum(game: SymmetricGame, state: State, bounds: Bounds) -> set[int]:
    """The actions in use that earn more than α."""
    return {a for a, x in game.payoffs_at(state).items() if not bounds.tied(x, bounds.low)}


@dataclass(frozen=True)
class SwitchingRule:
    """A rule that moves at one observation only, and stays at all others.

    The searches return these. Call one like any other `Rule`.

    Attributes
    ----------
    state : tuple
        The players' actions at that observation.
    payoffs : dict
        The payoff of each action in use there.
    moves : dict
        `{next action: probability}` for the players of each action in use.
    bounds : Bounds
        They set the tolerance with which float payoffs are matched.

    Examples
    --------
    >>> rule = im.SwitchingRule(("L", "L"), {"L": 1}, {"L": {"R": 1}}, im.Bounds(0, 2))
    >>> rule(("L", 1), [("L", 1)], (0, 2)), rule(("L", 2), [("L", 2)], (0, 2))
    ({'R': 1}, {'L': Fraction(1, 1)})
    """

    state: Profile
    payoffs: dict[Action, Number]
    moves: dict[Action, Choice]
    bounds: Bounds

    def __call__(self, own: Outcome, others: Iterable[Outcome], bounds: object) -> Choice:
        seen = [own, *others]
        if Counter(action for action, _ in seen) == Counter(self.state) and all(
            self.bounds.tied(payoff, self.payoffs[action]) for action, payoff in seen
        ):
            return dict(self.moves[own[0]])
        return {own[0]: ONE}


@dataclass(frozen=True)
class Observation:
    """A state and its payoffs, with each game that shows them and the state in its own order."""

    cases: list[tuple[SymmetricGame, State]]
    exposed: set[Action]
    """The actions that earn more than α."""
    bounds: Bounds

    @property
    def counts(self) -> dict[Action, int]:
        game, state = self.cases[0]
        return {game.actions[action]: count for action, count in state}

    @property
    def profile(self) -> Profile:
        return expand_counts(self.counts.items())

    @property
    def payoffs(self) -> dict[Action, Number]:
        return self.cases[0][0].payoffs(self.counts)

    @property
    def options(self) -> list[Action]:
        """The actions that exist in whichever of the games is being played."""
        games = [game for game, _ in self.cases]
        return [a for a in games[0].actions if all(a in g.actions.positions for g in games)]

    def gain(self, after: Number, before: Number) -> Fraction:
        """after − before as a Fraction. Floats get an allowance, so that a tie is never a loss."""
        gain = after - before
        return Fraction(gain + self.bounds.slack / 2) if isinstance(gain, float) else gain


def searchable(games: object) -> list[SymmetricGame]:
    members = finite_class(games)
    within("the number of games", len(members), MAX_GAMES)
    return members


def observations(games: list[SymmetricGame], bounds: object) -> list[Observation]:
    """Every observation at which somebody earns more than α. Each constrains a rule separately."""
    limits = shared_bounds(games, bounds)
    cases = [(game, state) for game in games for state in game.states()]
    levels = sorted({x for game, state in cases for x in game.payoffs_at(state).values()})
    # Payoffs that differ only by rounding count as one, so that no rule can tell games apart by it.
    tops = [x for x, y in pairwise(levels) if not limits.tied(x, y)]
    level = {x: bisect_left(tops, x) for x in levels}
    alike: dict[object, list[tuple[SymmetricGame, State]]] = {}
    for game, state in cases:
        payoffs = game.payoffs_at(state)
        key = frozenset((game.actions[a], count, level[payoffs[a]]) for a, count in state)
        alike.setdefault(key, []).append((game, state))
    found = []
    for shared in alike.values():
        game, state = shared[0]
        if exposed := above_minimum(game, state, limits):
            found.append(Observation(shared, {game.actions[a] for a in exposed}, limits))
    return found
