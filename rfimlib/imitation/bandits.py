"""Multi-armed bandits (section 2): action a pays x with probability P_a(x), whatever others do."""

from collections.abc import Mapping
from typing import Any

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import (
    ONE,
    ZERO,
    Number,
    distribution,
    hull,
    read_bounds,
    real,
    total,
)
from rfimlib.imitation.limits import MAX_SAMPLES
from rfimlib.imitation.states import Action, Actions


def gamble(prize: Number, chance: Number, otherwise: Number = ZERO) -> dict[Number, Number]:
    """An arm that pays `prize` with probability `chance`. Its two payoffs may be equal."""
    won, lost, p = real("prize", prize), real("otherwise", otherwise), real("chance", chance, 0, 1)
    return {won: ONE} if won == lost else {won: p, lost: 1 - p}


class Bandit:
    """`arms` maps each action to a sure payoff or to `{payoff: probability}`.

    A rule is shown `samples` role models, drawn with replacement. `bounds` default to the
    lowest and highest payoff listed.
    """

    def __init__(
        self,
        arms: Mapping[Action, Any],
        bounds: tuple[Number, Number] | None = None,
        samples: int = 1,
    ) -> None:
        if not isinstance(arms, Mapping):
            raise TypeError(f"arms must map each action to its payoffs, got {shown(arms)}")
        self.actions = Actions(list(arms), "arms")
        self.samples = checks.whole("samples", samples, 1, MAX_SAMPLES)
        self.arms: dict[Action, dict[Number, Number]] = {}
        listed: list[Number] = []
        for action, arm in zip(self.actions, arms.values(), strict=True):
            name = f"arms[{shown(action)}]"
            entries = arm.items() if isinstance(arm, Mapping) else [(arm, 1)]
            lottery = {real(f"each payoff in {name}", x): chance for x, chance in entries}
            self.arms[action] = distribution(name, lottery)
            listed += lottery
        self.bounds = hull(listed) if bounds is None else read_bounds(bounds)
        self.payoff_range = hull(self.bounds.admit("each payoff in arms", x) for x in listed)
        self.means = {a: total(x * p for x, p in arm.items()) for a, arm in self.arms.items()}

    def __repr__(self) -> str:
        arms = (
            f"{action!r} pays " + ", ".join(f"{x} with probability {p}" for x, p in arm.items())
            for action, arm in self.arms.items()
        )
        return f"<bandit: {'; '.join(arms)}>"
