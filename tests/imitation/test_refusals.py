from fractions import Fraction as F

import numpy as np
import pytest

from rfimlib import imitation as im
from tests.imitation.strategies import (
    lucky_bandit,
)

BEST, GAME = im.imitate_the_best, im.example_3_2()[0]


def untouchable(*arguments):
    raise AssertionError("work began before the size was refused")


HUGE = im.SymmetricGame(50, range(50), untouchable, bounds=(0, 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: im.SymmetricGame(1, "LR", untouchable), "n_players"),
        (lambda: im.SymmetricGame(2, "LL", untouchable), "actions.*distinct"),
        (lambda: im.SymmetricGame(2, range(10**12), untouchable), "actions"),
        (lambda: im.SymmetricGame(2, "LR", lambda *_: 2, (0, 1)), r"within bounds \[0, 1\], got 2"),
        (lambda: im.SymmetricGame(2, "LR", lambda *_: np.nan).bounds, "payoff.*nan"),
        (lambda: im.SymmetricGame(2, "LR", lambda *_: 0, (1, 0)), "bounds"),
        (lambda: im.SymmetricGame(2, "LR", {"LL": 0, "LR": 0}), r"lacks \('R', 'R'\)"),
        (lambda: im.SymmetricGame(2, "LR", {"LR": 0, "RL": 1}), "another order"),
        (lambda: im.SymmetricGame(2, "LR", {"LR": {"L": 0}}), "must pay exactly"),
        (lambda: im.bertrand(2, range(12), 2, lambda p: 10 - p), r"demand\(11\)"),
        (lambda: im.Bandit({"A": {0: 0.5, 1: 0.4}}), "sum to 1, got 0.9"),
        (lambda: im.Bandit({"A": 2}, bounds=(0, 1)), "within bounds"),
        (lambda: im.TwoPopulationGame("U", "lr", {("U", "l"): (0, 0)}), "one entry for each"),
        (lambda: im.expected_improvement(GAME, BEST, "LLX"), "unknown action 'X'"),
        (lambda: im.expected_improvement(GAME, BEST, "LL"), "3 players, got 2"),
        (lambda: im.check_improving([GAME], BEST, bounds=(0, 2)), "within bounds"),
        (lambda: im.check_improving([], BEST), "at least one game"),
        (lambda: im.check_trivial([GAME], BEST, "good"), "criterion"),
        (
            lambda: im.defeating_game(
                im.AllGames(2, "LR", (0, 1), 2), im.never_switch, "improving"
            ),
            "grid 0, 1",
        ),
        (lambda: im.check_bandit_rule(im.sequential_observation(2)), "one role model"),
        (lambda: im.markov_chain(GAME, BEST, mistakes=2), "mistakes"),
        (lambda: im.simulate(GAME, BEST, "LLL", periods=-1), "periods"),
        (lambda: im.replicator(GAME, BEST, "LLL"), "draw role models"),
        (lambda: im.check_improving([HUGE], untouchable), "at most 100,000"),
        (lambda: im.find_improving_rule([HUGE]), "at most 100,000"),
        (lambda: im.nash_states(HUGE), "at most 100,000"),
        (lambda: im.absorbing_states(HUGE, untouchable), "at most 100,000"),
        (lambda: im.markov_chain(HUGE, untouchable), "at most 2,000"),
        (
            lambda: im.decide_payoff_increasing(im.SymmetricGame(3, range(9), untouchable)),
            "patterns",
        ),
        (lambda: im.AllGames(6, range(10), (0, 1)), "observations"),
        (lambda: im.next_states(im.market(10**6, 1, 0), BEST, {"buy": 10**6}, 0.1), "at most"),
        (lambda: im.next_states(im.market(10**4, 1, 0), BEST, {"buy": 10**4}, 0.1), "steps"),
        (
            lambda: im.simulate(im.Bandit(dict(enumerate(range(9))), samples=99), untouchable, [0]),
            "combinations",
        ),
    ],
)
def test_bad_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: im.SymmetricGame(2, {"L", "R"}, untouchable), "actions"),
        (lambda: im.SymmetricGame(2, "LR", 3), "payoff"),
        (lambda: im.expected_improvement("game", BEST, "LLL"), "game"),
        (lambda: im.expected_improvement(GAME, "best", "LLL"), "rule"),
        (lambda: im.expected_improvement(GAME, BEST, 3), "state"),
        (lambda: im.check_improving([lucky_bandit()], BEST), "SymmetricGame"),
        (lambda: bool(im.decide_payoff_increasing([GAME])), "exists"),
    ],
)
def test_bad_types(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        ({"X": 1}, ValueError, "unknown action 'X'"),
        ({"L": 0.5, "R": 0.4}, ValueError, "sum to 1"),
        ({"L": 1, "R": F(1, 10**20)}, ValueError, "sum to 1"),
        ({}, ValueError, "sum to 1"),
        ({"L": 2, "R": -1}, ValueError, "from 0 to 1"),
        ({"L": float("nan")}, ValueError, "probability"),
        ({"L": "1"}, TypeError, "probability"),
        ("L", TypeError, "must return"),
    ],
)
@pytest.mark.parametrize("call", [im.expected_improvement, im.average_payoff_change, im.simulate])
@pytest.mark.parametrize("game", [GAME, im.Bandit({"L": 0, "R": 1})])
def test_bad_answers(game, call, answer, error, message):
    with pytest.raises(error, match=message):
        call(game, lambda *seen: answer, "LLR")


def test_a_rule_may_return_one_dictionary_for_ever():
    answer = {"L": 0.1 + 0.2, "R": 0.7}
    im.markov_chain(GAME, lambda *seen: answer, mistakes=0.1)
    assert answer == {"L": 0.1 + 0.2, "R": 0.7}
