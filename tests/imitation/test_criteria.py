from fractions import Fraction as F
from itertools import combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfimlib import imitation as im
from tests.imitation import literal
from tests.imitation.strategies import (
    LIBRARY_RULES,
    alike,
    bertrand,
    cournot,
    games,
    in_floats,
    quick,
    random_rule,
    seeds,
)

CRITERIA = [im.expected_improvement, im.average_payoff_change]


@pytest.mark.parametrize(
    ("game", "state", "expected"),
    [
        (bertrand(), (4, 5, 6), (4, 0)),
        (bertrand(), (4, 4, 6), (F(4, 3), 0)),
        (bertrand(), (1, 4, 6), (4, F(43, 6))),
        (bertrand(), (2, 4, 6), (F(2, 3), F(100, 81))),
        (bertrand(), (5, 5, 5), (0, 0)),
        (im.bertrand(3, (2, 10), 2, lambda p: 10 - p), (2, 10, 10), (0, 0)),
        (cournot(), (3, 3, 4), (F(-4, 3), F(-20, 3))),
        (cournot(), (2, 2, 3), (F(4, 3), F(-8, 3))),
    ],
)
def test_known_values_are_exact(game, state, expected):
    values = tuple(criterion(game, im.imitate_the_best, state) for criterion in CRITERIA)
    assert values == expected
    assert all(type(value) is F for value in values)


@quick
@given(games, seeds, st.data())
def test_counts_agree_with_direct_enumeration(game, seed, data):
    profile = data.draw(st.tuples(*[st.sampled_from(game.actions)] * game.n_players))
    for rule in (random_rule(seed, game.actions), data.draw(st.sampled_from(LIBRARY_RULES))):
        for criterion in CRITERIA:
            expected = getattr(literal, criterion.__name__)(game, rule, profile)
            assert criterion(game, rule, profile) == expected
            approximate = criterion(game, in_floats(rule), profile)
            assert type(approximate) is float
            assert approximate == pytest.approx(expected, abs=1e-12)


def test_a_hundred_players_match_the_moments_of_two_binomials():
    game, rule = im.market(100, 4, F(-3, 2)), im.proportional_observation
    low, high = game.bounds
    surplus = F(-3, 2) + 4 * F(60, 100)
    join = F(60, 99) * (surplus - low) / (high - low)
    stay = 1 - F(40, 99) * -low / (high - low)
    mean = (40 * join + 60 * stay) / 100
    variance = (40 * join * (1 - join) + 60 * stay * (1 - stay)) / 100**2
    expected = F(-3, 2) * mean + 4 * (mean**2 + variance) - F(60, 100) * surplus
    assert im.average_payoff_change(game, rule, {"out": 40, "buy": 60}) == expected


@pytest.mark.parametrize("n", [2, 3, 4])
def test_imitating_the_best_is_safe_in_bertrand(n):
    for check in (im.check_improving, im.check_payoff_increasing):
        assert check([bertrand(n)], im.imitate_the_best) == im.Verdict(True, None, None)


@pytest.mark.parametrize(
    ("check", "direct"),
    [
        (im.check_improving, literal.expected_improvement),
        (im.check_payoff_increasing, literal.average_payoff_change),
    ],
)
def test_a_failure_names_its_game_and_state(check, direct):
    failing = cournot()
    verdict = check([bertrand(), failing], im.imitate_the_best)
    found = verdict.counterexample
    assert not verdict
    assert found.game is failing
    assert found.value == direct(failing, im.imitate_the_best, found.state) < 0


def test_rounding_breaks_no_tie():
    tenths = [k / 10 for k in range(7)]
    rough = im.cournot(3, tenths, 0.3, lambda total: 1.5 - total)
    exact = cournot()
    for state in combinations_with_replacement(range(7), 3):
        for criterion in CRITERIA:
            value = criterion(rough, im.imitate_the_best, [tenths[k] for k in state])
            expected = criterion(exact, im.imitate_the_best, state) / 100
            assert value == pytest.approx(expected, rel=1e-9, abs=0)
    assert len(im.nash_states(rough)) == len(im.nash_states(exact))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_rare_loss_is_not_taken_for_rounding(criterion):
    [game] = alike((1.0, 0.0, 0.0, 0.0))
    value = criterion(game, lambda *seen: {"L": 1.0, "R": 1e-30}, "LLL")
    assert -4e-30 < value < -0.9e-30


def test_a_class_shares_its_bounds():
    told = set()

    def rule(own, others, bounds):
        told.add(bounds)
        return {own[0]: 1}

    family = alike((0, 1, 1, 1), (-5, 0, 0, 0))
    im.check_improving(family, rule)
    assert told == {(-5, 1)}
    im.check_improving(family, rule, bounds=(-9, 9))
    assert told == {(-5, 1), (-9, 9)}
