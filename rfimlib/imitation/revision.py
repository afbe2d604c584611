"""One period of imitation, for a finite population and for its limit alike.

Agents are counted, never listed. They move by multinomial draws in a simulation, and by the
expected flows in the limit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import Floats
from rfimlib._base.streams import Purpose, Rng, Stream, seed_from
from rfimlib.imitation.arithmetic import Bounds, real
from rfimlib.imitation.bandits import Bandit, TwoPopulationGame
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.limits import (
    MAX_MATCHED,
    MAX_MATCHES,
    MAX_RECORD,
    MIN_FIELD,
    TooLargeError,
    within,
)
from rfimlib.imitation.moves import (
    Move,
    Multinomial,
    Rule,
    Sampler,
    TallyRule,
    ask,
    moves_at,
    read_rule,
)
from rfimlib.imitation.states import State, count_states, from_counts, moved, nearest_counts

Amounts: TypeAlias = NDArray[Any]
"""The count or the share of each action."""
Distribute: TypeAlias = Callable[[Amounts, Floats], Amounts]
"""Sends the agents in each row of a matrix of probabilities to its columns."""
Step: TypeAlias = Callable[[Sequence[Amounts]], list[tuple[float, Amounts]]]
"""From each population's amounts to its average payoff and its next amounts."""


class Revision:
    """A revision protocol: a rule and its rate of mistakes, with sampled or expected moves."""

    def __init__(self, rule: Rule, mistakes: object, distribute: Distribute) -> None:
        self.rule, self.distribute = read_rule(rule), distribute
        self.mistakes = float(real("mistakes", mistakes, 0, 1))

    def in_game(self, game: SymmetricGame) -> Step:
        """Everybody sees everybody else."""
        size, bounds = len(game.actions), game.bounds

        @lru_cache(maxsize=MAX_RECORD // (size * min(size, game.n_players) + 200))
        def at(state: State) -> tuple[float, Amounts, Floats]:
            chances = self._trembling(_matrix(moves_at(game, self.rule, state, bounds), size))
            return float(game.average_at(state)), np.array([n for _, n in state]), chances

        def step(populations: Sequence[Amounts]) -> list[tuple[float, Amounts]]:
            average, counts, chances = at(from_counts(enumerate(populations[0].tolist())))
            return [(average, self.distribute(counts, chances))]

        return step

    def in_limit(self, game: SymmetricGame) -> Step:
        """An infinite population, whose members draw their role models from all of it."""
        if not (isinstance(self.rule, TallyRule) and self.rule.draws):
            raise ValueError(
                "rule must be one of the library's that draw role models, such as "
                f"proportional_imitation, to have a limit in a SymmetricGame, got {self.rule!r}"
            )
        if game.n_players <= MAX_MATCHED:
            try:
                return self._matched(game, self.rule)
            except TooLargeError:
                if game.n_players < MIN_FIELD:
                    raise

        def against_the_field(shares: Floats) -> Floats:
            others = from_counts(enumerate(nearest_counts(shares, game.n_players - 1)))
            # Bypass the cache of payoffs: a path seldom visits a state twice.
            at = (game.computed_at(moved(others, None, a))[a] for a in range(len(shares)))
            return np.fromiter(at, float)

        return self._by_means(game, against_the_field)

    def _matched(self, game: SymmetricGame, rule: TallyRule) -> Step:
        """Each period the population is split at random into groups that play the game."""
        size, bounds = len(game.actions), Bounds(*map(float, game.bounds))
        within("payoffs to list", size * count_states(game.n_players - 1, size), MAX_MATCHES)
        rivals = Multinomial(game.n_players - 1, size)
        table = np.array(
            [[game.payoff_after(state, None, a) for state in rivals.states] for a in range(size)],
            float,
        )
        if np.ptp(table) <= rule.linear_within:
            return self._by_means(game, lambda shares: table @ rivals.chances(shares))
        owners = np.repeat(np.arange(size), table.shape[1])
        distinct, which = np.unique(np.c_[owners, table.ravel()], axis=0, return_inverse=True)
        outcomes = [(game.actions[int(a)], payoff) for a, payoff in distinct.tolist()]
        sampler = Sampler(rule, outcomes, game.actions, bounds)
        owned = np.arange(size)[:, None] == distinct[:, 0]

        def step(populations: Sequence[Amounts]) -> list[tuple[float, Amounts]]:
            chances = rivals.chances(populations[0])
            odds = owned * np.bincount(which.ravel(), np.tile(chances, size))
            return [self._sample(sampler, populations[0], odds, table @ chances)]

        return step

    def _by_means(self, game: SymmetricGame, means: Callable[[Floats], Floats]) -> Step:
        """All who take an action earn the same, which `means` gives from the shares."""
        bounds = Bounds(*map(float, game.bounds))

        def step(populations: Sequence[Amounts]) -> list[tuple[float, Amounts]]:
            [shares] = populations
            payoffs = means(shares).clip(float(bounds.low), float(bounds.high))
            outcomes = zip(game.actions, payoffs.tolist(), strict=True)
            crowd = [pair for pair in zip(outcomes, shares.tolist(), strict=True) if pair[1]]
            moves = [ask(self.rule, own, crowd, bounds, game.actions) for own, _ in crowd]
            chances = self._trembling(_matrix(moves, len(shares)))
            return [(float(shares @ payoffs), self.distribute(shares[shares > 0], chances))]

        return step

    def in_bandit(self, bandit: Bandit) -> Step:
        outcomes = [(action, x) for action, arm in bandit.arms.items() for x in arm]
        sampler = Sampler(self.rule, outcomes, bandit.actions, bandit.bounds, bandit.samples)
        odds = np.array(
            [[arm[x] if a == b else 0 for b, x in outcomes] for a, arm in bandit.arms.items()],
            float,
        )
        means = np.array(list(bandit.means.values()), float)
        return lambda populations: [self._sample(sampler, populations[0], odds, means)]

    def between(self, game: TwoPopulationGame) -> Step:
        sides = []
        for actions, payoffs in zip(game.actions, game.payoffs, strict=True):
            outcomes = [(a, x) for a, row in zip(actions, payoffs, strict=True) for x in row]
            sampler = Sampler(self.rule, outcomes, actions, game.bounds)
            sides.append((sampler, np.array(payoffs, float), np.eye(len(actions))[:, :, None]))

        def step(populations: Sequence[Amounts]) -> list[tuple[float, Amounts]]:
            met = [amounts / amounts.sum() for amounts in reversed(populations)]
            return [
                self._sample(sampler, own, (same * rivals).reshape(len(own), -1), table @ rivals)
                for (sampler, table, same), own, rivals in zip(sides, populations, met, strict=True)
            ]

        return step

    def _sample(
        self, sampler: Sampler, amounts: Amounts, odds: Floats, means: Floats
    ) -> tuple[float, Amounts]:
        """Everybody draws a payoff, then role models from the whole population."""
        size = amounts.sum()
        results = self.distribute(amounts, odds)
        chances = self._trembling(sampler.choices(results / size))
        return amounts @ means / size, self.distribute(results, chances)

    def _trembling(self, chances: Floats) -> Floats:
        if self.mistakes:
            chances = (1 - self.mistakes) * chances + self.mistakes / chances.shape[1]
        normalized: Floats = chances / chances.sum(axis=1, keepdims=True)
        return normalized


def _matrix(moves: Sequence[Move], n_actions: int) -> Floats:
    return np.array([[move.get(a, 0) for a in range(n_actions)] for move in moves], float)


def sampled(rule: Rule, mistakes: object, rng: Rng) -> tuple[int, Revision]:
    """The seed, and the revision of a finite population that draws from it."""
    seed = seed_from(rng)
    bits = Stream(seed, Purpose.NOISE).generator(0).bit_generator
    return seed, Revision(rule, mistakes, partial(_multinomials, np.random.RandomState(bits)))


def iterate(step: Step, populations: list[Amounts], periods: int) -> list[tuple[Amounts, Floats]]:
    """Each population's amounts and average payoffs in periods 0 to `periods`."""
    length = int(periods) + 1
    records = [(np.empty((length, len(p)), p.dtype), np.empty(length)) for p in populations]
    for period in range(length):
        for side, (average, following) in enumerate(step(populations)):
            amounts, averages = records[side]
            amounts[period], averages[period] = populations[side], average
            populations[side] = following
    return records


def mean_flow(shares: Amounts, chances: Floats) -> Amounts:
    """The next shares of an infinite population."""
    following: Amounts = shares @ chances
    return following / float(following.sum())


def _multinomials(random: np.random.RandomState, counts: Amounts, chances: Floats) -> Amounts:
    """The sum of a multinomial draw for each row.

    Built on RandomState's binomial, whose stream is frozen, so that a seed gives the same run in
    every release. Both of NumPy's multinomials changed in 2.5.
    """
    totals, binomial = [0] * chances.shape[1], random.binomial
    for left, row in zip(counts.tolist(), chances[:, :-1].tolist(), strict=True):
        rest = 1.0
        for column, chance in enumerate(row):
            if left and chance:
                drawn = binomial(left, chance / rest if chance < rest else 1.0)
                totals[column] += drawn
                left, rest = left - drawn, rest - chance
        totals[-1] += left
    return np.array(totals)
