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
    """A game and state at which a rule fails a check.

    Attributes
    ----------
    game : SymmetricGame or Bandit
        One of the games checked, or one built to defeat the rule.
    state : tuple
        One action for each player.
    value : Fraction or float
        The criterion's value there.
    bounds : Bounds
        The (α, ω) that the rule was told.

    Examples
    --------
    >>> found = im.check_bandit_rule(im.imitate_if_better).counterexample
    >>> im.expected_improvement(found.game, im.imitate_if_better, found.state) == found.value < 0
    True
    """

    game: SymmetricGame | Bandit
    state: Profile
    value: Number
    bounds: Bounds


@dataclass(frozen=True)
class Verdict:
    """The result of a check. It is true, as a condition, if the property holds.

    Attributes
    ----------
    holds : bool
        Whether the property holds. A failure is always real.
    counterexample : Counterexample or None
        Where it fails.
    grid : tuple of Fraction, or None
        The only payoffs that the rule was shown, or None if every case was visited.

    Examples
    --------
    >>> im.check_improving(im.example_3_2(), im.never_switch)
    Verdict(holds=True, counterexample=None, grid=None)
    """

    holds: bool
    counterexample: Counterexample | None
    grid: Grid

    def __bool__(self) -> bool:
        return self.holds


def check_improving(
    games: Games, rule: Rule, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Check that `expected_improvement` (eq. 1) is never negative, at any state of any game.

    Parameters
    ----------
    games : SymmetricGame, list of them, or AllGames
        The class of games.
    rule : Rule
        A function `rule(own, others, bounds)`.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the widest of the games'. Not with `AllGames`.

    Returns
    -------
    Verdict
        Its counterexample is the first state with a negative value.

    Examples
    --------
    >>> game = im.bertrand(3, prices=range(9), cost=2, demand=lambda p: 10 - p)
    >>> im.check_improving([game], im.imitate_the_best).holds
    True
    """
    return _check(games, rule, IMPROVING, bounds, zero=False)


def check_payoff_increasing(
    games: Games, rule: Rule, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Check that `average_payoff_change` (eq. 2) is never negative, at any state of any game.

    Parameters
    ----------
    games : SymmetricGame, list of them, or AllGames
        The class of games.
    rule : Rule
        A function `rule(own, others, bounds)`.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the widest of the games'. Not with `AllGames`.

    Returns
    -------
    Verdict
        Its counterexample is the first state with a negative value.

    Examples
    --------
    >>> game = im.cournot(3, quantities=range(7), cost=3, price=lambda total: 15 - total)
    >>> im.check_payoff_increasing([game], im.imitate_the_best).holds
    False
    """
    return _check(games, rule, PAYOFF_INCREASING, bounds, zero=False)


def check_degenerate(
    games: Games, rule: Rule, criterion: str, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Check that a criterion is 0 at every state of every game.

    Parameters
    ----------
    games : SymmetricGame, list of them, or AllGames
        The class of games.
    rule : Rule
        A function `rule(own, others, bounds)`.
    criterion : {"improving", "payoff increasing"}
        Eq. 1 or eq. 2.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the widest of the games'. Not with `AllGames`.

    Returns
    -------
    Verdict
        Its counterexample is the first state with another value, of either sign.

    Examples
    --------
    >>> im.check_degenerate(im.AllGames(4, "LR", (0, 1)), im.swap, "payoff increasing").holds
    True
    """
    return _check(games, rule, checks.one_of("criterion", criterion, CRITERIA), bounds, zero=True)


def check_trivial(
    games: Games, rule: Rule, criterion: str, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Check that a rule is trivial at everything that the games show it.

    A rule is trivially improving if a player switches only after earning α. It is trivially
    payoff increasing if the players at most trade places, unless everybody earned α.

    Parameters
    ----------
    games : SymmetricGame, list of them, or AllGames
        The class of games.
    rule : Rule
        A function `rule(own, others, bounds)`.
    criterion : {"improving", "payoff increasing"}
        Eq. 1 or eq. 2.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the widest of the games'. Not with `AllGames`.

    Returns
    -------
    Verdict
        Its counterexample is that of `defeating_game`.

    Examples
    --------
    >>> im.check_trivial(im.AllGames(3, "LR", (0, 4)), im.switch_at_minimum, "improving").holds
    True
    """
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
    """Build a game in which a non-trivial rule loses (Ania 2000, propositions 3.1 and 3.2).

    It keeps the payoffs of one state at which the rule is not trivial, and pays α at all others.

    Parameters
    ----------
    games : SymmetricGame, list of them, or AllGames
        The class of games.
    rule : Rule
        A trivial one raises `ValueError`.
    criterion : {"improving", "payoff increasing"}
        Eq. 1 or eq. 2.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the widest of the games'. Not with `AllGames`.

    Returns
    -------
    Counterexample
        The new game, and the state at which the criterion is negative.

    Examples
    --------
    >>> found = im.defeating_game(im.AllGames(3, "LR", (0, 4)), im.imitate_the_best, "improving")
    >>> found.state, found.value
    (('L', 'L', 'R'), Fraction(-4, 9))
    """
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
