"""What a rule can tell apart in a finite class of games, and rules that act on one observation.

Every player sees all actions and payoffs. Games that show the same ones get the same answer,
and different observations constrain a rule separately.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from rfimlib.imitation.arithmetic import ONE, Bounds, Number
from rfimlib.imitation.classes import finite_class
from rfimlib.imitation.criteria import shared_bounds
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_GAMES, within
from rfimlib.imitation.rules import Choice, Outcome
from rfimlib.imitation.states import Action, Profile, State
from rfimlib.imitation.triviality import above_minimum


@dataclass(frozen=True)
class SwitchingRule:
    """At `state` with `payoffs`, players move as `moves` says for their action. Else they stay."""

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
    def options(self) -> list[Action]:
        """The actions that exist in whichever of the games is being played."""
        games = [game for game, _ in self.cases]
        return [a for a in games[0].actions if all(a in g.actions.positions for g in games)]

    def gain(self, after: Number, before: Number) -> Fraction:
        """An exact difference. That of floats is raised a little, so rounding breaks no tie."""
        gain = after - before
        return Fraction(gain + self.bounds.slack / 2) if isinstance(gain, float) else gain

    def rule(self, moves: dict[Action, Choice]) -> SwitchingRule:
        game, state = self.cases[0]
        return SwitchingRule(
            game.actions.profile(state), game.payoffs(self.counts), moves, self.bounds
        )


def searchable(games: object) -> list[SymmetricGame]:
    members = finite_class(games)
    within("the number of games", len(members), MAX_GAMES)
    return members


def observations(games: list[SymmetricGame], bounds: object) -> list[Observation]:
    """Every observation at which somebody has something to lose."""
    limits = shared_bounds(games, bounds)
    cases = [(game, state) for game in games for state in game.states()]
    levels = sorted({x for game, state in cases for x in game.payoffs_at(state).values()})
    # Payoffs that differ by rounding alone are one level: a rule must not lean on the difference.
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
