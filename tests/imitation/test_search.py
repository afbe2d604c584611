from collections import Counter
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from rfimlib import imitation as im
from rfimlib.imitation.arithmetic import simplex
from tests.imitation import literal
from tests.imitation.strategies import (
    alike,
    quick,
    random_game,
    seeds,
)

G1, G2, G3, G4 = im.example_3_2()
ROWS = (1, 2, -2, 1), (1, -2, 2, 1), (1, 2, -2, -2), (-2, -2, 2, 1)
rows = st.lists(st.tuples(*[st.integers(-2, 2)] * 4), min_size=1, max_size=4)


def assert_useful(family, rule, criterion="improving"):
    check = im.check_improving if criterion == "improving" else im.check_payoff_increasing
    assert check(family, rule).holds
    assert not im.check_trivial(family, rule, criterion).holds


def exists_by_scipy(family):
    """One programme over every observation at once, from ordered profiles."""
    low = min(game.bounds.low for game in family)
    columns, constraints = {}, []
    for game in family:
        for profile in product(game.actions, repeat=game.n_players):
            seen = list(zip(profile, literal.payoffs(game, profile), strict=True))
            row = Counter()
            for (i, own), action in product(enumerate(seen), game.actions):
                if action != own[0]:
                    column = columns.setdefault((own, tuple(sorted(seen)), action), len(columns))
                    row[column] += own[1] - game.payoff(action, literal.without(profile, i))
            constraints.append(row)
    losses = [[float(row[c]) for c in range(len(columns))] for row in constraints]
    objective = [-float(own[1] > low) for own, _, _ in columns]
    return linprog(objective, losses, np.zeros(len(losses)), bounds=(0, 1)).fun < -1e-7


def test_example_3_2_admits_no_rule():
    assert im.find_improving_rule([G1, G2, G3, G4]) is None
    assert im.find_improving_rule([G1, G2, G3]) is None
    assert im.decide_payoff_increasing([G1, G2, G3, G4]).exists is False


def test_without_g2_a_rule_appears():
    rule = im.find_improving_rule([G1, G3, G4])
    assert (rule.state, rule.payoffs, rule.moves) == (tuple("LLL"), {"L": 1}, {"L": {"R": 1}})
    assert_useful([G1, G3, G4], rule)
    assert_useful([G1, G3, G4], im.decide_payoff_increasing([G1, G3, G4]).rule, "payoff increasing")


def test_wider_bounds_make_leaving_the_worst_payoff_non_trivial():
    assert im.find_improving_rule([G1, G2, G3, G4], bounds=(-3, 2)).payoffs == {"L": -2, "R": -2}


def sharing_one_state(*deviations):
    """Games that pay 0 at AA, the given payoffs for leaving it for B and for C, and else −9."""

    def game(to_b, to_c):
        table = {"A": 0, "B": to_b, "C": to_c}
        return im.SymmetricGame(2, "ABC", lambda own, rest: table[own] if rest == ("A",) else -9)

    return [game(*deviation) for deviation in deviations]


def test_a_rule_on_a_knife_edge_is_found_exactly():
    family = sharing_one_state((3, -7), (-3, 7))
    rule = im.find_improving_rule(family)
    assert rule.moves == {"A": {"B": F(7, 10), "C": F(3, 10)}}
    assert_useful(family, rule)
    rough = sharing_one_state((0.1 + 0.2, -0.7), (-0.3 - 1e-16, 0.7 - 1e-16))
    assert im.find_improving_rule(rough).moves["A"]["B"] == pytest.approx(0.7)
    missed = im.find_improving_rule(sharing_one_state((3, -7), (-3, 7 - F(1, 10**20))))
    assert missed.state != ("A", "A")


def test_rounding_neither_tells_games_apart_nor_pays_for_a_loss():
    family = alike(*ROWS, scale=0.3)
    family[1:2] = alike(ROWS[1], scale=0.1 + 0.2)
    assert im.find_improving_rule(family) is None
    assert im.decide_payoff_increasing(family).exists is False
    table = {"LL": 0.0, "LR": {"L": 1.0, "R": 0.0}, "RR": 0.0}
    assert im.find_improving_rule(im.SymmetricGame(2, "LR", table)) is None


def test_games_may_list_their_actions_in_any_order():
    family = [G1, im.SymmetricGame(3, "RL", G2.table()), G3, G4]
    assert im.find_improving_rule(family) is None
    assert im.decide_payoff_increasing(family).exists is False


@quick
@given(rows, st.lists(seeds, min_size=1, max_size=6), st.booleans())
def test_existence_agrees_with_scipy(table, draws, paid_alike):
    family = [random_game(seed, 2, "LR", top=1) for seed in draws]
    if paid_alike:
        family = alike(*ROWS[: len(draws) - 1], *table)
    rule = im.find_improving_rule(family)
    assert (rule is not None) == exists_by_scipy(family)
    if rule:
        assert_useful(family, rule)


@quick
@given(st.lists(st.lists(st.integers(-3, 3), min_size=4, max_size=4), min_size=1, max_size=5))
def test_the_exact_simplex_agrees_with_scipy(safe):
    objective, budgets = [1, 2, 0, 1], [[1, 1, 0, 0], [0, 0, 1, 1]]
    x = np.array(simplex(objective, safe, budgets), object)
    limits = np.vstack([-np.array(safe), budgets]), [0] * len(safe) + [1, 1]
    assert min(x) >= 0
    assert all(limits[0] @ x <= limits[1])
    assert float(x @ objective) == pytest.approx(-linprog(-np.array(objective), *limits).fun)


@quick
@given(rows, st.integers(2, 4))
def test_a_proof_of_impossibility_survives_a_search(table, kept):
    family = alike(*ROWS[:kept], *table[: 5 - kept])
    answer = im.decide_payoff_increasing(family)
    if answer.exists:
        assert_useful(family, answer.rule, "payoff increasing")
    elif answer.exists is False:
        for game, state in product(family, G1.table()):
            paid = game.payoffs(state)
            for chances in product([0, F(1, 3), 1], repeat=len(paid)):
                moves = {a: {"L": p, "R": 1 - p} for a, p in zip(paid, chances, strict=True)}
                rule = im.SwitchingRule(state, paid, moves, G1.bounds)
                safe = im.check_payoff_increasing(family, rule)
                assert not safe or im.check_trivial(family, rule, "payoff increasing")


def test_an_irrational_rule_leaves_the_question_open():
    # From LLL one of the first two games loses unless the odds r of switching solve r² + 3r = 3.
    edge = [(0, 1, -1, -1), (0, -1, 1, 1)]
    # The others punish every move from any other observation.
    guards = [[row[k] if k == kept else -9 for k in range(4)] for row in edge for kept in (1, 2, 3)]
    assert im.decide_payoff_increasing(alike(*edge, *guards)).exists is None
