"""Theorem 2.1: a rule that sees one role model is improving in every bandit exactly when it only
imitates, and its net switching between any two actions is proportional to the gap in payoffs:

    N(x, y) = F_b(a, x; b, y) − F_a(b, y; a, x) = θ_ab·(y − x),   0 ≤ θ_ab ≤ 1/(ω − α).

With one agent on each of a and b, the expected improvement is (π_b − π_a)·E[N]/4. So a rule is
defeated by any two lotteries of equal mean with E[N] ≠ 0, once the favoured one is made a little
worse. If E[N] = 0 for lotteries that span those of each of three means, N is θ·(y − x).
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import TypeAlias

from rfimlib.imitation.arithmetic import ONE, ROUNDING, ZERO, Bounds, Number, sum_by_key, total
from rfimlib.imitation.bandits import Bandit
from rfimlib.imitation.classes import read_grid
from rfimlib.imitation.criteria import expected_improvement
from rfimlib.imitation.limits import MAX_RESPONSES, within
from rfimlib.imitation.moves import Move, Rule, TallyRule, ask, read_rule
from rfimlib.imitation.states import Action, Actions
from rfimlib.imitation.verdicts import Counterexample, Verdict

Lottery: TypeAlias = dict[Fraction, Fraction]
Net: TypeAlias = dict[tuple[Fraction, Fraction], Number]
Points: TypeAlias = tuple[Fraction, ...]


@dataclass(frozen=True)
class BanditVerdict(Verdict):
    """The result of `check_bandit_rule`: a `Verdict` with the rule's switching rates.

    Attributes
    ----------
    holds : bool
        Whether the conditions of theorem 2.1 hold on the grid.
    counterexample : Counterexample or None
        A bandit that defeats the rule, confirmed by eq. 1.
    grid : tuple of Fraction
        The payoffs that the rule was shown.
    rates : dict or None
        θ for each pair of actions, if the rule passes.
    dominant : bool
        Whether every θ is the largest possible, 1/(ω − α).

    Examples
    --------
    >>> verdict = im.check_bandit_rule(im.proportional_observation, "AB", bounds=(0, 4))
    >>> verdict.rates, verdict.dominant
    ({('A', 'B'): Fraction(1, 4)}, True)
    """

    rates: dict[tuple[Action, Action], Number] | None = None
    dominant: bool = False


def check_bandit_rule(
    rule: Rule,
    actions: Iterable[Action] = "ABC",
    bounds: tuple[Number, Number] = (0, 1),
    grid: int | Iterable[Number] = 11,
) -> BanditVerdict:
    """Check that a rule is improving in every bandit, by theorem 2.1 of Ania (2000).

    The rule must only imitate, and its net switching between actions a and b that paid x and y
    must be θ_ab·(y − x), with 0 ≤ θ_ab ≤ 1/(ω − α). With float probabilities, a departure from
    that below about 10⁻⁵ can lose too little to be told from rounding, and then passes.

    Parameters
    ----------
    rule : Rule
        It is shown one role model.
    actions : sequence
        The arms.
    bounds : pair of numbers
        (α, ω), which must differ.
    grid : int or sequence of numbers
        A number of evenly spaced payoffs, or a list of payoffs to which the bounds are added.

    Returns
    -------
    BanditVerdict
        The rates θ, or a bandit that defeats the rule.

    Examples
    --------
    >>> im.check_bandit_rule(im.proportional_imitation).holds
    True
    >>> im.check_bandit_rule(im.imitate_if_better).holds
    False
    """
    read_rule(rule)
    if isinstance(rule, TallyRule) and rule.draws > 1:
        raise ValueError(f"rule must draw one role model for theorem 2.1 to apply, got {rule}")
    arms, points = Actions(actions), read_grid(grid, bounds)
    within("(actions times grid payoffs) squared", (len(arms) * len(points)) ** 2, MAX_RESPONSES)
    low, high = points[0], points[-1]
    limits = Bounds(low, high)

    def answers(a: int, b: int) -> dict[tuple[Fraction, Fraction], Move]:
        return {
            (x, y): ask(rule, (arms[a], x), [((arms[b], y), 1)], limits, arms)
            for x, y in product(points, repeat=2)
        }

    def defeat(a: int, b: int, first: Lottery, second: Lottery) -> BanditVerdict | None:
        used = {arms[a]: first, arms[b]: second}
        bandit = Bandit({arm: used.get(arm, low) for arm in arms}, limits)
        state = (arms[a], arms[b])
        value = expected_improvement(bandit, rule, state)
        found = Counterexample(bandit, state, value, limits)
        return BanditVerdict(False, found, points) if value < 0 else None

    table = {(a, b): answers(a, b) for a, b in product(range(len(arms)), repeat=2)}
    for (a, b), moves in table.items():
        for (x, y), move in moves.items():
            if not move.keys() <= {a, b}:
                # Both observed arms pay alike, and more than every arm that nobody was seen to use.
                same = _mixture((ONE / 3, {point: ONE}) for point in (x, y, high))
                if (verdict := defeat(a, b, same, same)) is not None:
                    return verdict
    rates = {}
    for a, b in combinations(range(len(arms)), 2):
        net = {
            (x, y): move.get(b, ZERO) - table[b, a][y, x].get(a, ZERO)
            for (x, y), move in table[a, b].items()
        }
        rate = rates[arms[a], arms[b]] = net[low, high] / (high - low)
        if rate < 0 or not all(_is_zero(flow - rate * (y - x)) for (x, y), flow in net.items()):
            for first, second in _misleading(net, points):
                if (verdict := defeat(a, b, first, second)) is not None:
                    return verdict
    dominant = all(_is_zero(rate * (high - low) - 1) for rate in rates.values())
    return BanditVerdict(True, None, points, rates, dominant)


def _is_zero(chance: Number) -> bool:
    return abs(chance) <= ROUNDING if isinstance(chance, float) else chance == 0


def _mixture(parts: Iterable[tuple[Fraction, Lottery]]) -> Lottery:
    return sum_by_key((x, weight * p) for weight, lottery in parts for x, p in lottery.items())


def _equal_means(points: Points) -> Iterator[tuple[Lottery, Lottery]]:
    """Pairs of lotteries with one mean strictly between the bounds, the simplest first."""
    low, high = points[0], points[-1]

    def extremes(mean: Fraction) -> Lottery:
        return {low: (high - mean) / (high - low), high: (mean - low) / (high - low)}

    for x in points[1:-1]:
        yield {x: ONE}, extremes(x)
        yield extremes(x), {x: ONE}
    for quarters in (2, 1, 3):
        mean = low + (high - low) * quarters / 4
        spanning = [
            _mixture([(ONE / 4, {x: ONE}), (ONE * 3 / 4, extremes((4 * mean - x) / 3))])
            for x in points
        ]
        yield from product(spanning, repeat=2)


def _misleading(net: Net, points: Points) -> Iterator[tuple[Lottery, Lottery]]:
    """Pairs of lotteries between which the net flow runs towards the lower mean."""

    def flow(first: Lottery, second: Lottery) -> Number:
        return total(p * q * net[x, y] for x, p in first.items() for y, q in second.items())

    yield from (({x: ONE}, {y: ONE}) for (x, y), drift in net.items() if drift * (y - x) < 0)
    for pair in _equal_means(points):
        if _is_zero(drift := flow(*pair)):
            continue
        favoured, worse, share = int(drift > 0), list(pair), ONE
        while share == 1 or flow(*worse) / drift < 0.5:
            share /= 2
            worse[favoured] = _mixture([(1 - share, pair[favoured]), (share, {points[0]: ONE})])
        yield worse[0], worse[1]
