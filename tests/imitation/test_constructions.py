from collections import Counter
from fractions import Fraction as F
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfimlib import imitation as im
from tests.imitation import literal
from tests.imitation.strategies import (
    ACTIONS,
    bertrand,
    quick,
    random_rule,
    seeds,
)

DIRECT = {
    "improving": literal.expected_improvement,
    "payoff increasing": literal.average_payoff_change,
}


def is_trivial(rule, criterion, family):
    for state in combinations_with_replacement(family.actions, family.n_players):
        for values in product(family.grid, repeat=len(set(state))):
            paid = dict(zip(dict.fromkeys(state), values, strict=True))
            seen = [(action, paid[action]) for action in state]
            answers = [
                rule(own, literal.without(seen, i), family.bounds) for i, own in enumerate(seen)
            ]
            options = [{a for a, p in answer.items() if p} for answer in answers]
            exposed = [paid[action] > family.bounds.low for action in state]
            if criterion == "improving":
                if any(e and o != {a} for e, o, a in zip(exposed, options, state, strict=True)):
                    return False
            elif any(exposed) and any(Counter(s) != Counter(state) for s in product(*options)):
                return False
    return True


@quick
@given(seeds, st.integers(2, 4), st.sampled_from(ACTIONS), st.sampled_from([0.02, 0.2, 1]))
def test_every_non_trivial_rule_is_defeated(seed, n, actions, restless):
    rule, family = random_rule(seed, actions, restless), im.AllGames(n, actions, (-1, 2), grid=2)
    for (criterion, direct), check in zip(
        DIRECT.items(), (im.check_improving, im.check_payoff_increasing), strict=True
    ):
        trivial = is_trivial(rule, criterion, family)
        assert im.check_trivial(family, rule, criterion).holds == trivial
        assert check(family, rule).holds == trivial
        if not trivial:
            found = im.defeating_game(family, rule, criterion)
            assert found.value == direct(found.game, rule, found.state) < 0
            assert found.game.bounds == (-1, 2)


@pytest.mark.parametrize(
    ("rule", "trivial", "degenerate"),
    [
        (im.never_switch, [True, True], [True, True]),
        (im.swap, [False, True], [False, True]),
        (im.switch_at_minimum, [True, False], [False, False]),
        (im.switch_if_all_at_minimum, [True, True], [False, False]),
        (im.imitate_the_best, [False, False], [False, False]),
        (im.proportional_imitation, [False, False], [False, False]),
    ],
)
def test_triviality_depends_on_the_criterion(rule, trivial, degenerate):
    family = im.AllGames(4, "LR", (0, 1), grid=3)
    assert [im.check_trivial(family, rule, criterion).holds for criterion in DIRECT] == trivial
    assert [im.check_degenerate(family, rule, c).holds for c in DIRECT] == degenerate


def test_a_verdict_says_which_payoffs_were_tried():
    def at_a_third(own, others, bounds):
        return {"R" if own[1] == F(1, 3) else own[0]: 1}

    coarse = im.check_trivial(im.AllGames(2, "LR", (0, 1), 3), at_a_third, "improving")
    assert coarse == im.Verdict(True, None, (0, F(1, 2), 1))
    assert not im.check_trivial(im.AllGames(2, "LR", (0, 1), [F(1, 3)]), at_a_third, "improving")
    assert im.check_trivial(bertrand(), im.never_switch, "improving").grid is None


def test_a_rule_that_is_safe_in_bertrand_is_defeated_at_bertrand_payoffs():
    found = im.defeating_game([bertrand()], im.imitate_the_best, "improving")
    assert found.game.payoffs(found.state) == bertrand().payoffs(found.state)
    assert literal.expected_improvement(found.game, im.imitate_the_best, found.state) < 0
