"""Whether a finite class of games admits a non-trivial improving rule.

Eq. 1 is linear in the probabilities x_ab of switching from a to b. At each observation, maximize
the switching of players who earn more than α, subject to Σ_ab n_a·x_ab·gain_g(a→b) ≥ 0 in every
game g that shows it. A non-trivial rule exists exactly when some optimum is positive.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from rfimlib.imitation.arithmetic import Number, total
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.observations import Observation, SwitchingRule, observations, searchable
from rfimlib.imitation.rules import Choice
from rfimlib.imitation.simplex import maximize
from rfimlib.imitation.states import Action, Profile, State
from rfimlib.imitation.verdicts import IMPROVING, first_case


@dataclass(frozen=True)
class Dilemma:
    """What players see, with the games that could lie behind it."""

    state: Profile
    payoffs: dict[Action, Number]
    games: tuple[SymmetricGame, ...]
    gains: dict[tuple[Action, Action], tuple[Number, ...]]
    """What a lone switch from one action to another gains in each of those games."""
    rule: SwitchingRule | None
    """A non-trivial way to move that loses in none of them, if there is one."""


def dilemmas(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> list[Dilemma]:
    """The reasons behind `find_improving_rule`: every observation with something to lose."""
    found = []
    for seen in observations(searchable(games), bounds):
        game, state = seen.cases[0]
        gains = {
            switch: tuple(seen.bounds.gap(*_outcomes(*case, *switch)) for case in seen.cases)
            for switch in _switches(seen)
        }
        behind = tuple(game for game, _ in seen.cases)
        profile = game.actions.profile(state)
        found.append(Dilemma(profile, game.payoffs(profile), behind, gains, _verified(seen)))
    return found


def find_improving_rule(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> SwitchingRule | None:
    """A non-trivial rule that is improving in all the games, or None if there is none."""
    return next(filter(None, map(_verified, observations(searchable(games), bounds))), None)


def _verified(seen: Observation) -> SwitchingRule | None:
    rule = _boldest(seen)
    # At every other observation the rule stays, so these cases are all that need verifying.
    if rule and not first_case(seen.cases, rule, IMPROVING, seen.bounds, lambda x: x < 0):
        return rule
    return None


def _switches(seen: Observation) -> list[tuple[Action, Action]]:
    return [(a, b) for b in seen.options for a in seen.counts if a != b]


def _outcomes(game: SymmetricGame, state: State, a: Action, b: Action) -> tuple[Number, Number]:
    """A player's payoff after a lone switch from a to b, and before it."""
    source, target = game.actions.positions[a], game.actions.positions[b]
    return game.payoff_after(state, source, target), game.payoffs_at(state)[source]


def _boldest(seen: Observation) -> SwitchingRule | None:
    counts, switches = seen.counts, _switches(seen)

    def gain(game: SymmetricGame, state: State, a: Action, b: Action) -> Fraction:
        after, before = _outcomes(game, state, a, b)
        if a in seen.exposed:
            return seen.gain(after, before) * counts[a]
        # No allowance for rounding at α, or an idle switch there would pay for a real loss.
        return Fraction(seen.bounds.gap(after, before)) * counts[a]

    chances = maximize(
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
    return seen.rule(moves)
