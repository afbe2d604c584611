from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfimlib import imitation as im
from rfimlib.imitation.chain import gth_solve
from tests.imitation import literal
from tests.imitation.strategies import (
    cournot,
    games,
    quick,
    random_game,
    random_rule,
    seeds,
)


def test_mistakes_lead_cournot_firms_to_the_competitive_state():
    for mistakes, weight in [(0.01, 0.955778), (0.001, 0.995505)]:
        weights = im.markov_chain(cournot(), im.imitate_the_best, mistakes).long_run()
        assert weights[4, 4, 4] == pytest.approx(weight, abs=5e-7)


def test_without_mistakes_every_uniform_state_absorbs():
    chain = im.markov_chain(cournot(), im.imitate_the_best)
    assert chain.absorbing_states == [(q, q, q) for q in range(7)]
    assert chain.long_run((2, 2, 3))[3, 3, 3] == 1
    with pytest.raises(ValueError, match=r"start.*7 recurrent"):
        chain.long_run()


@quick
@given(games, seeds, st.sampled_from([0, F(1, 7), 1]), st.data())
def test_a_row_agrees_with_enumeration(game, seed, mistakes, data):
    rule = random_rule(seed, game.actions)
    state = data.draw(st.sampled_from(list(game.table())))
    expected = Counter()
    for profile, chance in literal.next_profiles(game, rule, state, mistakes):
        expected[tuple(sorted(profile, key=game.actions.index))] += chance
    assert im.next_states(game, rule, state, mistakes) == +expected
    chain = im.markov_chain(game, rule, mistakes)
    row = chain.matrix[chain.states.index(state)]
    assert row.tolist() == [float(expected[other]) for other in chain.states]


@quick
@given(games, seeds, st.sampled_from([0, 0, 1e-9, 0.1]), st.sampled_from([0.3, 0.9]))
def test_the_long_run_agrees_with_quantecon(game, seed, mistakes, restless):
    from quantecon import MarkovChain

    rule = random_rule(seed, game.actions, restless)
    chain = im.markov_chain(game, rule, mistakes)
    reference = MarkovChain(chain.matrix.copy()).stationary_distributions
    ours, theirs = (
        sorted(rows, key=lambda row: np.argmax(row > 0)) for rows in (chain.stationary, reference)
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-10)
    if not mistakes:
        assert chain.absorbing_states == im.absorbing_states(game, rule)
        # Standing still half the time removes cycles and keeps the long run.
        lazy = np.linalg.matrix_power((chain.matrix + np.eye(len(chain.states))) / 2, 2**18)
        ours = [list(chain.long_run(state).values()) for state in chain.states]
        np.testing.assert_allclose(ours, lazy, atol=1e-8)


def test_logarithms_find_the_same_classes_and_endings():
    rare = -2000.0
    logs = np.full((4, 4), -np.inf)
    logs[0, [0, 1, 3]] = 0, rare, rare + np.log(3)
    logs[1, 2] = logs[2, 1] = logs[3, 3] = 0
    classes, stationary, endings = gth_solve(logs)
    assert classes == [[1, 2], [3]]
    assert stationary.tolist() == [[0, 0.5, 0.5, 0], [0, 0, 0, 1]]
    assert endings[0] == pytest.approx([0.25, 0.75])


def test_a_cycle_is_one_recurrent_class():
    chain = im.markov_chain(random_game(0, 3, "LR"), lambda own, *_: {"LR"[own[0] == "L"]: 1})
    assert chain.absorbing_states == []
    assert list(chain.long_run("LLL").values()) == pytest.approx([0.5, 0, 0, 0.5])


def test_transitions_too_rare_for_a_float_still_count():
    def majority(own, others, bounds):
        return {Counter(a for a, _ in (own, *others)).most_common(1)[0][0]: 1}

    chain = im.markov_chain(random_game(0, 5, "LR"), majority, mistakes=1e-200)
    weights = list(chain.long_run().values())
    assert [weights[0], weights[-1]] == pytest.approx([0.5, 0.5], rel=1e-11)
    assert weights[1] == pytest.approx(0.5 * 5 * 0.5e-200, rel=1e-11, abs=0)
