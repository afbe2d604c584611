"""Trivial rules, and the games that defeat all others (propositions 3.1 and 3.2).

A rule is trivially improving if a player switches only after earning α. It is trivially payoff
increasing if, unless everybody earned α, the players at most trade places. At an observation
that breaks this, keep the payoffs and pay α at every other state: the criterion is negative.
"""

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import Bounds, Number
from rfimlib.imitation.classes import GameClass, Games, flat_game, read_class
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.moves import moves_at, read_rule
from rfimlib.imitation.rules import Rule
from rfimlib.imitation.states import State
from rfimlib.imitation.transitions import stays
from rfimlib.imitation.verdicts import CRITERIA, IMPROVING, Counterexample, Verdict, first_case


def check_trivial(
    games: Games, rule: Rule, criterion: str, bounds: tuple[Number, Number] | None = None
) -> Verdict:
    """Whether the rule is trivial at all that the games show it. If not, a game defeats it."""
    read_rule(rule)
    checks.one_of("criterion", criterion, CRITERIA)
    family = read_class(games, bounds)
    found = _defeat(family, rule, criterion)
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


def above_minimum(game: SymmetricGame, state: State, bounds: Bounds) -> set[int]:
    """The actions in use whose players have something to lose."""
    return {a for a, x in game.payoffs_at(state).items() if not bounds.tied(x, bounds.low)}


def _risks(game: SymmetricGame, rule: Rule, state: State, criterion: str, bounds: Bounds) -> bool:
    exposed = above_minimum(game, state, bounds)
    moves = moves_at(game, rule, state, bounds)
    if criterion == IMPROVING:
        groups = zip(state, moves, strict=True)
        return any(action in exposed and set(move) != {action} for (action, _), move in groups)
    return bool(exposed) and not stays(state, moves)


def _defeat(family: GameClass, rule: Rule, criterion: str) -> Counterexample | None:
    bounds = family.bounds
    for game, state in family.cases():
        if _risks(game, rule, state, criterion, bounds):
            trap = flat_game(game.actions, state, game.payoffs_at(state), bounds, bounds.low)
            if found := first_case([(trap, state)], rule, criterion, bounds, lambda x: x < 0):
                return found
    return None
