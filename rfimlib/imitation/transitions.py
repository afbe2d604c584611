"""The next state when everybody follows the rule at once: the product in eq. 2.

Its probabilities are the coefficients of Π_a (Σ_b F_b(a)·z_b)^(n_a), where n_a players take
action a. They are multiplied out in integers, so that none is rounded or underflows.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import comb, lcm, prod
from typing import TypeAlias

from rfimlib.imitation.arithmetic import ZERO, Number
from rfimlib.imitation.limits import MAX_STATES, MAX_STEPS, within
from rfimlib.imitation.moves import Move, Moves
from rfimlib.imitation.states import State, count_states

Odds: TypeAlias = tuple[tuple[int, int], ...]

BITS_IN_A_STEP = 1_000
"""Arithmetic on an integer of this length takes about as long as the loop around it."""


def _odds(move: Move, mistakes: Number, n_actions: int) -> dict[int, int]:
    """Integers in proportion to the probabilities of the next actions."""
    if len(move) == 1 and not mistakes:
        return dict.fromkeys(move, 1)
    ratios = {action: chance.as_integer_ratio() for action, chance in move.items()}
    common = lcm(*(bottom for _, bottom in ratios.values()))
    odds = {action: top * (common // bottom) for action, (top, bottom) in ratios.items()}
    if not mistakes:
        return odds
    wrong, cases = mistakes.as_integer_ratio()
    stray = wrong * sum(odds.values())
    return {a: stray + (cases - wrong) * n_actions * odds.get(a, 0) for a in range(n_actions)}


def _multinomial(count: int, odds: Odds) -> dict[State, int]:
    """The weight of each way that `count` players with the same odds can divide."""
    done: dict[State, int] = {}
    partial: list[tuple[State, int, int]] = [((), 1, count)]
    for place, (action, chance) in enumerate(odds):
        done |= {(*state, (action, left)): w * chance**left for state, w, left in partial}
        if place + 1 < len(odds):
            partial += [
                ((*state, (action, takers)), w * comb(left, takers) * chance**takers, left - takers)
                for state, w, left in partial
                for takers in range(1, left)
            ]
    return done


@lru_cache(maxsize=MAX_STATES)
def _unpacked(code: int, width: int) -> State:
    groups = []
    while code:
        action = (code.bit_length() - 1) // width
        count, code = divmod(code, 1 << width * action)
        groups.append((action, count))
    return tuple(reversed(groups))


class Transition:
    """Independent choices at one state. Its cost is known before it is multiplied out."""

    __slots__ = ("exact", "groups")

    def __init__(
        self, state: State, moves: Moves, mistakes: Number = ZERO, n_actions: int = 0
    ) -> None:
        alike: dict[Odds, int] = {}
        for (_, count), move in zip(state, moves, strict=True):
            odds = tuple(sorted(_odds(move, mistakes, n_actions).items()))
            alike[odds] = alike.get(odds, 0) + count
        self.groups = [(count, odds) for odds, count in alike.items()]
        self.groups.sort(key=lambda group: group[0] * (len(group[1]) - 1), reverse=True)
        self.exact = not any(type(p) is float for move in moves for p in move.values())

    def steps(self) -> int:
        """An upper bound on the work in `weights`."""
        unsure = [(count, odds) for count, odds in self.groups if len(odds) > 1]
        if not unsure:
            return 1
        targets = {action for _, odds in unsure for action, _ in odds}
        reach = min(
            count_states(sum(count for count, _ in unsure), len(targets)),
            prod(count_states(count, len(odds)) for count, odds in unsure),
        )
        within("the number of states that can follow one state", reach, 10 * MAX_STATES)
        bits = sum(count * sum(w for _, w in odds).bit_length() for count, odds in unsure)
        # On average the partial products have fewer terms by a factor of len(targets).
        products = reach * sum(count * len(odds) for count, odds in unsure) // len(targets)
        return products * (1 + bits // BITS_IN_A_STEP)

    def weights(self) -> dict[State, int]:
        """Integers in proportion to the probability of each state that can follow."""
        first, *rest = self.groups
        weights = _multinomial(*first)
        if not rest:
            return weights
        # A state is packed into one integer, `width` bits for each count: joining is adding.
        width = sum(count for count, _ in self.groups).bit_length()
        sure = sum(count << width * odds[0][0] for count, odds in rest if len(odds) == 1)
        terms = {sure + sum(n << width * a for a, n in state): w for state, w in weights.items()}
        for count, odds in rest:
            for _ in range(count if len(odds) > 1 else 0):
                joined: dict[int, int] = {}
                for action, chance in odds:
                    step = 1 << width * action
                    for code, weight in terms.items():
                        joined[code + step] = joined.get(code + step, 0) + weight * chance
                terms = joined
        return {_unpacked(code, width): weight for code, weight in terms.items()}


def affordable(transitions: Iterable[Transition]) -> list[Transition]:
    """The transitions, refused before any is multiplied out if together they cost too much."""
    accepted, steps = [], 0
    for transition in transitions:
        steps += transition.steps()
        within("the steps to add up the players' choices", steps, MAX_STEPS, " or more")
        accepted.append(transition)
    return accepted


def stays(state: State, moves: Moves) -> bool:
    """Whether the next state is surely this one, the players at most trading places."""
    return all(len(move) == 1 for move in moves) and state in Transition(state, moves).weights()
