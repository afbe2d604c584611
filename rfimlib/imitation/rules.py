"""The library's behavioural rules. x is the player's payoff and y that of a role model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf
from typing import Any

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import ONE, Bounds, Number, read_bounds, real, total
from rfimlib.imitation.moves import Choice, Outcome, Rule, Tally, TallyRule, read_rule
from rfimlib.imitation.states import MAX_SAMPLES, Action


def _shares(weights: Iterable[tuple[Action, Any]]) -> Choice:
    """Probabilities in proportion to weights, of which an action may have several."""
    summed: dict[Action, Any] = {}
    for action, weight in weights:
        if weight > 0:
            summed[action] = summed[action] + weight if action in summed else weight
    whole: Any = total(summed.values())
    if isinstance(whole, int):
        if len(summed) == 1:
            return dict.fromkeys(summed, ONE)
        return {action: Fraction(weight, whole) for action, weight in summed.items()}
    return {action: weight / whole for action, weight in summed.items()}


def _copying(
    name: str, chance: Callable[[Number, Number, Bounds], Number], linear_within: Number = 0
) -> TallyRule:
    """Draw one role model, and copy it with probability `chance(own payoff, its payoff)`."""

    def choose(own: Outcome, seen: Tally, bounds: Bounds) -> Choice:
        copied = [
            (action, p * weight)
            for (action, payoff), weight in seen
            if action != own[0] and (p := chance(own[1], payoff, bounds))
        ]
        staying = sum(weight for _, weight in seen) - sum(weight for _, weight in copied)
        return _shares([(own[0], staying), *copied])

    return TallyRule(name, choose, 1, linear_within)


def _lead(payoff: Number, reference: Number, bounds: Bounds) -> Number:
    """How far a payoff exceeds another, as a share of ω − α."""
    gap = bounds.gap(payoff, reference) if payoff > reference else 0
    return gap and gap / (bounds.high - bounds.low)


def proportional_imitation_at(rate: Number) -> TallyRule:
    """Copy a role model with probability `rate` times its lead in payoff, at most 1."""
    theta = real("rate", rate, low=0)
    return _copying(
        f"proportional_imitation_at({theta})",
        lambda x, y, bounds: min(1, theta * bounds.gap(y, x)) if y > x else 0,
        1 / theta if theta else inf,
    )


def dominant_rule(bounds: tuple[Number, Number]) -> TallyRule:
    """The improving rule with the largest expected improvement in every bandit within bounds."""
    low, high = read_bounds(bounds)
    return proportional_imitation_at(1 / (high - low) if low < high else 0)


def sequential_observation(samples: int) -> TallyRule:
    """Proportional observation of `samples` role models in turn, drawn with replacement."""
    draws = checks.whole("samples", samples, 1, MAX_SAMPLES)

    def choose(own: Outcome, seen: Tally, bounds: Bounds) -> Choice:
        appeal = [(action, _lead(y, bounds.low, bounds) * weight) for (action, y), weight in seen]
        attraction = total(weight for _, weight in appeal)
        if not attraction:
            return {own[0]: ONE}
        unmoved = (1 - attraction / sum(weight for _, weight in seen)) ** draws
        scale = (1 - unmoved) / attraction
        return _shares([(own[0], unmoved), *((a, weight * scale) for a, weight in appeal)])

    return TallyRule(f"sequential_observation({draws})", choose, draws, inf)


def _best(own: Outcome, seen: Tally, bounds: Bounds) -> Choice:
    best = own[1]
    for (_, payoff), _ in seen:
        # Testing identity first spares most comparisons of Fractions, which are slow.
        if payoff is not best and payoff > best:
            best = payoff
    everyone = [(own, 1), *seen]
    return _shares([(a, count) for (a, x), count in everyone if x is best or bounds.tied(x, best)])


def _swap(own: Outcome, seen: Tally, bounds: Bounds) -> Choice:
    split = _shares([(own[0], 1), *((action, count) for (action, _), count in seen)])
    even = len(split) == 2 and split[own[0]] * 2 == 1
    return {action: ONE for action in split if (action != own[0]) == even}


def _all_at_minimum(own: Outcome, seen: Tally, bounds: Bounds) -> Choice:
    if all(bounds.tied(payoff, bounds.low) for (_, payoff), _ in seen):
        return switch_at_minimum.choose(own, seen, bounds)
    return {own[0]: ONE}


never_switch = _copying("never_switch", lambda x, y, bounds: 0, inf)
imitate_if_better = _copying("imitate_if_better", lambda x, y, b: int(y > x and not b.tied(x, y)))
proportional_imitation = _copying("proportional_imitation", lambda x, y, b: _lead(y, x, b), inf)
proportional_observation = _copying(
    "proportional_observation", lambda x, y, b: _lead(y, b.low, b), inf
)
imitate_the_best = TallyRule("imitate_the_best", _best)
"""Copy a player drawn from those with the highest payoff, oneself included."""
swap = TallyRule("swap", _swap)
"""Example 3.1: change sides when the players are split evenly between two actions."""
switch_at_minimum = _copying("switch_at_minimum", lambda x, y, b: int(b.tied(x, b.low)))
"""Trivially improving: copy a role model only after earning α."""
switch_if_all_at_minimum = TallyRule("switch_if_all_at_minimum", _all_at_minimum)
"""Trivially payoff increasing: copy a role model only after everybody earned α."""


def cautious(rule: Rule, at_most: Number, whose: str = "own", chance: Number = ONE) -> Rule:
    """Follow `rule` with probability `chance` after a payoff of `at_most` or less; else stay.

    `whose` payoff must be that low is "own" or "everybody".
    """
    read_rule(rule)
    ceiling, daring = real("at_most", at_most), real("chance", chance, 0, 1)
    checks.one_of("whose", whose, ("own", "everybody"))

    def cautious_rule(own: Outcome, others: Iterable[Outcome], bounds: object) -> Choice:
        limits, seen = read_bounds(bounds), tuple(others)
        highest = own[1] if whose == "own" else max(payoff for _, payoff in (own, *seen))
        if limits.gap(highest, ceiling) > 0:
            return {own[0]: ONE}
        choice: Choice = {action: daring * p for action, p in rule(own, seen, limits).items()}
        choice[own[0]] = choice.get(own[0], 0) + 1 - daring
        return {action: p for action, p in choice.items() if p}

    return cautious_rule
