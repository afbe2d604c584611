"""Classes of games: a finite list, or all of G(n, A, [α, ω]) as seen on a grid of payoffs.

A rule sees one state and its payoffs. Among the games that show it those, both criteria are
lowest in the one that pays α at every other state, and highest in the one that pays ω.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import TypeAlias

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import Bounds, Number, read_grid
from rfimlib.imitation.criteria import shared_bounds
from rfimlib.imitation.games import Formula, Payoffs, SymmetricGame
from rfimlib.imitation.limits import MAX_PLAYERS, MAX_STATES, within
from rfimlib.imitation.states import Action, Actions, State, all_states, count_labelled, enumerable

Grid: TypeAlias = tuple[Fraction, ...] | None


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
    """Every symmetric game of some players, actions and bounds.

    A rule is shown every state with every payoff on `grid`: a number of evenly spaced payoffs,
    or a list of them to which the bounds are added.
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
