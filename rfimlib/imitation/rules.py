"""The library's behavioural rules. x is the player's payoff and y that of a role model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf
from typing import Any

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import ONE, Bounds, Number, read_bounds, real, total
from rfimlib.imitation.limits import MAX_SAMPLES
from rfimlib.imitation.moves import Choice, Outcome, Rule, Tally, TallyRule, read_rule
from rfimlib.imitation.states import Action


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
    """Make proportional imitation at a given rate θ (Ania 2000, theorem 2.1).

    A player who earned x copies a random role model who earned y with probability θ·(y − x),
    kept within [0, 1].

    Parameters
    ----------
    rate : number
        θ, at least 0. Up to 1/(ω − α), the rule is improving in every bandit.

    Returns
    -------
    Rule
        The rule.

    Examples
    --------
    >>> im.proportional_imitation_at(0.125)(("A", 1), [("B", 3)], (0, 4))
    {'A': 0.75, 'B': 0.25}
    """
    theta = real("rate", rate, low=0)
    rule = _copying(
        f"proportional_imitation_at({theta})",
        lambda x, y, bounds: min(1, theta * bounds.gap(y, x)) if y > x else 0,
        1 / theta if theta else inf,
    )
    rule.__doc__ = proportional_imitation_at.__doc__
    return rule


def dominant_rule(bounds: tuple[Number, Number]) -> TallyRule:
    """Make the improving rule that gains most in every bandit within fixed bounds.

    It is proportional imitation at the rate 1/(ω − α) (Ania 2000, theorem 2.1).

    Parameters
    ----------
    bounds : pair of numbers
        (α, ω). The rate stays the same in a game with other bounds.

    Returns
    -------
    Rule
        The rule.

    Examples
    --------
    >>> im.dominant_rule((0, 4))
    proportional_imitation_at(1/4)
    """
    low, high = read_bounds(bounds)
    return proportional_imitation_at(1 / (high - low) if low < high else 0)


def sequential_observation(samples: int) -> TallyRule:
    """Make proportional observation of k role models in turn (Ania 2000, section 2).

    One who earned y is copied with probability q = (y − α)/(ω − α). So a player copies at least
    one with probability 1 − (1 − q̄)ᵏ, and the last that it copies is drawn in proportion to q.

    Parameters
    ----------
    samples : int
        k. The rule draws them itself, with replacement. In a bandit it draws from the whole
        population, whatever the bandit's `samples`.

    Returns
    -------
    Rule
        The rule.

    Examples
    --------
    >>> im.sequential_observation(2)(("A", 1), [("B", 2)], (0, 4))
    {'A': Fraction(1, 4), 'B': Fraction(3, 4)}
    """
    draws = checks.whole("samples", samples, 1, MAX_SAMPLES)

    def choose(own: Outcome, seen: Tally, bounds: Bounds) -> Choice:
        appeal = [(action, _lead(y, bounds.low, bounds) * weight) for (action, y), weight in seen]
        attraction = total(weight for _, weight in appeal)
        if not attraction:
            return {own[0]: ONE}
        unmoved = (1 - attraction / sum(weight for _, weight in seen)) ** draws
        scale = (1 - unmoved) / attraction
        return _shares([(own[0], unmoved), *((a, weight * scale) for a, weight in appeal)])

    rule = TallyRule(f"sequential_observation({draws})", choose, draws, inf)
    rule.__doc__ = sequential_observation.__doc__
    return rule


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


def cautious(rule: Rule, at_most: Number, whose: str = "own", chance: Number = ONE) -> Rule:
    """Make a rule that follows another only after a low payoff, and otherwise stays.

    Caution does not escape propositions 3.1 and 3.2 unless it makes the rule trivial.

    Parameters
    ----------
    rule : Rule
        The rule to follow.
    at_most : number
        The highest payoff after which it is followed.
    whose : {"own", "everybody"}
        Whose payoff must be that low: the player's, or also that of all whom it sees.
    chance : number
        The probability of following `rule` even then.

    Returns
    -------
    Rule
        The cautious rule.

    Examples
    --------
    >>> rule = im.cautious(im.imitate_the_best, at_most=1)
    >>> rule(("A", 1), [("B", 3)], (0, 4)), rule(("A", 2), [("B", 3)], (0, 4))
    ({'B': Fraction(1, 1)}, {'A': Fraction(1, 1)})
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


never_switch = _copying("never_switch", lambda x, y, b: 0, inf)
never_switch.__doc__ = """Keep the same action, whatever happens.

A `Rule`: `never_switch(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.never_switch(("A", 1), [("B", 3)], (0, 4))
{'A': Fraction(1, 1)}
"""

imitate_if_better = _copying("imitate_if_better", lambda x, y, b: int(y > x and not b.tied(x, y)))
imitate_if_better.__doc__ = """Copy a random role model if it earned more.

This ignores the size of the gap, so it is not improving in every bandit.

A `Rule`: `imitate_if_better(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.imitate_if_better(("A", 1), [("B", 3), ("C", 0)], (0, 4))
{'A': Fraction(1, 2), 'B': Fraction(1, 2)}
"""

proportional_imitation = _copying("proportional_imitation", lambda x, y, b: _lead(y, x, b), inf)
proportional_imitation.__doc__ = """Copy a role model in proportion to its lead in payoff.

With own payoff x and a random role model's y, the probability is (y − x)/(ω − α) if y > x.
The rule is improving in every bandit, and dominant (Ania 2000, theorem 2.1).

A `Rule`: `proportional_imitation(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.proportional_imitation(("A", 1), [("B", 3)], (0, 4))
{'A': Fraction(1, 2), 'B': Fraction(1, 2)}
"""

proportional_observation = _copying(
    "proportional_observation", lambda x, y, b: _lead(y, b.low, b), inf
)
proportional_observation.__doc__ = """Copy a role model in proportion to its payoff.

A random role model who earned y is copied with probability (y − α)/(ω − α). The player's own
payoff plays no part, yet the net switching is that of `proportional_imitation`
(Ania 2000, section 2).

A `Rule`: `proportional_observation(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.proportional_observation(("A", 1), [("B", 3)], (0, 4))
{'A': Fraction(1, 4), 'B': Fraction(3, 4)}
"""

imitate_the_best = TallyRule("imitate_the_best", _best)
imitate_the_best.__doc__ = """Copy a player with the highest payoff.

The player is drawn uniformly from the best paid, oneself included. The rule is improving and
payoff increasing in Bertrand competition (Ania 2000, example 3.3).

A `Rule`: `imitate_the_best(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.imitate_the_best(("A", 1), [("B", 3), ("C", 3)], (0, 4))
{'B': Fraction(1, 2), 'C': Fraction(1, 2)}
"""

swap = TallyRule("swap", _swap)
swap.__doc__ = """Change sides when the players are split evenly between two actions.

They only trade places, so the average payoff stays the same (Ania 2000, example 3.1).

A `Rule`: `swap(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.swap(("A", 3), [("B", 1)], (0, 4))
{'B': Fraction(1, 1)}
"""

switch_at_minimum = _copying("switch_at_minimum", lambda x, y, b: int(b.tied(x, b.low)))
switch_at_minimum.__doc__ = """Copy a random role model only after earning α.

A player with the lowest possible payoff has nothing to lose, so the rule is trivially improving.

A `Rule`: `switch_at_minimum(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.switch_at_minimum(("A", 0), [("B", 3)], (0, 4))
{'B': Fraction(1, 1)}
"""

switch_if_all_at_minimum = TallyRule("switch_if_all_at_minimum", _all_at_minimum)
switch_if_all_at_minimum.__doc__ = """Copy a random role model only after everybody earned α.

The average cannot fall below α, so the rule is trivially payoff increasing.

A `Rule`: `switch_if_all_at_minimum(own, others, bounds)` gives `{action: probability}`.

Examples
--------
>>> im.switch_if_all_at_minimum(("A", 0), [("B", 3)], (0, 4))
{'A': Fraction(1, 1)}
"""
