"""The two meanings of equilibrium in a small crowd, against their definitions in Fractions."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rfimlib as rf
from rfimlib.panels.wording import outcome
from tests.crowds import assert_same, floats, tenths

crowds = st.lists(tenths(-1, 1), min_size=2, max_size=6)


def surplus(x, j, delta, buys, i, count_self):
    others = Fraction(sum(buys) - buys[i], len(x) - 1)
    return delta + x[i] + j * (Fraction(sum(buys), len(x)) if count_self else others)


def switched(buys, i):
    return (*buys[:i], not buys[i], *buys[i + 1 :])


def test_entering_alone_can_pay_at_an_equilibrium():
    run = rf.simulate(rf.Market(2, -0.5, [0, 0]), start="pessimistic")
    assert (run.final_eta, run.at_equilibrium, run.is_nash) == (0, True, False)
    assert "Nash" not in outcome(run) and "This is an equilibrium" in outcome(run)


def test_only_nash_lets_an_indifferent_agent_stay_out():
    rule = rf.preset("fictitious play")
    run = rf.simulate(rf.Market(1, 0, [0, 0]), rule, "pessimistic", count_self=False)
    assert (run.final_eta, run.at_equilibrium, run.is_nash) == (0, False, True)
    assert "break even" in outcome(run)


@settings(max_examples=400)
@given(crowds, tenths(0, 3), tenths(-2, 0), st.booleans(), st.data())
def test_any_frozen_crowd_is_judged_by_the_definitions(x, j, delta, count_self, data):
    buys = data.draw(st.tuples(*[st.booleans()] * len(x)))
    market, start = rf.Market(j, delta, floats(x)), [1 if buying else -1 for buying in buys]
    run = rf.simulate(market, rf.Imitation(0), start, count_self=count_self)

    def payoff(choices, i):
        return choices[i] * surplus(x, j, delta, choices, i, count_self)

    agents = range(len(x))
    assert run.is_nash == all(payoff(switched(buys, i), i) <= payoff(buys, i) for i in agents)
    assert run.at_equilibrium == all(
        buys[i] == (surplus(x, j, delta, buys, i, count_self) >= 0) for i in agents
    )


@settings(max_examples=200)
@given(crowds, tenths(0, 3), tenths(-2, 0), st.booleans())
def test_equilibria_are_the_profiles_that_answer_themselves(x, j, delta, count_self):
    agents = range(len(x))

    def answer(buys):
        return tuple(surplus(x, j, delta, buys, i, count_self) >= 0 for i in agents)

    expected = [
        (sum(buys) / len(x), all(answer(switched(buys, i)) == buys for i in agents))
        for buys in product([False, True], repeat=len(x))
        if answer(buys) == buys
    ]
    found = rf.equilibria(rf.Market(j, delta, floats(x)), count_self=count_self)
    assert_same(found, sorted(expected), 0)


def test_one_agent_has_no_others_to_count():
    with pytest.raises(ValueError, match="at least 2 agents"):
        rf.equilibria(rf.Market(1, 0, [0]), count_self=False)
