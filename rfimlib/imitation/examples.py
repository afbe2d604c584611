"""Ready-made games."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache

from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ZERO, Number, real, total
from rfimlib.imitation.games import Formula, Payoffs, SymmetricGame
from rfimlib.imitation.limits import MAX_ACTIONS, MAX_RECORD, MAX_STATES, within
from rfimlib.imitation.states import Action, Actions, State


def _function(name: str, value: object) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function of one number, got {shown(value)}")


def bertrand(
    n_players: int, prices: Iterable[Action], cost: Number, demand: Callable[[Action], object]
) -> SymmetricGame:
    """Make the price competition of Ania (2000), example 3.3.

    The m firms with the lowest price p each earn (p − cost)·demand(p)/m, and the others 0.

    Parameters
    ----------
    n_players : int
        The number of firms.
    prices : sequence of numbers
        The actions.
    cost : number
        The cost of one unit.
    demand : function
        The quantity sold at a price. It may not be negative.

    Returns
    -------
    SymmetricGame
        It knows its bounds at any size.

    Examples
    --------
    >>> game = im.bertrand(3, prices=range(9), cost=2, demand=lambda p: 10 - p)
    >>> game.payoffs((4, 4, 6))
    {4: Fraction(6, 1), 6: Fraction(0, 1)}
    """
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
    """Make a quantity competition: a firm that makes q of a total Q earns q·(price(Q) − cost).

    Parameters
    ----------
    n_players : int
        The number of firms.
    quantities : sequence of numbers
        The actions, none negative.
    cost : number
        The cost of one unit.
    price : function
        The price at a total quantity. It is used as given, even below 0.
    bounds : pair of numbers, optional
        (α, ω); by default the lowest and highest payoff. Needed past a few hundred firms.

    Returns
    -------
    SymmetricGame
        The game.

    Examples
    --------
    >>> game = im.cournot(3, quantities=range(7), cost=3, price=lambda total: 15 - total)
    >>> game.payoffs((3, 3, 4))
    {3: Fraction(6, 1), 4: Fraction(8, 1)}
    """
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
    """Make the market with identical tastes: "buy" pays δ + jη, and "out" pays 0.

    Parameters
    ----------
    n_players : int
        The number of agents. The share of buyers η counts the agent itself.
    j : number
        The strength of social influence, at least 0.
    delta : number
        δ, the willingness to pay less the price.

    Returns
    -------
    SymmetricGame
        Its actions are "out" and "buy".

    Examples
    --------
    >>> im.market(4, j=4, delta=-2).payoffs({"buy": 3, "out": 1})
    {'out': Fraction(0, 1), 'buy': Fraction(1, 1)}
    """
    j, delta = real("j", j, low=0), real("delta", delta)

    def surplus(buyers: int) -> Number:
        return delta + j * buyers / n_players

    nothing = 0.0 if isinstance(delta + j, float) else ZERO

    def at(state: State) -> Payoffs:
        return {action: surplus(count) if action else nothing for action, count in state}

    formula = Formula(at, lambda: (nothing, surplus(1), surplus(n_players)))
    return SymmetricGame(n_players, ("out", "buy"), formula, name="market")


def example_3_2() -> tuple[SymmetricGame, ...]:
    """Make the four games of Ania (2000), example 3.2.

    Three players choose L or R and are paid alike, within [−2, 2]. No non-trivial rule is
    improving, or payoff increasing, in all four.

    Returns
    -------
    tuple of SymmetricGame
        G1, G2, G3 and G4.

    Examples
    --------
    >>> [int(game.payoffs("LLR")["L"]) for game in im.example_3_2()]
    [2, -2, 2, -2]
    """
    states = ("LLL", "LLR", "LRR", "RRR")
    rows = {"G1": (1, 2, -2, 1), "G2": (1, -2, 2, 1), "G3": (1, 2, -2, -2), "G4": (-2, -2, 2, 1)}
    return tuple(
        SymmetricGame(3, "LR", dict(zip(states, row, strict=True)), (-2, 2), name)
        for name, row in rows.items()
    )
