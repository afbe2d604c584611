"""Any rule, made more reluctant: a way to try to escape propositions 3.1 and 3.2."""

from collections.abc import Iterable

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import ONE, Number, read_bounds, real
from rfimlib.imitation.moves import read_rule
from rfimlib.imitation.rules import Choice, Outcome, Rule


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
