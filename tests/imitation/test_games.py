import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from rfimlib import imitation as im
from tests.imitation.strategies import (
    alike,
    cournot,
    games,
    quick,
)


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize("levels", [(3,), (1, 0), (7, 3, 5), (0, 1, 9, 4)])
def test_ready_made_games_follow_their_definitions(n, levels):
    def undercut(own, others):
        return F((own - 2) * (10 - own), 1 + others.count(own)) if own <= min(others) else 0

    def buy(own, others):
        return -2 + 3 * F(1 + others.count("buy"), n) if own == "buy" else 0

    for game, payoff in [
        (im.bertrand(n, levels, 2, lambda p: 10 - p), undercut),
        (
            im.cournot(n, levels, 3, lambda q: 15 - q),
            lambda own, rest: own * (12 - own - sum(rest)),
        ),
        (im.market(n, 3, -2), buy),
    ]:
        plain = im.SymmetricGame(n, game.actions, payoff)
        assert game.table() == plain.table()
        assert game.bounds == plain.bounds


def test_example_3_2():
    rows = (1, 2, -2, 1), (1, -2, 2, 1), (1, 2, -2, -2), (-2, -2, 2, 1)
    assert [game.table() for game in im.example_3_2()] == [game.table() for game in alike(*rows)]


@pytest.mark.parametrize("value", [3, np.int64(3), F(3), Decimal("3.0")])
def test_exact_numbers_become_fractions(value):
    payoff = im.SymmetricGame(2, np.arange(2), lambda own, others: value).payoff(0, [1])
    assert (type(payoff), payoff) == (F, 3)


def test_nash_states_of_cournot():
    assert im.nash_states(cournot()) == [(2, 3, 4), (3, 3, 3)]


@quick
@given(games)
def test_nash_states_agree_with_quantecon(game):
    from quantecon import game_theory

    k, n = len(game.actions), game.n_players
    values = [game.payoff(own, others) for own, *others in product(game.actions, repeat=n)]
    player = game_theory.Player(np.array(values, float).reshape((k,) * n))
    found = game_theory.pure_nash_brute(game_theory.NormalFormGame([player] * n))
    expected = sorted({tuple(sorted(profile)) for profile in found})
    assert im.nash_states(game) == [tuple(game.actions[a] for a in state) for state in expected]


def test_this_package_imports_nothing_heavy_of_its_own():
    heavy = {"scipy.stats", "scipy.optimize", "scipy.sparse", "pandas", "numba", "plotly"}
    # The parent package is registered without being run, so that only this one's imports count.
    code = (
        "import importlib.util as util, sys;"
        "sys.modules['rfimlib'] = util.module_from_spec(util.find_spec('rfimlib'));"
        "import rfimlib.imitation; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rfimlib.imitation" in loaded
    assert not heavy.intersection(loaded)
