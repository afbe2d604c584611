"""Whether a finite class of games admits a non-trivial payoff increasing rule.

Eq. 2 is a polynomial in a rule's probabilities, but linear in the probabilities q of the next
states, as in the paper's argument for example 3.2. Which states can follow depends only on the
pattern of actions that each group may take, and patterns are finitely many. For each, an exact
linear programme asks for any q, positive on just those states, with Σ q·gain_g ≥ 0 in every
game g. If there is never one, no rule exists: a proof over all real probabilities. If there is,
independent choices may be unable to produce it, so rules of that pattern are tried.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, product

from rfimlib.imitation.arithmetic import Number
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_PATTERNS, within
from rfimlib.imitation.moves import Moves
from rfimlib.imitation.observations import Observation, SwitchingRule, observations, searchable
from rfimlib.imitation.simplex import maximize
from rfimlib.imitation.states import State, count_labelled
from rfimlib.imitation.transitions import Transition, affordable
from rfimlib.imitation.verdicts import PAYOFF_INCREASING, first_case

ODDS = (1, 2, 3, 5, 16, 256)
TRIES = 200
"""Rules tried for each pattern, with the actions' odds taken from ODDS."""


@dataclass(frozen=True)
class Existence:
    """`exists` is True with a verified `rule`, False if proved impossible, None if undecided."""

    exists: bool | None
    rule: SwitchingRule | None

    def __bool__(self) -> bool:
        raise TypeError("an Existence may be undecided: read .exists, which is True, False or None")


def decide_payoff_increasing(
    games: Iterable[SymmetricGame] | SymmetricGame, bounds: tuple[Number, Number] | None = None
) -> Existence:
    """Find a non-trivial rule that is payoff increasing in all the games, or prove none is."""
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
                if gains.safe(moves) and (rule := _verified(seen, moves)):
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
        if following and _conceivable([gains[other] for other in following]):
            yield pattern


def _following(state: State, moves: Moves) -> dict[State, int]:
    [transition] = affordable([Transition(state, moves)])
    return {other: weight for other, weight in transition.weights().items() if other != state}


def _conceivable(gains: list[list[Fraction]]) -> bool:
    """Whether weights of t + y, with t > 0 and y ≥ 0, on the states lose in no game."""
    least = [1] + [0] * len(gains)
    safe = [[sum(row), *row] for row in zip(*gains, strict=True)]
    return maximize(least, safe, [least])[0] > 0


def _mixtures(subset: tuple[int, ...]) -> Iterator[dict[int, Number]]:
    for odds in product(ODDS, repeat=len(subset)):
        if 1 in odds:
            yield {a: Fraction(w, sum(odds)) for a, w in zip(subset, odds, strict=True)}


def _verified(seen: Observation, moves: Moves) -> SwitchingRule | None:
    actions = seen.cases[0][0].actions
    named = ({actions[action]: chance for action, chance in move.items()} for move in moves)
    rule = seen.rule(dict(zip(seen.counts, named, strict=True)))
    failure = first_case(seen.cases, rule, PAYOFF_INCREASING, seen.bounds, lambda x: x < 0)
    return None if failure else rule
