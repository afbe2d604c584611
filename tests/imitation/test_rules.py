import pydoc
from collections import Counter
from fractions import Fraction as F
from itertools import permutations, product

import pytest

from rfimlib import imitation as im
from rfimlib.imitation.moves import TallyRule
from tests.imitation.strategies import (
    LIBRARY_RULES,
)

OWN, OTHERS = ("a", 1), (("b", 3), ("b", 3), ("c", 0), ("a", 1))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (im.never_switch, {"a": 1}),
        (im.imitate_if_better, {"a": F(1, 2), "b": F(1, 2)}),
        (im.proportional_imitation, {"a": F(3, 4), "b": F(1, 4)}),
        (im.dominant_rule((0, 4)), {"a": F(3, 4), "b": F(1, 4)}),
        (im.proportional_imitation_at(F(1, 8)), {"a": F(7, 8), "b": F(1, 8)}),
        (im.proportional_imitation_at(9), {"a": F(1, 2), "b": F(1, 2)}),
        (im.proportional_observation, {"a": F(5, 8), "b": F(3, 8)}),
        (im.imitate_the_best, {"b": 1}),
        (im.switch_at_minimum, {"a": 1}),
    ],
)
def test_by_hand(rule, expected):
    assert rule(OWN, OTHERS, (0, 4)) == expected


@pytest.mark.parametrize("samples", [1, 2, 4])
def test_sequential_observation_is_proportional_observation_in_turn(samples):
    expected = Counter()
    for models in product(OTHERS, repeat=samples):
        held = {"a": F(1, len(OTHERS) ** samples)}
        for action, payoff in models:
            copied = sum(held.values()) * F(payoff, 4)
            held = Counter({a: p * (1 - F(payoff, 4)) for a, p in held.items()})
            held[action] += copied
        expected += held
    assert im.sequential_observation(samples)(OWN, OTHERS, (0, 4)) == expected


def test_the_swap_acts_only_on_an_even_split():
    for own, *others in product("LR", repeat=4):
        even = [own, *others].count("L") == 2
        expected = {"L": "R", "R": "L"}[own] if even else own
        assert im.swap((own, 0), tuple((a, 0) for a in others), (0, 1)) == {expected: 1}


def test_the_trivial_rules_do_switch_at_the_minimum():
    assert im.switch_at_minimum(("a", 0), (("b", 1),), (0, 1)) == {"b": 1}
    assert im.switch_if_all_at_minimum(("a", 0), (("b", 1),), (0, 1)) == {"a": 1}
    assert im.switch_if_all_at_minimum(("a", 0), (("b", 0),), (0, 1)) == {"b": 1}


@pytest.mark.parametrize("rule", LIBRARY_RULES, ids=repr)
def test_order_is_ignored_and_equal_bounds_work(rule):
    answer = rule(OWN, OTHERS, (0, 4))
    assert all(rule(OWN, others, (0, 4)) == answer for others in permutations(OTHERS))
    assert sum(rule(("a", 1), (("b", 1),), (1, 1)).values()) == 1


RULE_OBJECTS = [name for name in im.__all__ if isinstance(getattr(im, name), TallyRule)]


@pytest.mark.parametrize("name", RULE_OBJECTS)
def test_help_describes_the_rule_and_not_its_class(name):
    text = pydoc.render_doc(getattr(im, name))
    assert f">>> im.{name}(" in text
    assert TallyRule.__doc__ not in text
