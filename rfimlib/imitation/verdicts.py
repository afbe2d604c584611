"""A criterion over every state of a class of games (section 3.1).

A rule is improving if eq. 1 is never negative, payoff increasing if eq. 2 is never negative,
and degenerate for a criterion if it is always 0.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import Bounds, Number
from rfimlib.imitation.bandits import Bandit
from rfimlib.imitation.classes import Games, Grid, read_class
from rfimlib.imitation.criteria import improvement, payoff_change
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.moves import moves_at, read_rule
from rfimlib.imitation.rules import Rule
from rfimlib.imitation.states import Profile, State
from rfimlib.imitation.transitions import Transition, affordable

IMPROVING, PAYOFF_INCREASING = CRITERIA = ("improving", "payoff increasing")


@dataclass(frozen=True)
class Counterexample:
    """A game and state, with the criterion's value there when the rule is told `bounds`."""

    game: SymmetricGame | Bandit
    state: Profile
    value: Number
    bounds: Bounds


@dataclass(frozen=True)
class Verdict:
    """Whether a property holds. `grid` lists the payoffs tried, or is None if none was left out."""

    holds: bool
    counterexample: Counterexample | None
    grid: Grid

    def __bool__(self) -> bool:
        return self.holds


def check_improving(
    games: Games, rule: Rule, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Whether the expected improvement is at least 0 at every state of every game."""
    return _check(games, rule, IMPROVING, bounds, zero=False)


def check_payoff_increasing(
    games: Games, rule: Rule, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Whether the change in average payoff is at least 0 at every state of every game."""
    return _check(games, rule, PAYOFF_INCREASING, bounds, zero=False)


def check_degenerate(
    games: Games, rule: Rule, criterion: str, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Whether a criterion is 0 at every state of every game."""
    return _check(games, rule, checks.one_of("criterion", criterion, CRITERIA), bounds, zero=True)


def first_case(
    cases: Iterable[tuple[SymmetricGame, State]],
    rule: Rule,
    criterion: str,
    bounds: Bounds,
    wanted: Callable[[Number], bool],
) -> Counterexample | None:
    """The first case at which the criterion has a wanted value."""
    if criterion == IMPROVING:
        values = ((g, s, improvement(g, s, moves_at(g, rule, s, bounds), bounds)) for g, s in cases)
    else:
        cases = list(cases)
        steps = affordable(Transition(s, moves_at(g, rule, s, bounds)) for g, s in cases)
        pairs = zip(cases, steps, strict=True)
        values = ((g, s, payoff_change(g, s, step, bounds)) for (g, s), step in pairs)
    for game, state, value in values:
        if wanted(value):
            return Counterexample(game, game.actions.profile(state), value, bounds)
    return None


def _check(games: Games, rule: Rule, criterion: str, bounds: object, zero: bool) -> Verdict:
    read_rule(rule)
    family = read_class(games, bounds)
    cases = family.cases(best_too=zero)
    found = first_case(cases, rule, criterion, family.bounds, lambda x: x != 0 if zero else x < 0)
    return Verdict(found is None, found, family.grid)
