"""Whether a finite class of games admits a non-trivial improving rule.

Eq. 1 is linear in the probabilities x_ab of switching from a to b. At each observation, maximize
the switching of players who earn more than α, subject to Σ_ab n_a·x_ab·gain_g(a→b) ≥ 0 in every
game g that shows it. A non-trivial rule exists exactly when some optimum is positive.
"""

from collections.abc import Iterable
from fractions import Fraction

from rfimlib.imitation.arithmetic import Number, total
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.observations import Observation, SwitchingRule, observations, searchable
from rfimlib.imitation.rules import Choice
from rfimlib.imitation.simplex import maximize
from rfimlib.imitation.states import Action, State
from rfimlib.imitation.verdicts import IMPROVING, first_case


def find_improving_rule(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> SwitchingRule | None:
    """A non-trivial rule that is improving in all the games, or None if there is none."""
    for seen in observations(searchable(games), bounds):
        rule = _boldest(seen)
        # At every other observation the rule stays, so these cases are all that need verifying.
        if rule and not first_case(seen.cases, rule, IMPROVING, seen.bounds, lambda x: x < 0):
            return rule
    return None


def _boldest(seen: Observation) -> SwitchingRule | None:
    counts = seen.counts
    switches = [(a, b) for b in seen.options for a in counts if a != b]

    def gain(game: SymmetricGame, state: State, a: Action, b: Action) -> Fraction:
        source, target = game.actions.positions[a], game.actions.positions[b]
        after, before = game.payoff_after(state, source, target), game.payoffs_at(state)[source]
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
