"""The pieces that build a rule or an arm, and that say why a rule fails."""

from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfimlib import imitation as im

STATES = "LLL", "LLR", "LRR", "RRR"


def test_a_gamble_keeps_its_whole_probability_when_its_payoffs_are_equal():
    assert im.gamble(1, F(2, 5)) == {1: F(2, 5), 0: F(3, 5)}
    assert im.gamble(2, F(2, 5), otherwise=2) == {2: 1}


@pytest.mark.parametrize(
    ("at_most", "whose", "expected"),
    [
        (1, "own", {"L": F(7, 8), "R": F(1, 8)}),
        (0, "own", {"L": 1}),
        (2, "everybody", {"L": 1}),
        (3, "everybody", {"L": F(7, 8), "R": F(1, 8)}),
    ],
)
def test_a_cautious_rule_by_hand(at_most, whose, expected):
    rule = im.cautious(im.imitate_if_better, at_most, whose, chance=F(1, 4))
    assert rule(("L", 1), (("L", 1), ("R", 3)), (0, 4)) == expected


def test_rounding_does_not_lift_a_payoff_over_the_ceiling():
    rule = im.cautious(im.imitate_if_better, at_most=0.3)
    assert rule(("L", 0.1 + 0.2), (("R", 1),), (0, 1)) == {"R": 1}


def test_switching_chances_by_hand():
    game = im.bertrand(3, range(9), cost=2, demand=lambda p: 10 - p)
    assert im.switching_chances(game, im.imitate_the_best, (1, 4, 6)) == {1: 1, 4: 0.5, 6: 0.5}
    assert im.switching_chances(game, im.imitate_the_best, (4, 4, 6)) == {4: 0, 6: 1}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 4), min_size=1, max_size=4))
def test_dilemmas_against_a_reading_of_the_table(rows):
    games = [im.SymmetricGame(3, "LR", dict(zip(STATES, r, strict=True)), (-2, 2)) for r in rows]
    found = im.dilemmas(games)
    sights = [(seen.state.count("R"), seen.payoffs[seen.state[0]]) for seen in found]
    assert sorted(sights) == sorted({(k, r[k]) for r, k in product(rows, range(4)) if r[k] > -2})
    for (k, paid), seen in zip(sights, found, strict=True):
        behind = [row for row in rows if row[k] == paid]
        steps = {("L", "R"): k + 1, ("R", "L"): k - 1}
        gains = {s: tuple(r[to] - paid for r in behind) for s, to in steps.items() if 0 <= to < 4}
        assert (seen.gains, len(seen.games)) == (gains, len(behind))
        if any(min(each) >= 0 for each in gains.values()):
            assert im.check_improving(games, seen.rule).holds
        if all(max(each) < 0 for each in gains.values()):
            assert seen.rule is None


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: im.gamble(1, 1.5), "chance"),
        (lambda: im.gamble("1", 0.5), "prize"),
        (lambda: im.cautious("swap", 1), "rule"),
        (lambda: im.cautious(im.swap, float("nan")), "at_most"),
        (lambda: im.cautious(im.swap, 1, "mine"), "whose"),
        (lambda: im.cautious(im.swap, 1, chance=-1), "chance"),
        (lambda: im.switching_chances(im.Bandit({"a": 0, "b": 1}), im.swap, "ab"), "game"),
        (lambda: im.dilemmas([]), "games"),
    ],
)
def test_bad_arguments_are_named(call, name):
    with pytest.raises((TypeError, ValueError), match=name):
        call()
