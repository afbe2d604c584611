"""Ready-made games."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache

from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ZERO, Number, real, total
from rfimlib.imitation.games import Formula, Payoffs, SymmetricGame
from rfimlib.imitation.states import (
    MAX_ACTIONS,
    MAX_RECORD,
    MAX_STATES,
    Action,
    Actions,
    State,
    within,
)


def _function(name: str, value: object) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function of one number, got {shown(value)}")


def bertrand(
    n_players: int, prices: Iterable[Action], cost: Number, demand: Callable[[Action], object]
) -> SymmetricGame:
    """Example 3.3: the m firms with the lowest price p each earn (p − cost)·demand(p)/m."""
    _function("demand", demand)
    actions, cost = Actions(prices, "prices"), real("cost", cost)
    levels = [real("prices", price) for price in actions]
    profits = [
        (level - cost) * real(f"demand({price})", demand(price), low=0)
        for level, price in zip(levels, actions, strict=True)
    ]
    ascending = sorted(range(len(levels)), key=levels.__getitem__)
    rank = {action: place for place, action in enumerate(ascending)}
    nothing = 0.0 if any(isinstance(profit, float) for profit in profits) else ZERO

    @lru_cache(MAX_ACTIONS)
    def share(action: int, sellers: int) -> Number:
        return profits[action] / sellers

    def at(state: State) -> Payoffs:
        cheapest, sellers = min(state, key=lambda group: rank[group[0]])
        return {a: share(a, sellers) if a == cheapest else nothing for a, _ in state}

    def extremes() -> list[Number]:
        # The highest price sells only when everybody asks it.
        alone = [x for action in ascending[:-1] for x in (profits[action], nothing)]
        return [*alone, profits[ascending[-1]] / n_players]

    return SymmetricGame(n_players, actions, Formula(at, extremes), name="Bertrand")


def cournot(
    n_players: int,
    quantities: Iterable[Action],
    cost: Number,
    price: Callable[[Action], object],
    bounds: tuple[Number, Number] | None = None,
) -> SymmetricGame:
    """A firm that makes q of a total Q earns q·(price(Q) − cost)."""
    _function("price", price)
    actions, cost = Actions(quantities, "quantities"), real("cost", cost)
    levels = [real("quantities", quantity, low=0) for quantity in actions]
    # Integers add faster than Fractions, and any `price` function accepts them.
    sizes = [int(q) if not isinstance(q, float) and q.denominator == 1 else q for q in levels]

    @lru_cache(MAX_STATES)
    def margin(supply: Number) -> Number:
        return real(f"price({supply})", price(supply)) - cost

    def at(state: State) -> Payoffs:
        unit = margin(total(sizes[action] * count for action, count in state))
        return {action: unit * levels[action] for action, _ in state}

    def extremes() -> list[Number]:
        rivals: set[Number] = {0}
        for _ in range(n_players - 1):
            # The totals only grow, so this estimate refuses a large game before the work is done.
            sums = n_players * len(rivals) * len(sizes)
            within("firms times quantities times totals", sums, MAX_RECORD, "; pass bounds=")
            rivals = {supply + size for supply in rivals for size in sizes}
        return [margin(supply + size) * size for supply in rivals for size in sizes]

    return SymmetricGame(n_players, actions, Formula(at, extremes), bounds, "Cournot")


def market(n_players: int, j: Number, delta: Number) -> SymmetricGame:
    """The market with identical tastes: "buy" pays δ + jη, and "out" pays 0."""
    j, delta = real("j", j, low=0), real("delta", delta)

    def surplus(buyers: int) -> Number:
        return delta + j * buyers / n_players

    nothing = 0.0 if isinstance(delta + j, float) else ZERO

    def at(state: State) -> Payoffs:
        return {action: surplus(count) if action else nothing for action, count in state}

    formula = Formula(at, lambda: (nothing, surplus(1), surplus(n_players)))
    return SymmetricGame(n_players, ("out", "buy"), formula, name="market")


def example_3_2() -> tuple[SymmetricGame, ...]:
    """G1 to G4: three players, paid alike, for whom only trivial rules are safe."""
    states = ("LLL", "LLR", "LRR", "RRR")
    rows = {"G1": (1, 2, -2, 1), "G2": (1, -2, 2, 1), "G3": (1, 2, -2, -2), "G4": (-2, -2, 2, 1)}
    return tuple(
        SymmetricGame(3, "LR", dict(zip(states, row, strict=True)), (-2, 2), name)
        for name, row in rows.items()
    )
