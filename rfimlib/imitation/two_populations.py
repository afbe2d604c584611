"""A two-player game between two populations (section 2).

Each agent meets a random member of the other population and learns from its own. While the
other population stands still, it faces a bandit.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ONE, ZERO, Number, hull, read_bounds, real, two
from rfimlib.imitation.bandits import Bandit
from rfimlib.imitation.limits import MAX_STATES, within
from rfimlib.imitation.states import Action, Actions, StateLike

SIDES = ("rows", "columns")


class TwoPopulationGame:
    """`payoff(row, column)`, or a table keyed by `(row, column)`, gives both players' payoffs.

    The populations share `bounds`, which default to the lowest and highest payoff.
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
            cell: [real("payoff", x) for x in two("each payoff", pair, "(row's, column's)")]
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
        """For each population, the payoff of each own action against each of the other's."""

    def bandit(self, side: str, opponents: StateLike) -> Bandit:
        """What the "rows" or the "columns" face while the other population keeps its state."""
        own = SIDES.index(checks.one_of("side", side, SIDES))
        state = self.actions[1 - own].state("opponents", opponents)
        size = sum(count for _, count in state)
        arms: dict[Action, dict[Number, Number]] = {}
        for action, payoffs in zip(self.actions[own], self.payoffs[own], strict=True):
            arm = arms[action] = {}
            for other, count in state:
                arm[payoffs[other]] = arm.get(payoffs[other], ZERO) + ONE * count / size
        return Bandit(arms, self.bounds)
