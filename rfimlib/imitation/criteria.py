"""The paper's two criteria, eq. 1 and eq. 2, at one state.

In a bandit, with shares p and mean payoffs π_a, they are Σ_ab flow(a→b)·(π_b − π_a) and
Σ_b (p′_b − p_b)·π_b, which are the same sum in two orders.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rfimlib._base import checks
from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import ONE, Bounds, Number, hull, read_bounds, total, weighted_sum
from rfimlib.imitation.bandits import Bandit
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.moves import (
    Moves,
    Rule,
    Sampler,
    Transition,
    moves_at,
    read_rule,
    within_budget,
)
from rfimlib.imitation.states import Action, State, StateLike


def expected_improvement(
    game: SymmetricGame | Bandit,
    rule: Rule,
    state: StateLike,
    bounds: tuple[Number, Number] | None = None,
) -> Number:
    """Compute what a random player gains by following the rule while the others stay.

    This is eq. 1 of Ania (2000): (1/n)·Σ_i Σ_b F_b(i)·π(b, a_−i) − π̄(a), where F_b(i) is the
    probability that the rule takes player i to action b, and π̄(a) is the average payoff.

    Parameters
    ----------
    game : SymmetricGame or Bandit
        The game played.
    rule : Rule
        A function `rule(own, others, bounds)`.
    state : sequence or mapping
        One action for each player, in any order, or a mapping or Series of counts.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the game's.

    Returns
    -------
    Fraction or float
        A Fraction unless a payoff or probability is a float.

    Examples
    --------
    >>> game = im.bertrand(3, prices=range(9), cost=2, demand=lambda p: 10 - p)
    >>> im.expected_improvement(game, im.imitate_the_best, (4, 4, 6))
    Fraction(4, 3)
    """
    counts, limits = _read(game, rule, state, bounds)
    if isinstance(game, SymmetricGame):
        return improvement(game, counts, moves_at(game, rule, counts, limits), limits)
    flows, means = _flows(game, rule, counts, limits)
    return limits.denoised((flows * (means - means[:, None])).sum(), flows.sum())


def average_payoff_change(
    game: SymmetricGame | Bandit,
    rule: Rule,
    state: StateLike,
    bounds: tuple[Number, Number] | None = None,
) -> Number:
    """Compute the expected change in the average payoff when everybody follows the rule.

    This is eq. 2 of Ania (2000): Σ_a′ Π_i F_a′i(i)·π̄(a′) − π̄(a), over the next states a′.
    In a bandit it equals `expected_improvement`.

    Parameters
    ----------
    game : SymmetricGame or Bandit
        The game played.
    rule : Rule
        A function `rule(own, others, bounds)`.
    state : sequence or mapping
        One action for each player, in any order, or a mapping or Series of counts.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the game's.

    Returns
    -------
    Fraction or float
        A Fraction unless a payoff or probability is a float.

    Examples
    --------
    >>> game = im.bertrand(3, prices=range(9), cost=2, demand=lambda p: 10 - p)
    >>> im.average_payoff_change(game, im.imitate_the_best, (1, 4, 6))
    Fraction(43, 6)
    """
    counts, limits = _read(game, rule, state, bounds)
    if isinstance(game, SymmetricGame):
        [transition] = within_budget([Transition(counts, moves_at(game, rule, counts, limits))])
        return payoff_change(game, counts, transition, limits)
    flows, means = _flows(game, rule, counts, limits)
    return limits.denoised((flows.sum(axis=0) - flows.sum(axis=1)) @ means, flows.sum())


def switching_chances(
    game: SymmetricGame, rule: Rule, state: StateLike, bounds: tuple[Number, Number] | None = None
) -> dict[Action, Number]:
    """Compute the probability that the rule takes each player to another action.

    Parameters
    ----------
    game : SymmetricGame
        The game played.
    rule : Rule
        A function `rule(own, others, bounds)`.
    state : sequence or mapping
        One action for each player, in any order, or a mapping or Series of counts.
    bounds : pair of numbers, optional
        The (α, ω) that the rule is told; by default the game's.

    Returns
    -------
    dict
        For each action in use, the probability that one of its players leaves it.

    Examples
    --------
    >>> game = im.bertrand(3, prices=range(9), cost=2, demand=lambda p: 10 - p)
    >>> im.switching_chances(game, im.imitate_if_better, (4, 5, 6))
    {4: Fraction(0, 1), 5: Fraction(1, 2), 6: Fraction(1, 2)}
    """
    counts, limits = _read(checks.instance("game", game, SymmetricGame), rule, state, bounds)
    groups = zip(counts, moves_at(game, rule, counts, limits), strict=True)
    return {
        game.actions[own]: total(p for action, p in move.items() if action != own)
        for (own, _), move in groups
    }


def improvement(game: SymmetricGame, state: State, moves: Moves, bounds: Bounds) -> Number:
    now = game.payoffs_at(state)
    gains, moving = [], 0.0
    for (source, count), move in zip(state, moves, strict=True):
        for target, chance in move.items():
            if target != source:
                gain = game.payoff_after(state, source, target) - now[source]
                gains.append((count, gain if chance is ONE else gain * chance))
                moving += count * float(chance)
    mean = weighted_sum(gains, game.n_players)
    exact = not any(type(x) is float for part in (now, *moves) for x in part.values())
    return bounds.denoised(mean if exact else float(mean), moving / game.n_players)


def payoff_change(
    game: SymmetricGame, state: State, transition: Transition, bounds: Bounds
) -> Number:
    weights = transition.weights()
    cases = sum(weights.values())
    moving = cases - weights.pop(state, 0)
    terms = [(weight, game.average_at(following)) for following, weight in weights.items()]
    change = weighted_sum([*terms, (-moving, game.average_at(state))], cases)
    return bounds.denoised(change if transition.exact else float(change), moving / cases)


def shared_bounds(games: Sequence[SymmetricGame | Bandit], bounds: object) -> Bounds:
    """The bounds given, which must hold every payoff, or else the widest of the games' own."""
    if bounds is None:
        return hull(end for game in games for end in game.bounds)
    limits = read_bounds(bounds)
    for game in games:
        if not limits.low <= game.bounds.low <= game.bounds.high <= limits.high:
            for end in game.payoff_range:
                limits.admit("each payoff", end)
    return limits


def read_state(game: object, state: StateLike, name: str, any_size: bool = False) -> State:
    if isinstance(game, SymmetricGame) and not any_size:
        return game.read(state, name)
    if isinstance(game, SymmetricGame | Bandit):
        return game.actions.state(name, state)
    raise TypeError(f"game must be a SymmetricGame or a Bandit, got {shown(game)}")


def _read(
    game: SymmetricGame | Bandit, rule: Rule, state: StateLike, bounds: object
) -> tuple[State, Bounds]:
    read_rule(rule)
    return read_state(game, state, "state"), shared_bounds([game], bounds)


def _flows(
    bandit: Bandit, rule: Rule, state: State, bounds: Bounds
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The expected share that leaves each arm (rows) for each other, and the arms' means."""
    size = sum(count for _, count in state)
    results = [
        (arm, (bandit.actions[arm], payoff), chance * count / size)
        for arm, count in state
        for payoff, chance in bandit.arms[bandit.actions[arm]].items()
    ]
    arms, outcomes, shares = zip(*results, strict=True)
    frequencies = np.array(shares, object)
    sampler = Sampler(rule, outcomes, bandit.actions, bounds, bandit.samples, exact=True)
    flows = np.zeros((len(bandit.actions),) * 2, object)
    np.add.at(flows, list(arms), frequencies[:, None] * sampler.choices(frequencies))
    np.fill_diagonal(flows, 0)
    return flows, np.array(list(bandit.means.values()), object)
