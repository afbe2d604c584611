"""From a rule to probabilities: of each player's next action, and of the next state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb, lcm, prod
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ZERO, Bounds, Number, distribution, read_bounds, real
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_RECORD, MAX_RESPONSES, MAX_STATES, MAX_STEPS, within
from rfimlib.imitation.states import Action, Actions, State, all_states, count_states, expand_counts

Outcome: TypeAlias = tuple[Action, Number]
Tally: TypeAlias = Sequence[tuple[Outcome, Any]]
"""Each outcome seen, with a count or a share."""
Choice: TypeAlias = dict[Action, Number]

Move: TypeAlias = dict[int, Number]
"""The positive probability of each next action, by its index."""
Moves: TypeAlias = list[Move]
"""One move for each group of a state, in order."""

Odds: TypeAlias = tuple[tuple[int, int], ...]

BITS_IN_A_STEP = 1_000
"""Arithmetic on an integer of this length takes about as long as the loop around it."""


class Rule(Protocol):
    """The type of a behavioural rule: any function `rule(own, others, bounds)`.

    Its answer must depend on these alone, and not on the order of `others`, because answers
    are reused. There is no need to inherit from this class.

    Parameters
    ----------
    own : (action, payoff)
        What the player did and earned.
    others : tuple of (action, payoff)
        Everybody else in a symmetric game; `samples` role models, drawn with replacement, in
        a bandit; one role model between two populations.
    bounds : Bounds
        (α, ω).

    Returns
    -------
    mapping
        `{action: probability}`. Floats must sum to 1 within 10⁻⁹, and other numbers exactly.

    Examples
    --------
    >>> def leave_losses(own, others, bounds):
    ...     action, payoff = own
    ...     return {"out" if payoff < 0 else action: 1}
    >>> im.check_improving(im.market(3, j=4, delta=-2), leave_losses).holds
    True
    """

    def __call__(
        self, own: Outcome, others: tuple[Outcome, ...], bounds: Bounds, /
    ) -> Mapping[Action, Any]:
        """The probability of each next action."""


# Not frozen, so that each rule can be given its own `__doc__` for help().
@dataclass(repr=False, unsafe_hash=True)
class TallyRule:
    """A rule that reads only how many had each outcome, so its cost does not grow with players."""

    name: str
    choose: Callable[[Outcome, Tally, Bounds], Choice]
    draws: int = 0
    """Role models that it draws with replacement; 0 if it looks at all that it is shown."""
    linear_within: Number = 0
    """The range of payoffs within which its net switching is linear, so that means suffice."""

    def __call__(self, own: Outcome, others: Iterable[Outcome], bounds: object) -> Choice:
        limits = read_bounds(bounds)

        def read(outcome: Outcome) -> Outcome:
            return outcome[0], limits.admit("payoff", real("payoff", outcome[1]))

        tally = [(read(outcome), count) for outcome, count in Counter(others).items()]
        if not tally:
            raise ValueError("others must hold at least one (action, payoff) pair, got none")
        return self.choose(read(own), tally, limits)

    def __repr__(self) -> str:
        return self.name


def read_rule(rule: Rule) -> Rule:
    if not callable(rule):
        raise TypeError(f"rule must be a function rule(own, others, bounds), got {shown(rule)}")
    return rule


def ask(rule: Rule, own: Outcome, seen: Tally, bounds: Bounds, actions: Actions) -> Move:
    if isinstance(rule, TallyRule):
        return {actions.positions[a]: p for a, p in rule.choose(own, seen, bounds).items()}
    answer = rule(own, expand_counts(seen), bounds)
    try:
        if not isinstance(answer, Mapping):
            raise TypeError(f"rule must return {{action: probability}}, got {shown(answer)}")
        name = "the rule's answer"
        return distribution(name, {actions.position(name, a): p for a, p in answer.items()})
    except (TypeError, ValueError) as error:
        raise type(error)(f"{error} (after playing {shown(own[0])} for {own[1]})") from None


def moves_at(game: SymmetricGame, rule: Rule, state: State, bounds: Bounds) -> Moves:
    """Players who take the same action see the same thing, so the rule is asked once for each."""
    payoffs = game.payoffs_at(state)
    everyone = [((game.actions[action], payoffs[action]), count) for action, count in state]
    moves = []
    for place, (own, count) in enumerate(everyone):
        others = everyone.copy()
        others[place : place + 1] = [(own, count - 1)] if count > 1 else []
        moves.append(ask(rule, own, others, bounds, game.actions))
    return moves


def _orderings(sample: State) -> int:
    ways, drawn = 1, 0
    for _, count in sample:
        drawn += count
        ways *= comb(drawn, count)
    return ways


class Multinomial:
    """Every way to draw `size` members with replacement from some kinds (section 2).

    With frequencies w, k draws show each kind m_t times with probability k!·Π_t w_t^(m_t)/m_t!.
    """

    def __init__(self, size: int, kinds: int, dtype: type = float) -> None:
        self.states = list(all_states(size, kinds))
        self._orderings: NDArray[Any] = np.array(list(map(_orderings, self.states)), dtype)
        width = min(size, kinds)
        padded = np.array([sample + ((0, 0),) * (width - len(sample)) for sample in self.states])
        self._kinds = padded[..., 0]
        self._counts: NDArray[Any] = padded[..., 1].astype(dtype)

    def chances(self, frequencies: NDArray[Any]) -> NDArray[Any]:
        each: NDArray[Any] = (frequencies[self._kinds] ** self._counts).prod(axis=1)
        return np.asarray(self._orderings * each)


class Sampler:
    """A rule's answers to a fixed list of outcomes, in floats or, with `exact`, as given."""

    def __init__(
        self,
        rule: Rule,
        outcomes: Sequence[Outcome],
        actions: Actions,
        bounds: Bounds,
        samples: int = 1,
        exact: bool = False,
    ) -> None:
        self.rule, self.outcomes, self.actions, self.bounds = rule, outcomes, actions, bounds
        self.dtype = object if exact else float
        # A rule that draws one role model is tabulated for one, whatever `samples` is.
        # One that draws several is shown the whole population each time.
        draws = rule.draws if isinstance(rule, TallyRule) else 0
        self.tabulated = draws <= 1
        size = 1 if draws else samples
        cases = len(outcomes) * count_states(size, len(outcomes))
        within("the combinations of own and sampled payoffs", cases, MAX_RESPONSES)
        within("those combinations times actions", cases * len(actions), MAX_RECORD)
        if self.tabulated:
            self.draws = Multinomial(size, len(outcomes), self.dtype)
            tallies = ([(outcomes[t], n) for t, n in sample] for sample in self.draws.states)
            self.table = np.array([self._answers(tally).ravel() for tally in tallies])

    def choices(self, frequencies: NDArray[Any]) -> NDArray[Any]:
        """The probability of each next action (columns) after each outcome (rows)."""
        if not self.tabulated:
            crowd = zip(self.outcomes, frequencies.tolist(), strict=True)
            return self._answers([(outcome, share) for outcome, share in crowd if share])
        mixed: NDArray[Any] = self.draws.chances(frequencies) @ self.table
        return mixed.reshape(len(self.outcomes), -1)

    def _answers(self, seen: Tally) -> NDArray[Any]:
        rows = np.zeros((len(self.outcomes), len(self.actions)), self.dtype)
        for row, own in zip(rows, self.outcomes, strict=True):
            for action, chance in ask(self.rule, own, seen, self.bounds, self.actions).items():
                row[action] = chance
        return rows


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
    """The distribution of the next state when all players choose independently, as in eq. 2.

    Its probabilities are the coefficients of Π_a (Σ_b F_b(a)·z_b)^(n_a), where n_a players take
    action a. They are multiplied out in integers, so that none is rounded or underflows.
    """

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
        # Pack a state into one integer, `width` bits for each count, so that counts add quickly.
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


def within_budget(transitions: Iterable[Transition]) -> list[Transition]:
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
