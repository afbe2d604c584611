"""What a sweep records, and which grids `repeat_sweep` repeats."""

import json
from pathlib import Path

import numpy as np
import pytest
import scipy
import xarray as xr
from scipy import stats

import rfimlib as rf

MIXED = rf.Mixture({rf.Imitation(0.5): 0.25, rf.Learning("fraction", 0.5, 0.5): 0.75})


def small(j=(1, 4), delta=(-2, -1, 0), **changes):
    return rf.sweep(j, delta, **{"n_systems": 4, "n_agents": 50, "rng": 0} | changes)


@pytest.mark.parametrize("n", [1, 120, 20_000])
def test_arrays_add_no_rows_to_the_table_and_survive_a_file(n, tmp_path):
    tastes, start, schedule = np.random.default_rng(n).normal(size=(3, n))
    grid = rf.sweep([1, 4], tastes=tastes, start=start, schedule=schedule[:50], n_systems=5)
    grid.to_netcdf(tmp_path / "grid.nc")
    reopened = xr.load_dataset(tmp_path / "grid.nc")
    assert len(grid.to_dataframe()) == len(reopened.to_dataframe()) == 10
    np.testing.assert_array_equal(reopened.tastes, tastes)
    xr.testing.assert_identical(rf.repeat_sweep(reopened[["eta"]]), grid)


def test_the_record_is_json_and_names_the_libraries():
    grid = small(rule={np.float64(0.5): MIXED}, tastes=stats.truncnorm(-1, np.inf), max_periods=9)
    json.loads(grid.inputs, parse_constant=pytest.fail)
    assert (grid.numpy_version, grid.scipy_version) == (np.__version__, scipy.__version__)
    xr.testing.assert_identical(rf.repeat_sweep(grid), grid)


@pytest.mark.parametrize(
    "cut",
    [
        {"j": 1},
        {"delta": [2, 0], "system": slice(2, None)},
        {"system": 3, "start": 0},
        {"rule": 1, "j": [1]},
        {"rule": [1, 0]},
    ],
)
def test_a_slice_repeats_its_own_points(cut):
    rules = {"plain": rf.Learning(), "mixed": MIXED}
    part = small(rule=rules, start=["random", "optimistic"], max_periods=20).isel(cut).transpose()
    xr.testing.assert_identical(rf.repeat_sweep(part), part)
    xr.testing.assert_equal(rf.repeat_sweep(part.drop_vars(part.data_vars)).transpose(), part)


def test_sweeps_joined_along_an_axis_repeat_together():
    joined = xr.concat([small(learning_rate=0.5), small(learning_rate=1)], "learning_rate")
    xr.testing.assert_identical(rf.repeat_sweep(joined), joined)


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (lambda: xr.concat([small(), small(delta=[-0.5], rng=1)], "delta"), "joined"),
        (lambda: xr.concat([small(), small(j=[2], tastes="uniform")], "j"), "joined"),
        (lambda: xr.concat([small(), small(rng=1)], "system"), "joined"),
        (lambda: xr.concat([small(), small()], "trial"), "joined"),
        (lambda: xr.concat([small(rule={k: rf.Learning()}) for k in "ab"], "rule"), "rules.*'b'"),
        (lambda: small().mean("system", keep_attrs=True), "lost its system"),
        (lambda: small().sel(j=1, drop=True), "lost its j"),
        (lambda: small().isel(j=xr.DataArray([0, 1], dims="case")), "not a grid"),
    ],
)
def test_a_grid_that_is_not_one_sweep_is_refused(grid, words):
    with pytest.raises(ValueError, match=words):
        rf.repeat_sweep(grid())


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("triangular", "gaussian"),
        (np.arange(50.0), -np.arange(50.0)),
        (stats.norm(), stats.norm(0, 2)),
        (stats.rv_histogram(([1, 2], [0, 1, 2])), stats.rv_histogram(([2, 1], [0, 1, 2]))),
    ],
)
def test_other_tastes_are_refused(own, other):
    grid = small(tastes=own)
    xr.testing.assert_identical(rf.repeat_sweep(grid, tastes=own), grid)
    with pytest.raises(ValueError, match="tastes"):
        rf.repeat_sweep(grid, tastes=other)


def test_a_sweep_stored_in_format_2_still_repeats():
    stored = xr.load_dataset(Path(__file__).parents[1] / "stored" / "sweep-2-arrays.nc")
    xr.testing.assert_allclose(rf.repeat_sweep(stored), stored, rtol=1e-12)
