"""Whether a finite class of games admits a non-trivial rule that meets a criterion.

Eq. 1 is linear in the probabilities x_ab of switching from a to b. At each observation, maximize
the switching of players who earn more than α, subject to Σ_ab n_a·x_ab·gain_g(a→b) ≥ 0 in every
game g that shows it. A non-trivial rule exists exactly when some optimum is positive.

Eq. 2 is a polynomial in a rule's probabilities, but linear in the probabilities q of the next
states, as in the paper's argument for example 3.2. Which states can follow depends only on the
pattern of actions that each group may take, and patterns are finitely many. For each, an exact
linear programme asks for any q, positive on just those states, with Σ q·gain_g ≥ 0 in every
game g. If there is never one, no rule exists: a proof over all real probabilities. If there is,
independent choices may be unable to produce it, so rules of that pattern are tried.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, product

from rfimlib.imitation.arithmetic import Number, simplex, total
from rfimlib.imitation.classes import Observation, SwitchingRule, observations, searchable
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_PATTERNS, within
from rfimlib.imitation.moves import Choice, Moves, Transition, within_budget
from rfimlib.imitation.states import Action, Profile, State, count_labelled
from rfimlib.imitation.verdicts import IMPROVING, PAYOFF_INCREASING, first_failure

ODDS = (1, 2, 3, 5, 16, 256)
TRIES = 200
"""Rules tried for each pattern, with the actions' odds taken from ODDS."""


@dataclass(frozen=True)
class Dilemma:
    """One observation, with the games that could lie behind it.

    Attributes
    ----------
    state : tuple
        The players' actions.
    payoffs : dict
        The payoff of each action in use.
    games : tuple of SymmetricGame
        The games that show these.
    gains : dict
        For each (from, to) pair of actions, what a lone switch gains in each of those games.
    rule : SwitchingRule or None
        A non-trivial way to move that loses in none of them, if there is one.

    Examples
    --------
    >>> first = im.dilemmas(im.example_3_2()[:2])[0]
    >>> first.state, first.gains, first.rule
    (('L', 'L', 'L'), {('L', 'R'): (Fraction(1, 1), Fraction(-3, 1))}, None)
    """

    state: Profile
    payoffs: dict[Action, Number]
    games: tuple[SymmetricGame, ...]
    gains: dict[tuple[Action, Action], tuple[Number, ...]]
    rule: SwitchingRule | None


def dilemmas(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> list[Dilemma]:
    """List the reasons behind the answer of `find_improving_rule`.

    Parameters
    ----------
    games : SymmetricGame or list of them
        At most 100 games.
    bounds : pair of numbers, optional
        (α, ω); by default the widest of the games'.

    Returns
    -------
    list of Dilemma
        One for each observation at which somebody earns more than α.

    Examples
    --------
    >>> [dilemma.rule for dilemma in im.dilemmas(im.example_3_2())]
    [None, None, None, None]
    """
    found = []
    for seen in observations(searchable(games), bounds):
        gains = {
            switch: tuple(seen.bounds.gap(*_outcomes(*case, *switch)) for case in seen.cases)
            for switch in _switches(seen)
        }
        behind = tuple(game for game, _ in seen.cases)
        found.append(Dilemma(seen.profile, seen.payoffs, behind, gains, _improving_rule(seen)))
    return found


def find_improving_rule(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> SwitchingRule | None:
    """Find a non-trivial rule that is improving in all the games, or prove that none is.

    It solves a linear programme in exact arithmetic for each observation.

    Parameters
    ----------
    games : SymmetricGame or list of them
        At most 100 games.
    bounds : pair of numbers, optional
        (α, ω); by default the widest of the games'.

    Returns
    -------
    SwitchingRule or None
        A rule verified by eq. 1, which never loses but need not gain. None is a proof.

    Examples
    --------
    >>> g1, g2, g3, g4 = im.example_3_2()
    >>> im.find_improving_rule([g1, g3, g4]).moves
    {'L': {'R': Fraction(1, 1)}}
    >>> im.find_improving_rule([g1, g2, g3, g4]) is None
    True
    """
    return next(filter(None, map(_improving_rule, observations(searchable(games), bounds))), None)


def _verified(
    seen: Observation, moves: dict[Action, Choice], criterion: str
) -> SwitchingRule | None:
    """The rule that makes these moves at the observation, if the criterion confirms it."""
    rule = SwitchingRule(seen.profile, seen.payoffs, moves, seen.bounds)
    # At every other observation the rule stays, so these cases are all that need verifying.
    return None if first_failure(seen.cases, rule, criterion, seen.bounds) else rule


def _switches(seen: Observation) -> list[tuple[Action, Action]]:
    return [(a, b) for b in seen.options for a in seen.counts if a != b]


def _outcomes(game: SymmetricGame, state: State, a: Action, b: Action) -> tuple[Number, Number]:
    """A player's payoff after a lone switch from a to b, and before it."""
    source, target = game.actions.positions[a], game.actions.positions[b]
    return game.payoff_after(state, source, target), game.payoffs_at(state)[source]


def _improving_rule(seen: Observation) -> SwitchingRule | None:
    """The improving rule that switches most at one observation, if it is non-trivial."""
    counts, switches = seen.counts, _switches(seen)

    def gain(game: SymmetricGame, state: State, a: Action, b: Action) -> Fraction:
        after, before = _outcomes(game, state, a, b)
        if a in seen.exposed:
            return seen.gain(after, before) * counts[a]
        # No rounding allowance at α: it would let a switch that gains nothing offset a real loss.
        return Fraction(seen.bounds.gap(after, before)) * counts[a]

    chances = simplex(
        objective=[int(a in seen.exposed) for a, _ in switches],
        safe=[[gain(*case, *switch) for switch in switches] for case in seen.cases],
        budgets=[[int(a == group) for a, _ in switches] for group in counts],
    )
    moves: dict[Action, Choice] = {action: {} for action in counts}
    for (a, b), chance in zip(switches, chances, strict=True):
        if chance:
            moves[a][b] = chance
    if not any(moves[action] for action in seen.exposed):
        return None
    for action, move in moves.items():
        if staying := 1 - total(move.values()):
            move[action] = staying
    return _verified(seen, moves, IMPROVING)


@dataclass(frozen=True)
class Existence:
    """The result of `decide_payoff_increasing`.

    It may be undecided, so using it as a condition raises `TypeError`: read `exists`.

    Attributes
    ----------
    exists : bool or None
        True if a rule was found. False is proved for all real probabilities: wherever somebody
        earns more than α, every distribution on the states that a non-trivial rule could lead
        to lowers the average payoff in some game. None if such a distribution is safe, but no
        rule tried produces a safe one.
    rule : SwitchingRule or None
        A non-trivial rule verified by eq. 2, if `exists` is True.

    Examples
    --------
    >>> im.decide_payoff_increasing(im.example_3_2())
    Existence(exists=False, rule=None)
    """

    exists: bool | None
    rule: SwitchingRule | None

    def __bool__(self) -> bool:
        raise TypeError("an Existence may be undecided: read .exists, which is True, False or None")


def decide_payoff_increasing(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> Existence:
    """Look for a non-trivial rule that is payoff increasing in all the games.

    Eq. 2 is not linear in the rule, so the search can end undecided.

    Parameters
    ----------
    games : SymmetricGame or list of them
        At most 100 games.
    bounds : pair of numbers, optional
        (α, ω); by default the widest of the games'.

    Returns
    -------
    Existence
        A verified rule, a proof that there is none, or neither.

    Examples
    --------
    >>> im.decide_payoff_increasing(im.example_3_2()[0]).exists
    True
    """
    members = searchable(games)
    work = sum(
        g.n_states * count_labelled(g.n_players, len(g.actions), 2 ** len(g.actions) - 1)
        for g in members
    )
    within("patterns of choice times next states", work, MAX_PATTERNS)
    proved = True
    for seen in observations(members, bounds):
        gains = _Gains(seen)
        for pattern in _open_patterns(seen, gains):
            proved = False
            for moves in islice(map(list, product(*map(_mixtures, pattern))), TRIES):
                if gains.safe(moves) and (
                    rule := _verified(seen, _named(seen, moves), PAYOFF_INCREASING)
                ):
                    return Existence(True, rule)
    return Existence(False if proved else None, None)


class _Gains(dict[State, list[Fraction]]):
    """The change in each game's average payoff on reaching a state."""

    def __init__(self, seen: Observation) -> None:
        self.seen = seen

    def __missing__(self, following: State) -> list[Fraction]:
        actions = self.seen.cases[0][0].actions
        counts = {actions[action]: count for action, count in following}
        self[following] = [
            self.seen.gain(game.average_at(game.read(counts)), game.average_at(state))
            for game, state in self.seen.cases
        ]
        return self[following]

    def safe(self, moves: Moves) -> bool:
        weights = _following(self.seen.cases[0][1], moves)
        terms = ([weight * gain for gain in self[state]] for state, weight in weights.items())
        return all(sum(game) >= 0 for game in zip(*terms, strict=True))


def _open_patterns(seen: Observation, gains: _Gains) -> Iterator[tuple[tuple[int, ...], ...]]:
    """The non-trivial patterns that the linear programme does not rule out."""
    game, state = seen.cases[0]
    options = [game.actions.positions[action] for action in seen.options]
    subsets = [subset for size in range(len(options)) for subset in combinations(options, size + 1)]
    for pattern in product(subsets, repeat=len(state)):
        following = _following(state, [dict.fromkeys(subset, 1) for subset in pattern])
        if following and _feasible([gains[other] for other in following]):
            yield pattern


def _following(state: State, moves: Moves) -> dict[State, int]:
    [transition] = within_budget([Transition(state, moves)])
    return {other: weight for other, weight in transition.weights().items() if other != state}


def _feasible(gains: list[list[Fraction]]) -> bool:
    """Whether some positive weights on the states, t + y with t > 0 and y ≥ 0, lose in no game."""
    least = [1] + [0] * len(gains)
    safe = [[sum(row), *row] for row in zip(*gains, strict=True)]
    return simplex(least, safe, [least])[0] > 0


def _mixtures(subset: tuple[int, ...]) -> Iterator[dict[int, Number]]:
    for odds in product(ODDS, repeat=len(subset)):
        if 1 in odds:
            yield {a: Fraction(w, sum(odds)) for a, w in zip(subset, odds, strict=True)}


def _named(seen: Observation, moves: Moves) -> dict[Action, Choice]:
    actions = seen.cases[0][0].actions
    named = ({actions[action]: chance for action, chance in move.items()} for move in moves)
    return dict(zip(seen.counts, named, strict=True))
