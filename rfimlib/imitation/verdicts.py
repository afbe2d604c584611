"""Checks of a rule over every state of a class of games (section 3.1)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import Bounds, Number
from rfimlib.imitation.bandits import Bandit
from rfimlib.imitation.classes import Games, Grid, above_minimum, flat_game, read_class
from rfimlib.imitation.criteria import improvement, payoff_change
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.moves import Rule, Transition, moves_at, read_rule, stays, within_budget
from rfimlib.imitation.states import Profile, State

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


def check_trivial(
    games: Games, rule: Rule, criterion: str, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Whether the rule is trivial at all that the games show it. If not, a game defeats it."""
    read_rule(rule)
    checks.one_of("criterion", criterion, CRITERIA)
    family = read_class(games, bounds)
    limits = family.bounds
    traps = (
        (flat_game(game.actions, state, game.payoffs_at(state), limits, limits.low), state)
        for game, state in family.cases()
        if _nontrivial(game, rule, state, criterion, limits)
    )
    failures = (first_failure([trap], rule, criterion, limits) for trap in traps)
    found = next(filter(None, failures), None)
    return Verdict(found is None, found, family.grid)


def defeating_game(
    games: Games, rule: Rule, criterion: str, bounds: tuple[Number, Number] | None = None
) -> Counterexample:
    """Build a game and state at which a non-trivial rule makes the criterion negative."""
    verdict = check_trivial(games, rule, criterion, bounds)
    if verdict.counterexample is None:
        grid = verdict.grid
        where = f"on the grid {', '.join(map(str, grid))}" if grid else "in these games"
        raise ValueError(f"rule must be non-trivial, but is trivially {criterion} {where}")
    return verdict.counterexample


def first_failure(
    cases: Iterable[tuple[SymmetricGame, State]],
    rule: Rule,
    criterion: str,
    bounds: Bounds,
    zero: bool = False,
) -> Counterexample | None:
    """The first case at which the criterion is negative or, with `zero`, is not 0."""
    if criterion == IMPROVING:
        values = ((g, s, improvement(g, s, moves_at(g, rule, s, bounds), bounds)) for g, s in cases)
    else:
        cases = list(cases)
        steps = within_budget(Transition(s, moves_at(g, rule, s, bounds)) for g, s in cases)
        pairs = zip(cases, steps, strict=True)
        values = ((g, s, payoff_change(g, s, step, bounds)) for (g, s), step in pairs)
    for game, state, value in values:
        if value < 0 or (zero and value > 0):
            return Counterexample(game, game.actions.profile(state), value, bounds)
    return None


def _check(games: Games, rule: Rule, criterion: str, bounds: object, zero: bool) -> Verdict:
    read_rule(rule)
    family = read_class(games, bounds)
    found = first_failure(family.cases(best_too=zero), rule, criterion, family.bounds, zero)
    return Verdict(found is None, found, family.grid)


def _nontrivial(
    game: SymmetricGame, rule: Rule, state: State, criterion: str, bounds: Bounds
) -> bool:
    """Whether the rule moves non-trivially at this state."""
    exposed = above_minimum(game, state, bounds)
    moves = moves_at(game, rule, state, bounds)
    if criterion == IMPROVING:
        groups = zip(state, moves, strict=True)
        return any(action in exposed and set(move) != {action} for (action, _), move in groups)
    return bool(exposed) and not stays(state, moves)
