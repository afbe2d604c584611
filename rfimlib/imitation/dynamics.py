"""Populations over time: seeded simulations, and their limit for infinitely many agents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_PERIODS
from rfimlib._base.streams import Rng
from rfimlib.imitation.arithmetic import Number, distribution, read_pair
from rfimlib.imitation.bandits import Bandit, TwoPopulationGame
from rfimlib.imitation.criteria import read_state
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import MAX_PLAYERS, MAX_RECORD, within
from rfimlib.imitation.moves import Rule
from rfimlib.imitation.revision import Amounts, Revision, Step, iterate, mean_flow, sampled
from rfimlib.imitation.states import Action, Actions, State, StateLike, nearest_counts

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Path:
    """One population in periods 0, 1, …, as `replicator` returns it.

    Attributes
    ----------
    actions : tuple
        The actions, in the order of the columns.
    shares : ndarray
        The share of each action (columns) in each period (rows).
    average_payoff : ndarray
        For each period; where payoffs are random, its expectation given the period's actions.

    Examples
    --------
    >>> path = im.replicator(im.Bandit({"A": 0, "B": 1}), im.imitate_if_better, "AB", periods=1)
    >>> path.to_dataframe()
       period  share_A  share_B  average_payoff
    0       0     0.50     0.50            0.50
    1       1     0.25     0.75            0.75
    """

    actions: Actions
    shares: Floats = field(repr=False)
    average_payoff: Floats = field(repr=False)

    def share(self, action: Action) -> Floats:
        """The share of one action in each period."""
        return self.shares[:, self.actions.position("action", action)]

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each period: `period`, `share_<action>` for each action, `average_payoff`."""
        table = _by_action("share", self.actions, self.shares)
        table.insert(0, "period", table.index)
        return table.assign(average_payoff=self.average_payoff)


@dataclass(frozen=True, eq=False)
class Run(Path):
    """A simulated `Path`, as `simulate` returns it.

    Attributes
    ----------
    actions, shares, average_payoff
        As in `Path`.
    counts : ndarray
        The number of agents on each action (columns) in each period (rows).
    seed : int
        Passing it as `rng` repeats the run.

    Examples
    --------
    >>> run = im.simulate(im.market(2, j=4, delta=-1), im.imitate_the_best, ["out", "buy"], 1)
    >>> run.to_dataframe()
       period  share_out  share_buy  average_payoff  count_out  count_buy
    0       0        0.5        0.5             0.5          1          1
    1       1        0.0        1.0             3.0          0          2
    """

    counts: NDArray[np.int64] = field(repr=False)
    seed: int

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each period: the columns of a `Path`, then `count_<action>` for each action."""
        return super().to_dataframe().join(_by_action("count", self.actions, self.counts))


def simulate(
    game: SymmetricGame | Bandit,
    rule: Rule,
    start: StateLike,
    periods: int = 100,
    mistakes: Number = 0,
    rng: Rng = None,
) -> Run:
    """Simulate a finite population in which everybody follows the rule each period.

    Parameters
    ----------
    game : SymmetricGame or Bandit
        The game played.
    rule : Rule
        A function `rule(own, others, bounds)`.
    start : sequence or mapping
        One action for each player, or a mapping or Series of counts.
    periods : int
        The number of updates.
    mistakes : number
        The probability that a player picks uniformly among all actions instead.
    rng : int or numpy.random.Generator, optional
        The source of randomness.

    Returns
    -------
    Run
        Counts, shares and average payoffs in periods 0 to `periods`.

    Examples
    --------
    >>> game = im.bertrand(3, prices=range(9), cost=2, demand=lambda p: 10 - p)
    >>> im.simulate(game, im.imitate_the_best, (4, 5, 6), periods=2, rng=0).share(4).round(2)
    array([0.33, 1.  , 1.  ])
    """
    state = read_state(game, start, "start")
    seed, revision = sampled(rule, mistakes, rng)
    _check_length(periods, [game.actions])
    step = revision.in_bandit(game) if isinstance(game, Bandit) else revision.in_game(game)
    return _runs(step, [game.actions], [state], periods, seed)[0]


def replicator(
    game: SymmetricGame | Bandit,
    rule: Rule,
    start: StateLike,
    periods: int = 100,
    mistakes: Number = 0,
) -> Path:
    """Compute the path of an infinite population (Ania 2000, section 2).

    For the proportional rules it is the replicator equation p′_a = p_a + r·p_a·(π_a − π̄), with
    r = θ for proportional imitation and 1/(ω − α) for proportional observation. For k
    observations in turn, r = (1 − (1 − q̄)ᵏ)/(π̄ − α) with q̄ = (π̄ − α)/(ω − α), which tends to
    Maynard Smith's 1/(π̄ − α).

    In a game of up to 100 players, the population is matched at random into groups that play
    it. That is limited to 500,000 payoffs (own actions times states of the others), and 447
    distinct ones for a rule that is not proportional. With more players, or from 20 past that
    limit, everybody plays against the shares, at the nearest whole numbers of players.

    Parameters
    ----------
    game : SymmetricGame or Bandit
        The game played.
    rule : Rule
        In a bandit, any rule. In a symmetric game, one of the library's that draw role models.
    start : sequence or mapping
        A state of any size, which gives the shares, or the shares themselves, to seven places.
    periods : int
        The number of updates.
    mistakes : number
        The probability that a player picks uniformly among all actions instead.

    Returns
    -------
    Path
        Shares and average payoffs in periods 0 to `periods`.

    Examples
    --------
    >>> bandit = im.Bandit({"A": 0, "B": 1})
    >>> im.replicator(bandit, im.proportional_imitation, {"A": 1, "B": 1}, periods=2).share("B")
    array([0.5   , 0.75  , 0.9375])
    """
    # Only the shares matter, so the start need not have as many players as the game.
    state = read_state(game, _as_counts(start), "start", any_size=True)
    revision = Revision(rule, mistakes, mean_flow)
    _check_length(periods, [game.actions])
    step = revision.in_bandit(game) if isinstance(game, Bandit) else revision.in_limit(game)
    return _paths(step, [game.actions], [state], periods)[0]


def simulate_two_populations(
    game: TwoPopulationGame,
    rule: Rule,
    start: tuple[StateLike, StateLike],
    periods: int = 100,
    mistakes: Number = 0,
    rng: Rng = None,
) -> tuple[Run, ...]:
    """Simulate two populations that play each other and learn at once.

    Parameters
    ----------
    game : TwoPopulationGame
        The game played.
    rule : Rule
        The rule of both populations.
    start : pair of states
        The rows' and the columns', each a sequence of actions or a mapping to counts.
    periods : int
        The number of updates.
    mistakes : number
        The probability that a player picks uniformly among all actions instead.
    rng : int or numpy.random.Generator, optional
        The source of randomness.

    Returns
    -------
    (Run, Run)
        The rows' run and the columns'.

    Examples
    --------
    >>> game = im.TwoPopulationGame("HT", "HT", lambda r, c: (1, 0) if r == c else (0, 1))
    >>> start = ({"H": 60, "T": 40}, {"H": 10, "T": 20})
    >>> rows, columns = im.simulate_two_populations(game, im.imitate_if_better, start, 5, rng=0)
    >>> columns.counts.sum(axis=1)
    array([30, 30, 30, 30, 30, 30])
    """
    states = _read_both(game, start, periods)
    seed, revision = sampled(rule, mistakes, rng)
    return _runs(revision.between(game), game.actions, states, periods, seed)


def replicator_two_populations(
    game: TwoPopulationGame,
    rule: Rule,
    start: tuple[StateLike, StateLike],
    periods: int = 100,
    mistakes: Number = 0,
) -> tuple[Path, ...]:
    """Compute the paths that `simulate_two_populations` approaches as both populations grow.

    Parameters
    ----------
    game : TwoPopulationGame
        The game played.
    rule : Rule
        The rule of both populations.
    start : pair of states
        The rows' and the columns', of any size, which give the shares.
    periods : int
        The number of updates.
    mistakes : number
        The probability that a player picks uniformly among all actions instead.

    Returns
    -------
    (Path, Path)
        The rows' path and the columns'.

    Examples
    --------
    >>> game = im.TwoPopulationGame("HT", "HT", lambda r, c: (1, 0) if r == c else (0, 1))
    >>> paths = im.replicator_two_populations(game, im.proportional_imitation, ("HT", "HHHT"), 1)
    >>> paths[0].share("H")
    array([0.5  , 0.625])
    """
    states = _read_both(game, start, periods)
    return _paths(Revision(rule, mistakes, mean_flow).between(game), game.actions, states, periods)


def _as_counts(start: Any) -> Any:
    """Shares that sum to 1 as the counts of the largest population, and anything else as it is."""
    shares = dict(start.items()) if hasattr(start, "items") else {}
    if not all(isinstance(p, float | Fraction) for p in shares.values()) or not shares:
        return start
    counts = nearest_counts([*map(float, distribution("start", shares).values())], MAX_PLAYERS)
    used = (action for action, share in shares.items() if share > 0)
    return dict(zip(used, counts, strict=True))


def _check_length(periods: int, sides: Sequence[Actions]) -> None:
    length = checks.whole("periods", periods, 0, MAX_PERIODS)
    within("periods times actions", length * sum(map(len, sides)), MAX_RECORD)


def _read_both(game: TwoPopulationGame, start: object, periods: int) -> list[State]:
    sides = checks.instance("game", game, TwoPopulationGame).actions
    _check_length(periods, sides)
    both = read_pair("start", start, "(rows' state, columns' state)")
    return [actions.state("start", state) for actions, state in zip(sides, both, strict=True)]


def _counts(sides: Sequence[Actions], states: Sequence[State]) -> list[Amounts]:
    return [
        np.array([counts.get(action, 0) for action in range(len(actions))], np.int64)
        for actions, counts in zip(sides, map(dict, states), strict=True)
    ]


def _runs(
    step: Step, sides: Sequence[Actions], states: Sequence[State], periods: int, seed: int
) -> tuple[Run, ...]:
    records = iterate(step, _counts(sides, states), periods)
    return tuple(
        Run(actions, counts / counts[0].sum(), averages, counts, seed)
        for actions, (counts, averages) in zip(sides, records, strict=True)
    )


def _paths(
    step: Step, sides: Sequence[Actions], states: Sequence[State], periods: int
) -> tuple[Path, ...]:
    records = iterate(step, [counts / counts.sum() for counts in _counts(sides, states)], periods)
    return tuple(Path(actions, *record) for actions, record in zip(sides, records, strict=True))


def _by_action(prefix: str, actions: Actions, values: Amounts) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(values, columns=[f"{prefix}_{action}" for action in actions], copy=True)
