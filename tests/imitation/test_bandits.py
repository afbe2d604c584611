import random
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfimlib import imitation as im
from tests.imitation import literal
from tests.imitation.strategies import (
    in_floats,
    lucky_bandit,
    quick,
    random_rule,
    seeds,
)


def random_bandit(seed, samples):
    draw = random.Random(seed)
    arms = {}
    for action in "ABC":
        chance = F(draw.randint(0, 4), 4)
        arms[action] = dict(zip(draw.sample(range(5), 2), (chance, 1 - chance), strict=True))
    return im.Bandit(arms, (0, 4), samples)


def assert_defeated(verdict, rule):
    found = verdict.counterexample
    assert not verdict.holds
    assert found.value == pytest.approx(literal.bandit_improvement(found.game, rule, found.state))
    assert found.value < 0


@pytest.mark.parametrize("criterion", [im.expected_improvement, im.average_payoff_change])
def test_luck_fools_imitate_if_better(criterion):
    state = {"safe": 50, "risky": 50}
    assert criterion(lucky_bandit(), im.imitate_if_better, state) == F(-1, 200)
    assert criterion(lucky_bandit(), im.proportional_imitation, state) == F(1, 400)
    rough = im.Bandit({"safe": 0.3, "risky": {1: 0.4, 0: 0.6}})
    assert criterion(rough, im.imitate_if_better, state) == pytest.approx(-1 / 200)


@quick
@given(seeds, st.integers(1, 2), st.text("ABC", min_size=1, max_size=4))
def test_the_criteria_agree_with_each_other_and_with_enumeration(seed, samples, state):
    bandit, rule = random_bandit(seed, samples), random_rule(seed, "ABC")
    expected = literal.bandit_improvement(bandit, rule, state, samples)
    assert im.expected_improvement(bandit, rule, state) == expected
    assert im.average_payoff_change(bandit, rule, state) == expected


@pytest.mark.parametrize("samples", [1, 2, 3])
def test_sequential_observation_draws_from_the_whole_population(samples):
    def in_turn(own, others, bounds):
        held = Counter({own[0]: F(1)})
        for action, payoff in others:
            held = Counter({a: p * (1 - payoff) for a, p in held.items()})
            held[action] += payoff
        return held

    state = ("safe", "safe", "risky")
    expected = literal.bandit_improvement(lucky_bandit(), in_turn, state, samples)
    rule = im.sequential_observation(samples)
    assert im.expected_improvement(lucky_bandit(), rule, state) == expected


@pytest.mark.parametrize(
    ("rule", "rate"),
    [
        (im.never_switch, 0),
        (im.proportional_imitation_at(F(1, 10)), F(1, 10)),
        (im.proportional_imitation, F(1, 4)),
        (im.proportional_observation, F(1, 4)),
        (im.dominant_rule((-1, 3)), F(1, 4)),
        (in_floats(im.proportional_observation), 0.25),
    ],
)
def test_proportional_rules_satisfy_the_theorem(rule, rate):
    verdict = im.check_bandit_rule(rule, "AB", bounds=(-1, 3), grid=4)
    assert verdict.holds
    assert verdict.grid == (-1, F(1, 3), F(5, 3), 3)
    assert verdict.rates == {("A", "B"): rate}
    assert verdict.dominant == (rate == F(1, 4))


def copying(chance):
    def rule(own, others, bounds):
        [(action, payoff)] = others
        p = chance(own[1], payoff) if action != own[0] else 0
        return {own[0]: 1 - p, action: p} if p else {own[0]: 1}

    return rule


@pytest.mark.parametrize(
    "rule",
    [
        im.imitate_if_better,
        im.imitate_the_best,
        im.switch_at_minimum,
        im.proportional_imitation_at(2),
        copying(lambda x, y: max(0, x - y)),
        copying(lambda x, y: y**2),
        copying(lambda x, y: float(y) ** 1.01),
        copying(lambda x, y: y * (1 - F(1, 10**30) * y)),
        lambda own, others, bounds: {"C": 1},
    ],
)
def test_other_rules_meet_a_bandit_that_defeats_them(rule):
    assert_defeated(im.check_bandit_rule(rule), rule)


@quick
@given(seeds, st.integers(2, 4), st.booleans(), st.sampled_from([0.1, 0.9]))
def test_a_random_rule_is_defeated_unless_it_is_proportional(seed, grid, imitating, restless):
    rule = random_rule(seed, "AB", restless, imitating)
    verdict = im.check_bandit_rule(rule, "AB", grid=grid)

    def switch(a, x, b, y, to):
        return rule((a, x), ((b, y),), (0, 1)).get(to, 0)

    pairs = list(product(verdict.grid, repeat=2))
    net = {(x, y): switch("A", x, "B", y, "B") - switch("B", y, "A", x, "A") for x, y in pairs}
    rate = net[F(0), F(1)]
    imitates = all(switch(a, x, a, y, a) == 1 for a in "AB" for x, y in pairs)
    if imitates and rate >= 0 and all(net[x, y] == rate * (y - x) for x, y in pairs):
        assert verdict.holds
    else:
        assert_defeated(verdict, rule)


@quick
@given(seeds, st.fractions(0, F(1, 4)), st.text("ABC", min_size=1, max_size=4))
def test_the_dominant_rule_gains_most(seed, rate, state):
    bandit = random_bandit(seed, 1)
    slower = im.expected_improvement(bandit, im.proportional_imitation_at(rate), state)
    assert im.expected_improvement(bandit, im.dominant_rule((0, 4)), state) >= slower >= 0


def test_a_population_that_stands_still_is_a_bandit():
    table = {("U", "l"): (3, 0), ("U", "r"): (0, 1), ("D", "l"): (1, 2), ("D", "r"): (1, 5)}
    game = im.TwoPopulationGame("UD", "lr", table)
    assert game.bandit("rows", "lrr").arms == {"U": {3: F(1, 3), 0: F(2, 3)}, "D": {1: 1}}
    assert game.bandit("columns", "UD").means == {"l": 1, "r": 3}
