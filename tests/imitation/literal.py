"""The paper's equations read literally, over ordered profiles."""

from fractions import Fraction
from itertools import product
from math import prod


def without(items, i):
    return (*items[:i], *items[i + 1 :])


def payoffs(game, profile):
    return [game.payoff(own, without(profile, i)) for i, own in enumerate(profile)]


def answers(game, rule, profile, bounds=None):
    seen = list(zip(profile, payoffs(game, profile), strict=True))
    return [rule(own, without(seen, i), bounds or game.bounds) for i, own in enumerate(seen)]


def expected_improvement(game, rule, profile, bounds=None):
    after = sum(
        chance * game.payoff(action, without(profile, i))
        for i, answer in enumerate(answers(game, rule, profile, bounds))
        for action, chance in answer.items()
    )
    return (after - sum(payoffs(game, profile))) / len(profile)


def next_profiles(game, rule, profile, mistakes=0):
    choices = answers(game, rule, profile)
    if mistakes:
        stray = Fraction(mistakes) / len(game.actions)
        choices = [{a: (1 - mistakes) * c.get(a, 0) + stray for a in game.actions} for c in choices]
    for picks in product(*(choice.items() for choice in choices)):
        yield tuple(action for action, _ in picks), prod(chance for _, chance in picks)


def average_payoff_change(game, rule, profile):
    after = sum(p * sum(payoffs(game, other)) for other, p in next_profiles(game, rule, profile))
    return (after - sum(payoffs(game, profile))) / len(profile)


def bandit_improvement(bandit, rule, profile, samples=1):
    results = [((a, x), p / len(profile)) for a in profile for x, p in bandit.arms[a].items()]
    gain = 0
    for draws in product(results, repeat=1 + samples):
        own, *others = (outcome for outcome, _ in draws)
        for action, chance in rule(own, tuple(others), bandit.bounds).items():
            gap = bandit.means[action] - bandit.means[own[0]]
            gain += prod(p for _, p in draws) * chance * gap
    return gain
