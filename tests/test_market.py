import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from rfimlib.market import Market


@pytest.mark.parametrize("tastes", ["gaussian", stats.norm(1, 2), [3.0, 1.0]])
def test_a_changed_or_pickled_market_keeps_its_crowd(tastes):
    market = Market(1, 0, tastes)
    assert replace(market, delta=1).crowd is market.crowd
    assert replace(market, tastes="uniform").crowd.label == "uniform"
    assert {pickle.loads(pickle.dumps(market))} == {market}


def test_markets_are_equal_by_value():
    assert Market(1, 0, [1, 2]) == Market(1.0, 0.0, np.array([1.0, 2.0]))
    others = [[1, 2], [2, 1], [1, 2, 3], "uniform", stats.norm(0, 1), stats.norm(0, 2)]
    others += [stats.rv_histogram(([n, 1], [0, 1, 2]), density=False) for n in (1, 2)]
    assert len({Market(1, 0, tastes) for tastes in others}) == len(others)


def test_an_array_is_copied_and_locked():
    given = np.array([1.0, 2.0])
    market = Market(1, 0, given)
    given[0] = 9
    for copy in (market, pickle.loads(pickle.dumps(market))):
        assert copy.tastes.tolist() == [1, 2]
        assert not copy.tastes.flags.writeable


@pytest.mark.parametrize(
    ("j", "delta", "error", "name"),
    [(-1, 0, ValueError, "j"), (1, np.nan, ValueError, "delta"), ("1", 0, TypeError, "j")],
)
def test_bad_parameters_are_refused(j, delta, error, name):
    with pytest.raises(error, match=f"^{name} must"):
        Market(j, delta)
