"""Games against nature (section 2): bandits, and two populations that each face one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import product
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
    read_pair,
    real,
    sum_by_key,
    total,
)
from rfimlib.imitation.limits import MAX_SAMPLES, MAX_STATES, within
from rfimlib.imitation.states import Action, Actions, StateLike

SIDES = ("rows", "columns")


def gamble(prize: Number, chance: Number, otherwise: Number = ZERO) -> dict[Number, Number]:
    """Make an arm with two payoffs, for a `Bandit`.

    Parameters
    ----------
    prize : number
        The payoff on winning.
    chance : number
        The probability of winning.
    otherwise : number
        The payoff on losing. It may equal `prize`.

    Returns
    -------
    dict
        `{payoff: probability}`.

    Examples
    --------
    >>> im.gamble(10, chance=0.25)
    {Fraction(10, 1): 0.25, Fraction(0, 1): 0.75}
    """
    won, lost, p = real("prize", prize), real("otherwise", otherwise), real("chance", chance, 0, 1)
    return {won: ONE} if won == lost else {won: p, lost: 1 - p}


class Bandit:
    """A multi-armed bandit: each action pays from its own lottery, whatever others do.

    See Ania (2000), section 2. A state may have any number of agents.

    Parameters
    ----------
    arms : mapping
        From each action to a sure payoff, or to `{payoff: probability}`.
    bounds : pair of numbers, optional
        (α, ω); by default the lowest and highest payoff listed.
    samples : int
        How many role models a rule is shown, drawn with replacement.

    Attributes
    ----------
    actions : tuple
        The keys of `arms`.
    arms : dict
        `{payoff: probability}` for each action.
    means : dict
        The mean payoff of each action.
    bounds, payoff_range : Bounds
        (α, ω), and the lowest and highest payoff listed.
    samples : int
        As given.

    Examples
    --------
    >>> im.Bandit({"safe": 0.3, "risky": im.gamble(1, chance=0.4)}).means
    {'safe': 0.3, 'risky': 0.4}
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


class TwoPopulationGame:
    """A two-player game between two populations (Ania 2000, section 2).

    Each agent meets a random member of the other population, and learns from a role model in
    its own. While the other population stands still, it faces a bandit.

    Parameters
    ----------
    rows, columns : sequence
        The actions of each population.
    payoff : function or mapping
        `payoff(row, column)`, or a table keyed by `(row, column)`, gives the pair of payoffs.
    bounds : pair of numbers, optional
        (α, ω) for both populations; by default the lowest and highest payoff.

    Attributes
    ----------
    actions : pair of tuples
        The rows and the columns.
    payoffs : pair of nested lists
        For each population, the payoff of each own action against each of the other's.
    bounds : Bounds
        (α, ω).

    Examples
    --------
    >>> pennies = im.TwoPopulationGame("HT", "HT", lambda r, c: (1, 0) if r == c else (0, 1))
    >>> pennies.bandit("rows", opponents={"H": 3, "T": 1}).means
    {'H': Fraction(3, 4), 'T': Fraction(1, 4)}
    """

    def __init__(
        self,
        rows: Iterable[Action],
        columns: Iterable[Action],
        payoff: Callable[[Action, Action], object] | Mapping[Any, object],
        bounds: tuple[Number, Number] | None = None,
    ) -> None:
        self.actions = (Actions(rows, "rows"), Actions(columns, "columns"))
        rows, columns = self.actions
        within("rows times columns", len(rows) * len(columns), MAX_STATES)
        cells = list(product(rows, columns))
        if callable(payoff):
            payoff = {cell: payoff(*cell) for cell in cells}
        if not isinstance(payoff, Mapping):
            raise TypeError(f"payoff must be a function or a table, got {shown(payoff)}")
        if odd := set(payoff) ^ set(cells):
            raise ValueError(
                f"payoff must have one entry for each (row, column), got a mismatch at {shown(odd)}"
            )
        table = {
            cell: [real("payoff", x) for x in read_pair("each payoff", pair, "(row's, column's)")]
            for cell, pair in payoff.items()
        }
        extremes = hull(x for pair in table.values() for x in pair)
        self.bounds = extremes if bounds is None else read_bounds(bounds)
        for end in extremes:
            self.bounds.admit("each payoff", end)
        self.payoffs = (
            [[table[row, column][0] for column in columns] for row in rows],
            [[table[row, column][1] for row in rows] for column in columns],
        )

    def bandit(self, side: str, opponents: StateLike) -> Bandit:
        """What the "rows" or the "columns" face while the other population keeps its state."""
        own = SIDES.index(checks.one_of("side", side, SIDES))
        state = self.actions[1 - own].state("opponents", opponents)
        size = sum(count for _, count in state)
        arms = {
            action: sum_by_key((payoffs[other], ONE * count / size) for other, count in state)
            for action, payoffs in zip(self.actions[own], self.payoffs[own], strict=True)
        }
        return Bandit(arms, self.bounds)
