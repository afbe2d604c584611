"""How agents decide: learners (eqs. 12-14), imitators, and mixtures of them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from types import MappingProxyType
from typing import TypeAlias

from rfimlib._base import checks

ESTIMATES = ("surplus", "fraction")
MAX_GROUPS = 100


@dataclass(frozen=True)
class Learning:
    """Each period, a ← (1 − μ)·a + μ·target, where g is 1 for a buyer and Δ for a non-buyer.

    estimates: "surplus" is s-learning, target = g·(δ + x + jη);
        "fraction" is η-learning, target = δ + x + g·jη.
    learning_rate: μ, in (0, 1].
    nonbuyer_weight: Δ, at least 0. Above 1 it is regret.
    intensity: β. An agent buys with probability 1/(1 + exp(−β·a)), or if a ≥ 0 when β = ∞.
    """

    estimates: str = "surplus"
    learning_rate: float = 1.0
    nonbuyer_weight: float = 1.0
    intensity: float = math.inf

    def __post_init__(self) -> None:
        checked = {
            "estimates": checks.one_of("estimates", self.estimates, ESTIMATES),
            "learning_rate": checks.number("learning_rate", self.learning_rate, 0, 1, True),
            "nonbuyer_weight": checks.number("nonbuyer_weight", self.nonbuyer_weight, 0),
            "intensity": checks.number("intensity", self.intensity, 0, math.inf),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True)
class Imitation:
    """Each period, look at one other agent, and copy with probability min(1, θ·payoff gap).

    rate: θ, at least 0. Nobody copies an agent who earned less.
    """

    rate: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "rate", checks.number("rate", self.rate, 0))


Kind: TypeAlias = Learning | Imitation
_PLAIN = Learning(), Imitation()


def _refuse_additions(rule: object, plain: object) -> None:
    """The kernel reads a rule's parameters, and would pass over whatever a subclass adds."""
    if type(rule) is not type(plain):
        names = set(dir(rule)) - set(dir(plain))
        if added := sorted(n for n in names if n == "__call__" or not n.startswith("__")):
            raise TypeError(
                f"rule must be a plain {type(plain).__name__}, got a {type(rule).__name__}, "
                f"whose {', '.join(added)} would never be used"
            )


@dataclass(frozen=True, init=False)
class Mixture:
    """Groups that follow different rules: `Mixture({rule: share, ...})`, or a list of pairs.

    The shares sum to 1. Agents are dealt into the groups at random, whatever their tastes.
    """

    rules: tuple[Kind, ...]
    shares: tuple[float, ...]

    def __init__(self, groups: Mapping[Kind, float] | Iterable[tuple[Kind, float]]) -> None:
        try:
            pairs = groups.items() if isinstance(groups, Mapping) else groups
            rules, shares = zip(*pairs, strict=True)
        except (TypeError, ValueError):
            raise TypeError(
                f"groups must be one or more (rule, share) pairs, got {checks.shown(groups)}"
            ) from None
        checks.whole("the number of groups", len(rules), 1, MAX_GROUPS)
        for rule in rules:
            if not isinstance(rule, Kind):
                raise TypeError(
                    f"a group's rule must be a Learning or an Imitation, got {checks.shown(rule)}"
                )
            _refuse_additions(rule, _PLAIN[isinstance(rule, Imitation)])
        shares = tuple(checks.number("share", share, 0, 1) for share in shares)
        if not math.isclose(sum(shares), 1, rel_tol=1e-7):
            raise ValueError(
                f"shares must sum to 1, got {shares}, which sum to {sum(shares):.10g}. "
                "Two equal rules as keys of one dict count once: pass a list of pairs."
            )
        object.__setattr__(self, "rules", rules)
        object.__setattr__(self, "shares", shares)

    def edges(self, n_agents: int) -> list[int]:
        """Where each group starts, and the last one ends. Sizes are within one agent of exact."""
        totals = list(accumulate(self.shares))
        return [0, *(round(total / totals[-1] * n_agents) for total in totals)]


Rule: TypeAlias = Kind | Mixture

RULES: Mapping[str, Learning] = MappingProxyType(
    {
        "myopic": Learning(),
        "fictitious play": Learning(learning_rate=0.5),
        "weighted belief": Learning(learning_rate=0.5, nonbuyer_weight=0.5),
        "reinforcement": Learning(learning_rate=0.5, nonbuyer_weight=0),
        "regret": Learning(learning_rate=0.5, nonbuyer_weight=1.5),
    }
)
_MYOPIC = Mixture([(RULES["myopic"], 1)])


def preset(name: str, estimates: str = "surplus") -> Learning:
    """A named rule, at the paper's μ and Δ."""
    rule = RULES[checks.one_of("name", name, RULES)]
    return Learning(estimates, rule.learning_rate, rule.nonbuyer_weight)


def as_mixture(rule: object) -> Mixture:
    """Any rule as a mixture, which may have a single group."""
    if isinstance(rule, Kind):
        return Mixture([(rule, 1.0)])
    if isinstance(rule, Mixture):
        _refuse_additions(rule, _MYOPIC)
        return rule
    raise TypeError(f"rule must be a Learning, an Imitation or a Mixture, got {checks.shown(rule)}")
