from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rfimlib.market import Market
from rfimlib.tastes import TASTE_NAMES, as_tastes
from rfimlib.theory.boundaries import critical_j, phase_boundaries
from rfimlib.theory.equilibrium import Equilibrium, equilibria
from tests import crowds
from tests.crowds import AWKWARD, SCIPY_TWINS, B, assert_same, floats, round_crowds, tenths

EVERY = {**{name: name for name in TASTE_NAMES}, **AWKWARD}


def test_the_papers_points():
    assert_same(equilibria(Market(1, -0.5)), [(0.419508, True)], 1e-6)
    # Eq. 9 as printed, with 2j for 2j², does not give 0.066583.
    assert_same(equilibria(Market(4, -2)), [(0.066583, True), (0.644203, False), (1, True)], 1e-6)
    assert equilibria(Market(1, -3.1)) == (Equilibrium(0, True),)
    assert equilibria(Market(1, 1.1)) == (Equilibrium(1, True),)
    assert [e.eta for e in equilibria(Market(6, -3.5))][::2] == [0, 1]


@pytest.mark.parametrize("j", [1e-30, 1e-12, 1e-6, 0.5, 2])
def test_the_triangle_keeps_its_digits_as_j_vanishes(j):
    with localcontext(prec=100):
        b, big_j = Decimal(2).sqrt(), Decimal(j)
        c = 2 * b - 1
        eq_9 = 9 / big_j**2 * (1 - (1 - 4 * big_j * c / 18).sqrt()) - c / big_j
    assert_same(equilibria(Market(j, -1)), [(float(eq_9), True)], 1e-14)


@given(st.sampled_from(TASTE_NAMES), st.floats(0, 8), st.floats(-7, 3))
def test_named_tastes_agree_with_their_scipy_twins(name, j, delta):
    general = equilibria(Market(j, delta, SCIPY_TWINS[name]))
    assert_same(equilibria(Market(j, delta, name)), [(e.eta, e.stable) for e in general])


@pytest.mark.parametrize("name", [*AWKWARD, "triangular", "gaussian", "logistic", "uniform"])
def test_against_a_scan(name):
    twin, rng = {**SCIPY_TWINS, **AWKWARD}[name], np.random.default_rng(0)
    for j in [0, 1e-14, *rng.uniform(0, 9, 12)]:
        delta = -twin.median() - j * rng.uniform(0.2, 0.8) + rng.normal(0, 0.3)
        expected = crowds.scanned_roots(lambda eta, j=j, d=delta: twin.sf(-d - j * eta), 40_001)
        assert_same(equilibria(Market(j, delta, EVERY[name])), expected)


@pytest.mark.parametrize("family", [stats.norm, stats.cauchy, stats.expon, stats.laplace])
@pytest.mark.parametrize(
    ("loc", "scale"), [(0, 2**-20), (0, 2**20), (2**20, 1), (-(2**20), 2**-20)]
)
def test_location_and_scale_change_nothing(family, loc, scale):
    expected = crowds.scanned_roots(lambda eta: family.sf(3 - 6 * eta))
    assert len(expected) == 3
    assert_same(equilibria(Market(6 * scale, -3 * scale - loc, family(loc, scale))), expected)


@pytest.mark.parametrize("name", ["triangular", "gaussian", "logistic", "uniform", *AWKWARD])
def test_no_root_is_missed_at_a_fold(name):
    lines = phase_boundaries(9, EVERY[name])
    for fold, inward, at_fold in [(lines.delta_u, 1, [1, 0]), (lines.delta_l, -1, [0, 1])]:
        for step, expected in [(-1e-12, [1]), (0, at_fold), (1e-12, [1, 0, 1])]:
            found = equilibria(Market(9, fold + inward * step, EVERY[name]))
            assert [e.stable for e in found] == expected


def test_folds_of_the_triangle_from_their_formulas():
    assert_same(equilibria(Market(4, -2 * B + 4.5 / 4)), [(18 / 64, False), (1, True)], 1e-14)
    assert equilibria(Market(4, B - 4))[-1] == Equilibrium(1, False)
    assert equilibria(Market(1, B - 1)) == (Equilibrium(1, True),)
    assert equilibria(Market(1, -2 * B)) == (Equilibrium(0, True),)


def test_the_critical_point_is_one_stable_equilibrium():
    assert equilibria(Market(1.5 * B, -0.5 * B)) == (Equilibrium(1, True),)
    for tastes in ("gaussian", "logistic", stats.laplace(), stats.cauchy()):
        j = critical_j(tastes)
        assert_same(equilibria(Market(j, -j / 2, tastes)), [(0.5, True)])


def test_a_continuum_is_its_two_ends():
    ends = (Equilibrium(0, False, True), Equilibrium(1, False, True))
    assert equilibria(Market(2 * np.sqrt(3), -np.sqrt(3), "uniform")) == ends
    assert equilibria(Market(0.3, -0.4, stats.uniform(0.1, 0.3))) == ends
    assert equilibria(Market(1, -1 + 1e-12, stats.uniform())) == (Equilibrium(1, True),)
    # The bin from 2 to 3 has density 0.1, and lies next to a steeper one.
    found = equilibria(Market(10, -9, crowds.HISTOGRAM))
    assert [e.eta for e in found] == pytest.approx([0, 0.6, 0.7, 0.85, 1])
    assert [e.continuum for e in found] == [False, True, True, False, False]


def test_a_light_narrow_hump_far_away_is_found():
    humps = [stats.Normal(mu=0, sigma=1), stats.Normal(mu=1000, sigma=1e-6)]
    tastes = stats.Mixture(humps, weights=[1 - 1e-4, 1e-4])
    found = equilibria(Market(1, -1000 - 5e-5, tastes))
    assert_same(found, [(0, True), (5e-5, False), (1e-4, True)])


def test_mass_within_one_float_of_a_pole():
    found = equilibria(Market(1, -1.001, stats.beta(0.1, 0.1)))
    assert_same(found[:2], [(0, True), (0.001, False)], 1e-12)


@pytest.mark.parametrize("name", EVERY)
def test_extreme_parameters(name):
    assert equilibria(Market(1e100, 1e100, EVERY[name])) == (Equilibrium(1, True),)
    found = equilibria(Market(1e100, -2.5e99, EVERY[name]))
    assert_same(found, [(0, True), (0.25, False), (1, True)])


@given(round_crowds, tenths(0, 3), tenths(-3, 1))
def test_arrays_against_fractions(x, j, delta):
    found = equilibria(Market(float(j), float(delta), floats(x)))
    assert_same(found, crowds.exact_equilibria(x, j, delta), 0)


def test_a_threshold_crowd_is_all_ties():
    x = -np.arange(100) / 100
    assert equilibria(Market(1, -0.5, x + 0.5)) == (Equilibrium(1, True),)
    x[1] = -0.02
    assert [e.eta for e in equilibria(Market(1, 0, x))] == [0.01, 1]


def assert_extremes(tastes, j, deltas):
    found = [equilibria(Market(j, delta, tastes)) for delta in deltas]
    for highest in (False, True):
        extremes = as_tastes(tastes).extreme_root(j, deltas, highest)
        assert extremes == pytest.approx([each[-highest].eta for each in found], abs=1e-12)


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize("j", [0, 1, 4])
def test_extremes_of_distributions(name, j):
    folds = np.ravel(phase_boundaries(j, EVERY[name]).windows)
    assert_extremes(EVERY[name], j, np.append(np.linspace(-6, 2, 17), folds))


@given(round_crowds, tenths(0, 3))
def test_extremes_of_arrays(x, j):
    assert_extremes(floats(x), float(j), np.arange(-40, 12) / 10)
