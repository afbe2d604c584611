"""One person's surplus, the crowd's response, and the cobweb."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import rfimlib as rf
from rfimlib.best_reply import cobweb, response, surplus, typical_tastes

MARKET = rf.Market(j=4, delta=-2)


def hundredths(low, high):
    return st.integers(low, high).map(lambda k: k / 100)


def test_surplus_by_hand_and_at_a_tie_that_rounding_would_break():
    assert surplus(MARKET, [[0.5], [-1]], [0, 0.75]).tolist() == [[-1.5, 1.5], [-3, 0]]
    assert surplus(rf.Market(1, -0.5), 0.49, 0.01) == 0


def test_response_against_closed_forms():
    eta, b = np.linspace(0, 1, 11), math.sqrt(2)
    triangle = np.minimum((2 * b - 2 + 4 * eta) / (3 * b), 1) ** 2
    assert response(MARKET, eta) == pytest.approx(triangle)
    assert response(rf.Market(4, -2, "gaussian"), eta) == pytest.approx(stats.norm.cdf(4 * eta - 2))


@pytest.mark.parametrize(("first", "end"), [(0, 0.066583), (0.644, 0.066583), (0.645, 1)])
def test_the_cobweb_leads_away_from_the_tipping_point(first, end):
    assert cobweb(MARKET, first, 100)[-1] == pytest.approx(end, abs=1e-6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(hundredths(-20, 20), min_size=10, max_size=10),
    st.integers(0, 4).map(lambda k: k / 10),
    hundredths(-30, 10),
    st.integers(0, 10),
)
def test_the_cobweb_of_an_array_is_its_myopic_run_ties_and_all(tastes, j, delta, first):
    market = rf.Market(j, delta, tastes)
    run = rf.simulate(market, start=np.where(np.arange(10) < first, 1, -1), periods=6, rng=0)
    assert cobweb(market, first / 10, 6).tolist() == run.eta.tolist()
    assert surplus(market, tastes, run.eta[-1]) == pytest.approx(run.surplus, rel=1e-9, abs=0)


def test_typical_tastes_are_the_middles_of_equal_slices():
    assert typical_tastes(4, stats.uniform()).tolist() == [0.125, 0.375, 0.625, 0.875]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: surplus(MARKET, math.nan, 0), "taste"),
        (lambda: response(MARKET, [0, 1.1]), "eta"),
        (lambda: response((4, -2), 0), "market"),
        (lambda: cobweb(MARKET, -0.1, 3), "first"),
        (lambda: cobweb(MARKET, 0, 10**9), "periods"),
        (lambda: typical_tastes(0), "n_agents"),
    ],
)
def test_bad_arguments_are_named(call, name):
    with pytest.raises((TypeError, ValueError), match=name):
        call()
