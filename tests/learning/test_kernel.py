"""The kernel against the literal model, and the traps of a literal reading."""

import math
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import rfimlib as rf
from rfimlib._base.streams import Purpose, Stream
from rfimlib.learning.kernel import agent
from tests import literal

ESTIMATES = ["surplus", "fraction"]


def tenths(low, high):
    return st.integers(10 * low, 10 * high).map(lambda k: Fraction(k, 10))


@pytest.mark.parametrize(
    ("estimates", "first", "second"),
    [
        ("surplus", [-1 / 4, -1 / 8, -1 / 8, 7 / 8], [-1 / 2, -1 / 4, -1 / 16, 15 / 16]),
        ("fraction", [-1 / 4, -7 / 16, -1 / 4, 7 / 8], [-1, -23 / 32, -1 / 4, 15 / 16]),
    ],
)
def test_a_run_worked_by_hand(estimates, first, second):
    market = rf.Market(j=2, delta=-1, tastes=[-1, -1 / 4, 1 / 2, 3 / 2])
    start = [1 / 2, -1 / 8, -1 / 2, 1 / 4]
    run = rf.simulate(market, rf.Learning(estimates, 0.5, 0.5), start, periods=2, history=True)
    assert run.eta.tolist() == [1 / 2, 1 / 4, 1 / 4]
    assert run.history.attractions.tolist() == [start, first, second]
    assert run.payoffs.tolist() == [-1, 0, 0, 1.5 + 1 + 1]


@settings(max_examples=400)
@given(
    tenths(0, 4),
    tenths(-2, 1),
    st.lists(st.tuples(tenths(-1, 1), tenths(-1, 1)), min_size=2, max_size=10),
    st.builds(
        rf.Learning,
        st.sampled_from(ESTIMATES),
        st.sampled_from([0.25, 0.5, 1]),
        st.sampled_from([0, 0.5, 1, 1.5, 16]),
    ),
    st.booleans(),
)
def test_round_numbers_choose_as_exact_fractions_do(j, delta, agents, rule, count_self):
    tastes, start = zip(*agents, strict=True)
    market = rf.Market(j, delta, np.array(tastes, float))
    run = rf.simulate(market, rule, start, periods=12, count_self=count_self, history=True)
    exact = list(literal.play(j, [delta] * 13, tastes, [rule] * len(tastes), start, count_self))
    assert run.history.buys.tolist() == [buys for _, buys, _ in exact]
    assert_allclose(run.history.attractions, np.array([a for a, _, _ in exact], float), atol=1e-12)
    assert_array_equal(run.history.buys, run.history.attractions >= 0)


def random_rule(rng):
    if rng.random() < 0.25:
        return rf.Imitation(rng.uniform(0, 2))
    return rf.Learning(
        rng.choice(ESTIMATES),
        rng.choice([1, rng.uniform(0.05, 1)]),
        rng.choice([0, 1, rng.uniform(0, 2)]),
        rng.choice([np.inf, np.inf, rng.uniform(0, 8)]),
    )


@pytest.mark.parametrize("seed", range(150))
def test_every_extension_matches_the_literal_model(seed):
    rng = np.random.default_rng(seed)
    n, j, shares = rng.integers(2, 45), rng.uniform(0, 5), rng.dirichlet(np.ones(seed % 3 + 1))
    deltas = rng.uniform(-3, 1, 10) if rng.random() < 0.5 else np.full(10, rng.uniform(-3, 1))
    tastes, start = rng.normal(size=(2, n))
    mixture = rf.Mixture([(random_rule(rng), share) for share in shares])
    count_self, asynchronous = rng.random(2) < 0.5
    run = rf.simulate(
        rf.Market(j, deltas[0], tastes),
        mixture,
        start,
        schedule=deltas,
        periods=9,
        count_self=count_self,
        updating="asynchronous" if asynchronous else "synchronous",
        history=True,
        rng=seed,
    )
    # Noise belongs to an agent's place among the groups, so line the agents up the same way.
    dealt = np.argsort(Stream(seed, Purpose.GROUPS).uniforms(range(1), n)[0])
    order = dealt if len(shares) > 1 else np.arange(n)
    rules = [mixture.rules[group] for group in run.groups[order]]
    how = count_self, asynchronous, literal.noise_of(seed)
    periods = literal.play(j, deltas, tastes[order], rules, start[order], *how)
    attractions, buys, payoffs = map(np.array, zip(*periods, strict=True))
    assert_array_equal(run.tastes, tastes)
    assert_array_equal(run.history.buys[:, order], buys)
    assert_allclose(run.history.attractions[:, order], attractions, atol=1e-12)
    assert_allclose(run.payoffs[order], payoffs.sum(axis=0), atol=1e-12)
    assert_allclose(run.eta, buys.mean(axis=1))
    for group in np.unique(run.groups):
        members = run.history.buys[:, run.groups == group]
        assert_allclose(run.group_eta[:, group], members.mean(axis=1))


@pytest.mark.parametrize("seed", range(60))
def test_after_settling_no_choice_changes_and_attractions_reach_their_limits(seed):
    rng = np.random.default_rng(seed)
    market = rf.Market(rng.uniform(0, 5), rng.uniform(-3, 1))
    rule = rf.Learning(ESTIMATES[seed % 2], rng.uniform(0.1, 1), rng.choice([0, rng.random(), 1]))
    how = {"n_agents": 300, "rng": seed, "updating": rng.choice(["synchronous", "asynchronous"])}
    run = rf.simulate(market, rule, **how)
    long = rf.simulate(market, rule, periods=len(run.eta) + 400, history=True, **how)
    assert run.settling_time == long.settling_time == len(run.eta) - 1
    assert (long.history.buys[run.settling_time :] == run.buys).all()
    assert_array_equal(run.attractions, long.history.attractions[run.settling_time])
    assert_allclose(long.attractions, run.limit_attractions, atol=1e-12)


def test_non_buyers_learn_from_the_surplus_they_would_have_had():
    market = rf.Market(j=0, delta=1, tastes=[0])
    run = rf.simulate(market, rf.Learning("surplus", 0.5, 0.5), [-1], periods=1)
    assert run.attractions.tolist() == [-0.5 + 0.25]


def test_a_quiet_period_is_not_the_end():
    run = rf.simulate(rf.Market(0, 1, [0]), rf.Learning(learning_rate=0.1), [-1])
    # a(t) = 1 − 2·0.9ᵗ first passes 0 at t = 7.
    assert run.eta.tolist() == [0] * 7 + [1]


@pytest.mark.parametrize("rate", [0.5, 0.99, 1])
def test_underflow_never_turns_a_reinforcement_learner_into_a_buyer(rate):
    rule = rf.Learning("surplus", rate, 0)
    run = rf.simulate(rf.Market(1, 1.1), rule, "pessimistic", n_agents=50, periods=3000, rng=0)
    assert not run.eta.any()
    assert run.settling_time == 0
    assert not run.limit_attractions.any()


@pytest.mark.parametrize(
    ("rate", "start", "buys"), [(1, -1, True), (0.5, -1, False), (1, 1, True), (0.5, 1, True)]
)
def test_at_a_target_of_zero(rate, start, buys):
    market = rf.Market(j=0, delta=-0.3, tastes=[0.1 + 0.2])
    run = rf.simulate(market, rf.Learning(learning_rate=rate), [start], periods=2000)
    assert run.buys.tolist() == [buys]
    assert run.is_nash


@pytest.mark.parametrize("rate", [0.01, 0.5, 1])
@pytest.mark.parametrize("start", [0, -1e-3])
def test_nobody_hangs_at_the_edge_of_a_tie(rate, start):
    market = rf.Market(0, -1, 1 + np.arange(-60, 61) * 2.0**-52)
    run = rf.simulate(market, rf.Learning("surplus", rate, 0.5), np.full(121, start))
    assert run.settled and run.is_nash
    if start == 0 or rate == 1:
        assert run.final_eta == rf.equilibria(market)[0].eta


@pytest.mark.parametrize("shift", [0, 0.5])
def test_one_person_tips_a_threshold_crowd(shift):
    tastes, rule = np.round(shift - np.arange(100) / 100, 2), rf.Learning("fraction")
    assert rf.simulate(rf.Market(1, -shift, tastes), rule, "pessimistic").final_eta == 1
    tastes[1] = round(shift - 0.02, 2)
    assert rf.simulate(rf.Market(1, -shift, tastes), rule, "pessimistic").final_eta == 0.01


def test_a_long_cascade_is_not_cut_short():
    market = rf.Market(1, 0, -np.arange(5000) / 5000)
    run = rf.simulate(market, rf.Learning("fraction"), "pessimistic")
    assert (run.settling_time, run.final_eta) == (4999, 1)


def test_editing_any_kernel_file_retires_the_cache(tmp_path):
    shutil.copytree(Path(rf.__file__).parent, tmp_path / "rfimlib")
    code = "from rfimlib.learning.kernel.loop import play; print(play.dispatcher.__qualname__)"

    def cache_name():
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)

    before = cache_name()
    assert cache_name() == before
    with (tmp_path / "rfimlib/learning/kernel/agent.py").open("a") as source:
        source.write("# edited\n")
    assert cache_name() != before


def test_the_kernels_exponential_is_the_c_librarys():
    ours = numba.njit(lambda t: agent.exp(t))
    for t in *np.random.default_rng(0).uniform(-700, 700, 2000), 0.0, -1e-9, math.log(2) / 2:
        assert ours(t) == pytest.approx(math.exp(t), rel=1e-15, abs=0)
