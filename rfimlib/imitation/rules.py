"""Behavioural rules: `rule(own, others, bounds)` returns `{action: probability}`.

With own payoff x, a role model's payoff y and bounds [α, ω], the probability of copying is

    imitate if better           1 if y > x
    proportional imitation      θ·(y − x) if y > x; the dominant θ is 1/(ω − α)   (theorem 2.1)
    proportional observation    q = (y − α)/(ω − α)

Observing k role models in turn, an agent copies at least one with probability 1 − (1 − q̄)ᵏ,
and the last that it copies is drawn in proportion to q.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any, TypeAlias

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import ONE, Bounds, Number, read_bounds, real, total
from rfimlib.imitation.limits import MAX_SAMPLES
from rfimlib.imitation.states import Action

Outcome: TypeAlias = tuple[Action, Number]
Tally: TypeAlias = Sequence[tuple[Outcome, Any]]
"""Each outcome seen, with a count or a share."""
Choice: TypeAlias = dict[Action, Number]
Rule: TypeAlias = Callable[[Outcome, tuple[Outcome, ...], Bounds], Mapping[Action, Any]]


@dataclass(frozen=True, repr=False)
class TallyRule:
    """A rule that reads only how many had each outcome, so that a crowd costs it nothing."""

    name: str
    choose: Callable[[Outcome, Tally, Bounds], Choice]
    draws: int = 0
    """Role models that it draws with replacement; 0 if it looks at all that it is shown."""
    linear_within: Number = 0
    """Where payoffs differ by no more than this, its net flows depend on their means alone."""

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
