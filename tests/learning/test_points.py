"""Sweeps over a list of points, η(t), single runs of a sweep, and tables."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import rfimlib as rf

POINTS = pd.DataFrame(
    {
        "j": [1, 4, 4],
        "delta": [-0.5, -2, -1.5],
        "learning_rate": [1, 0.5, 0.2],
        "start": ["random", "optimistic", "pessimistic"],
        "n_agents": [50, 20, 50],
    }
)


@pytest.mark.parametrize("points", [POINTS, POINTS.to_dict("list"), POINTS.to_dict("records")])
def test_each_point_is_played_as_it_would_be_alone(points, tmp_path):
    how = {"nonbuyer_weight": [0.5, 1], "n_systems": 4, "periods": 12, "by_period": True, "rng": 0}
    grid = rf.sweep(points=points, **how)
    assert grid.eta_by_period.dims == ("point", "nonbuyer_weight", "system", "period")
    for k, row in enumerate(POINTS.to_dict("records")):
        xr.testing.assert_equal(grid.isel(point=k).drop_vars("point"), rf.sweep(**row, **how))
    grid.to_netcdf(tmp_path / "grid.nc")
    part = xr.load_dataset(tmp_path / "grid.nc").isel(point=[2, 0], period=[0, 5])
    xr.testing.assert_identical(rf.repeat_sweep(part), part)
    one = grid.isel(point=2, nonbuyer_weight=0, system=[3])
    run = rf.replay(one, history=True)
    assert (run.rule, run.system) == (rf.Learning("surplus", 0.2, 0.5), 3)
    assert_array_equal(run.history.buys.mean(axis=1), one.eta_by_period[0])


def test_points_can_name_their_rules():
    rules = {"a": rf.Imitation(), "b": rf.preset("regret")}
    grid = rf.sweep(4, points={"rule": [*"bab"], "delta": [-2, 0, -1]}, rule=rules, rng=0)
    assert_array_equal(grid.eta[1], rf.sweep(4, 0, rule=rules["a"], rng=0).eta)
    xr.testing.assert_identical(rf.repeat_sweep(grid), grid)
    assert len(grid.to_dataframe()) == 300


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"points": {"j": [1, 2], "delta": [0]}}, "a value at every point"),
        ({"points": [{"j": 1, "delta": 0}, {"j": 2}]}, "a value at every point"),
        ({"points": {"j": [1], "price": [0]}}, "a column of points.*'price'"),
        ({"points": {"j": [1], "delta": [0]}, "j": 2}, "j in points or by itself"),
        ({"points": [(1, 0)]}, "a table or a list of dicts"),
        ({"points": {"j": [1]}}, "delta must be a number"),
        ({"j": 1, "delta": 0, "by_period": True}, "periods, which by_period needs"),
        ({"j": range(1000), "delta": 0, "by_period": True, "periods": 10**4}, "100,000,000"),
    ],
)
def test_bad_points_are_named(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        rf.sweep(**arguments)


def test_a_replay_needs_one_run():
    with pytest.raises(ValueError, match="select its j, system"):
        rf.replay(rf.sweep([1, 2], 0))


def test_the_tables_of_a_run_worked_by_hand():
    market, rule = rf.Market(2, -1, [-1, -0.25, 0.5, 1.5]), rf.preset("weighted belief")
    run = rf.simulate(market, rule, [0.5, -0.125, -0.5, 0.25], periods=1, history=True)
    assert run.to_dataframe().to_dict("list") == {
        "period": [0, 1],
        "delta": [-1, -1],
        "eta": [0.5, 0.25],
    }
    table = run.to_dataframe(agents=True)
    assert list(table) == ["agent", "period", "taste", "delta", "bought", "attraction"]
    assert table.iloc[[0, 1, 7]].to_numpy().tolist() == [
        [0, 0, -1, -1, True, 0.5],
        [0, 1, -1, -1, False, -0.25],
        [3, 1, 1.5, -1, True, 0.875],
    ]
    with pytest.raises(ValueError, match="history=True"):
        rf.simulate(market).to_dataframe(agents=True)
    mixed = rf.simulate(market, rf.Mixture({rule: 0.5, rf.Imitation(): 0.5}), periods=3)
    table = mixed.to_dataframe()
    assert_array_equal(np.mean([table.eta_0, table.eta_1], axis=0), table.eta)


def test_a_schedules_delta_stands_beside_each_period():
    grid = rf.sweep(4, schedule=[-3, -2, -1], periods=3, by_period=True, n_systems=1, rng=0)
    assert grid.to_dataframe().delta_by_period.tolist() == [-3, -2, -1, -1]
    xr.testing.assert_identical(rf.repeat_sweep(grid), grid)
    for again in rf.replay, rf.repeat_sweep:
        with pytest.raises(ValueError, match="rule must be left out"):
            again(grid, rule=rf.Imitation())
