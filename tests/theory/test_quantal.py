import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.special import expit

from rfimlib.market import Market
from rfimlib.quantal_response import quantal_response
from rfimlib.tastes import TASTE_NAMES
from rfimlib.theory.equilibrium import Equilibrium, equilibria
from rfimlib.theory.quantal import quantal_equilibria
from tests.crowds import AWKWARD, SCIPY_TWINS, assert_same, scanned_roots


def test_reference_values():
    assert_same(quantal_equilibria(Market(1, -0.5), 2), [(0.464926, True)], 1e-6)
    low, middle, high = quantal_equilibria(Market(4, -2), 5)
    assert_same([low, high], [(0.081163, True), (0.994830, True)], 1e-6)
    assert not middle.stable


@pytest.mark.parametrize("name", ["triangular", "gaussian", *AWKWARD])
@pytest.mark.parametrize("intensity", [1.5, 30])
def test_against_quadrature_over_ranks(name, intensity):
    twin = {**SCIPY_TWINS, **AWKWARD}[name]
    delta = -twin.median() - 4.4
    found = quantal_equilibria(Market(9, delta, AWKWARD.get(name, name)), intensity)
    eta = np.r_[np.linspace(-0.01, 1.01, 52), [e.eta for e in found]]
    cuts = np.linspace(0, 1, 101)[:, None]
    pieces = integrate.tanhsinh(
        lambda p, pull: expit(intensity * (twin.ppf(p) + pull)),
        cuts[:-1],
        cuts[1:],
        args=(delta + 9 * eta,),
        atol=1e-13,
    )
    scan, at_roots = np.split(pieces.integral.sum(axis=0) - eta, [52])
    crossings = np.diff(np.sign(scan))
    assert [e.stable for e in found] == list(crossings[crossings != 0] < 0)
    assert at_roots == pytest.approx(0, abs=1e-9)


@settings(max_examples=30)
@given(st.integers(0, 99), st.sampled_from([1, 3, 30, 600]), st.sampled_from([0.3, 3, 60]))
def test_arrays_against_a_scan(seed, n, intensity):
    rng = np.random.default_rng(seed)
    x, j = rng.normal(size=n), rng.uniform(0, 6)
    delta = rng.normal(-j / 2, 0.3)
    expected = scanned_roots(
        lambda eta: expit(intensity * np.add.outer(delta + j * eta, x)).mean(axis=-1)
    )
    assert_same(quantal_equilibria(Market(j, delta, x), intensity), expected)


def test_identical_agents_fold_where_logistic_tastes_do():
    # With β = 1 and j = 8 the fold has η(1 − η) = 1/8.
    eta = (1 - np.sqrt(0.5)) / 2
    fold = np.log(eta / (1 - eta)) - 8 * eta
    counts = [len(quantal_equilibria(Market(8, fold + d, [0]), 1)) for d in (-1e-12, 0, 1e-12)]
    assert counts == [3, 2, 1]


def test_roots_close_together_near_the_cusp():
    for excess, count in [(-1e-7, 1), (1e-7, 3)]:
        j = 4 + excess
        assert len(quantal_equilibria(Market(j, -j / 2 - 1, [1]), 1)) == count


@pytest.mark.parametrize("tastes", [*TASTE_NAMES, stats.gamma(0.5)])
@pytest.mark.parametrize("intensity", [1e7, 1e13, 1e100])
def test_sharp_choice_gives_the_nash_equilibria(tastes, intensity):
    market = Market(4, -2, tastes)
    nash = [(e.eta, e.stable) for e in equilibria(market)]
    assert_same(quantal_equilibria(market, intensity), nash)


@pytest.mark.parametrize("intensity", [1e12, 1e100])
def test_sharp_choice_in_an_array_adds_the_mixed_equilibria(intensity):
    found = quantal_equilibria(Market(4, -1.5, [0, -1]), intensity)
    assert_same(found, [(0, True), (0.375, False), (0.5, True), (0.625, False), (1, True)])


def test_location_and_scale_change_nothing():
    loc, scale = 2.0**20, 2.0**-20
    for plain, moved in [("gaussian", stats.norm(loc, scale)), ([0, 1], [loc, loc + scale])]:
        expected = [(e.eta, e.stable) for e in quantal_equilibria(Market(4, -2, plain), 5)]
        market = Market(4 * scale, -2 * scale - loc, moved)
        assert_same(quantal_equilibria(market, 5 / scale), expected)


def test_no_intensity_and_no_influence():
    assert quantal_equilibria(Market(4, -2), 0) == (Equilibrium(0.5, True),)
    assert_same(quantal_equilibria(Market(4, -2), 1e-90), [(0.5, True)])
    assert_same(quantal_equilibria(Market(0, 1, [0]), 2), [(expit(2), True)])
    with pytest.raises(ValueError, match="intensity"):
        quantal_equilibria(Market(4, -2), -1)


@pytest.mark.parametrize("tastes", ["triangular", [-1, 0.5, 0.5, 2], stats.gamma(2, loc=-2)])
@pytest.mark.parametrize("intensity", [0, 1e-6, 2, np.inf])
def test_the_response_and_the_equilibria_take_the_same_inputs_and_agree(tastes, intensity):
    market = Market(3, -1.5, tastes)
    etas = [each.eta for each in quantal_equilibria(market, intensity)]
    assert etas and quantal_response(market, intensity, etas) == pytest.approx(etas, abs=1e-8)


def test_an_arrays_response_is_its_mean_probability():
    x = np.array([-1, 0.5, 0.5, 2])
    expected = np.mean(1 / (1 + np.exp(-2 * (x - 1.5 + 3 * 0.3))))
    assert quantal_response(Market(3, -1.5, x), 2, 0.3) == pytest.approx(expected)
