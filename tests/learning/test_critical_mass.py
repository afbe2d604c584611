"""Starting shares and committed agents."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rfimlib as rf

RULES = [rf.Learning(), rf.preset("weighted belief", "fraction"), rf.Imitation()]


@pytest.mark.parametrize("rule", RULES)
def test_a_split_start_is_some_optimists_among_pessimists(rule):
    def first(**start):
        return rf.simulate(rf.Market(4, -2), rule, **start, n_agents=200, periods=0, rng=0)

    high, low = first(start="optimistic").attractions, first(start="pessimistic").attractions
    before = np.zeros(200, bool)
    for share in 0, 0.3, 0.7, 1:
        attractions = first(initial_share=share).attractions
        hopeful = attractions == high
        assert_array_equal(attractions[~hopeful], low[~hopeful])
        assert hopeful.sum() == 200 * share and hopeful[before].all()
        before = hopeful


def test_the_critical_mass_is_the_unstable_equilibrium():
    shares = [0.644203 - 0.03, 0.644203 + 0.03]
    grid = rf.sweep(4, -2, initial_share=shares, n_agents=100_000, n_systems=3, rng=0)
    assert pytest.approx(np.tile([0.066583, 1], (3, 1)), abs=0.005) == grid.eta.values.T


@pytest.mark.parametrize("option", ["initial_share", "committed"])
def test_they_are_picked_whatever_their_tastes(option):
    market = rf.Market(0, -9, np.linspace(0, 1, 10_000))
    start = {"start": "pessimistic"} if option == "committed" else {}
    run = rf.simulate(market, **start, **{option: 0.2}, periods=0, rng=0)
    assert run.buys.sum() == 2000 and run.tastes[run.buys].mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("updating", ["synchronous", "asynchronous"])
def test_committed_buyers_shift_the_market(updating):
    # The rest feel δ + j·c and j·(1 − c).
    rest = rf.equilibria(rf.Market(1 * 0.8, -1 + 1 * 0.2))[0].eta
    run = rf.simulate(rf.Market(1, -1), committed=0.2, n_agents=200_000, updating=updating, rng=0)
    assert run.final_group_eta == pytest.approx([rest], abs=0.005)
    assert run.final_eta == pytest.approx(0.2 + 0.8 * run.final_group_eta[0])
    assert run.buys[run.committed].all() and run.committed.sum() == 40_000
    assert run.at_equilibrium and (run.surplus[run.committed] < 0).any()
    assert_array_equal(run.best.committed, run.committed)


def test_imitators_copy_the_committed_and_everybody_can_be():
    market = rf.Market(4, 0)
    assert rf.simulate(market, rf.Imitation(), "pessimistic", committed=0.01, rng=0).final_eta == 1
    run = rf.simulate(rf.Market(1, -9), committed=1, n_agents=5)
    assert (run.final_eta, run.is_nash, run.welfare_loss) == (1, True, 0)


def test_each_system_of_a_sweep_is_a_simulation():
    rules = {"one": RULES[1], "two": rf.Mixture({RULES[0]: 0.4, RULES[2]: 0.6})}
    axes = {"n_agents": [30, 300], "initial_share": [0, 0.6], "committed": [0, 0.001, 0.2]}
    grid = rf.sweep(3, -1.5, rule=rules, **axes, n_systems=2, max_periods=40, welfare=True, rng=1)
    assert grid.eta.dims == ("rule", *axes, "system")
    for index in np.ndindex(grid.eta.shape):
        one = grid.isel(dict(zip(grid.eta.dims, index, strict=True)))
        how = {name: one[name].item() for name in (*axes, "system")}
        run = rf.simulate(rf.Market(3, -1.5), rules[one.rule.item()], **how, max_periods=40, rng=1)
        assert (one.eta, one.welfare_loss) == (run.final_eta, pytest.approx(run.welfare_loss))
        assert_array_equal(one.group_eta[: len(run.final_group_eta)], run.final_group_eta)
        assert_array_equal(rf.replay(one).eta, run.eta)


def test_the_fast_path_takes_a_split_start():
    job = {"initial_share": np.linspace(0, 1, 9), "rule": RULES[1], "n_systems": 5, "rng": 0}
    assert_array_equal(rf.sweep(4, -1.8, **job).eta, rf.sweep(4, -1.8, **job, welfare=True).eta)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"initial_share": 30}, "initial_share must be at least 0 and at most 1"),
        ({"committed": -0.1}, "committed must be at least 0"),
        ({"initial_share": 0.5, "start": "optimistic"}, "start or initial_share"),
    ],
)
def test_bad_shares_are_named(arguments, words):
    for call in rf.sweep, lambda j, delta, **how: rf.simulate(rf.Market(j, delta), **how):
        with pytest.raises(ValueError, match=words):
            call(1, 0, **arguments)
