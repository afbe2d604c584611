import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rfimlib as rf
from rfimlib.price_path import follow_path, shortened, turning_points

TASTES = np.random.default_rng(0).normal(size=60)
paths = st.lists(st.integers(-40, 10).map(lambda k: k / 10), min_size=1, max_size=14)
markets = st.sampled_from([0, 1, 2.5, 4]), st.sampled_from([0, 0.5, 1])


def step_by_step(j, deltas, weight):
    """η-learners who answer each δ in turn, until nobody moves."""
    buys, etas = np.zeros(len(TASTES), bool), []
    for delta in deltas:
        while True:
            wants = delta + TASTES + np.where(buys, 1, weight) * j * buys.mean() >= 0
            if (wants == buys).all():
                break
            buys = wants
        etas.append(buys.mean())
    return etas


@settings(derandomize=True, deadline=None, max_examples=40)
@given(paths, *markets, st.sampled_from([0.3, 1]))
def test_the_trail_is_that_of_a_crowd_led_through_every_step(path, j, weight, rate):
    trail = follow_path(j, path, rf.Learning("fraction", rate, weight), step=0.1, tastes=TASTES)
    np.testing.assert_allclose(np.abs(np.diff(trail.delta)), 0.1)
    assert turning_points(trail.delta.tolist()) == turning_points(path)
    np.testing.assert_array_equal(trail.eta, step_by_step(j, trail.delta, weight))


@pytest.mark.parametrize("name", ["myopic", "weighted belief", "reinforcement", "regret"])
def test_up_and_down_again_is_the_hysteresis_loop(name):
    loop = rf.hysteresis(4, np.linspace(-3, -1, 21), rf.RULES[name], "pessimistic", rng=1)
    trail = follow_path(4, [-3, -1, -3], rf.RULES[name], step=0.1, rng=1)
    np.testing.assert_array_equal(trail.eta, np.r_[loop.up, loop.down[-2::-1]])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(paths, *markets)
def test_a_shortened_path_leaves_the_same_crowd_now_and_later(path, j, weight):
    short = shortened(path, 2)
    for later in [], [-1.5], [-2.5, -1]:
        ends = [step_by_step(j, [*each, *later], weight)[-1] for each in (path, short)]
        assert ends[0] == ends[1]


def test_the_smallest_forgotten_detour_goes_first_and_remembered_ones_stay():
    assert turning_points([0, 1, 2, 2, 1, 0, 3]) == [0, 2, 0, 3]
    assert shortened([0, 5, 2, 7, 6, 9], 6) == [0, 5, 2, 7, 6, 9]
    assert shortened([0, 5, 2, 7, 6, 9], 4) == [0, 5, 2, 9]
    assert shortened([0, 9, 1, 8, 2, 7], 2) == [0, 9, 1, 8, 2, 7]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ({"path": []}, "path"),
        ({"step": 0}, "step"),
        ({"step": 1e-9}, "step"),
        ({"rule": "myopic"}, "rule"),
    ],
)
def test_bad_arguments_are_named(arguments, name):
    with pytest.raises((TypeError, ValueError), match=name):
        follow_path(**{"j": 4, "path": [-3, 0]} | arguments)
