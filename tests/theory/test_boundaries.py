from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from rfimlib.tastes import TASTE_NAMES
from rfimlib.theory.boundaries import critical_j, phase_boundaries
from tests import crowds
from tests.crowds import HISTOGRAM, SCIPY_TWINS, B, floats, round_crowds, tenths


@pytest.mark.parametrize(
    ("tastes", "expected"),
    [
        ("triangular", 1.5 * B),
        (SCIPY_TWINS["triangular"], 1.5 * B),
        ("gaussian", np.sqrt(2 * np.pi)),
        ("logistic", 4 * np.sqrt(3) / np.pi),
        ("uniform", 2 * np.sqrt(3)),
        (stats.cauchy(1e6, 1e-6), np.pi * 1e-6),
        (stats.laplace(3, 1e6), 2e6),
        (stats.triang(0.123), 0.5),
        (stats.pareto(0.7), 1 / 0.7),
        (stats.lognorm(5), 5 * np.sqrt(2 * np.pi) * np.exp(-12.5)),
        (HISTOGRAM, 1 / 0.6),
        (stats.beta(0.5, 0.5), 0),
        (stats.gamma(0.99, loc=7), 0),
        (stats.gamma(0.01), 0),
        (stats.powerlaw(0.9), 0),
        (stats.dweibull(0.8), 0),
    ],
)
def test_critical_j(tastes, expected):
    assert critical_j(tastes) == pytest.approx(expected, rel=1e-10, abs=0)


def test_the_papers_lines():
    lines = phase_boundaries(4)
    assert (lines.delta_u, lines.delta_l) == pytest.approx((-2.5858, -1.7034), abs=5e-5)
    assert lines.windows == ((lines.delta_u, lines.delta_l),)
    assert isinstance(lines.delta_0, float)


@pytest.mark.parametrize("tastes", ["triangular", SCIPY_TWINS["triangular"]])
def test_the_triangles_formulas(tastes):
    j = np.linspace(0.1, 20, 60)
    lines, exists = phase_boundaries(j, tastes), np.where(j > 1.5 * B, 1, np.nan)
    np.testing.assert_allclose(lines.delta_0, -2 * B)
    np.testing.assert_allclose(lines.delta_1, B - j, atol=1e-13)
    np.testing.assert_allclose(lines.delta_u, (B - j) * exists, atol=1e-13)
    np.testing.assert_allclose(lines.delta_l, (4.5 / j - 2 * B) * exists, atol=1e-13)


@pytest.mark.parametrize("ratio", [1 + 1e-9, 1.001, 2, 1e4, 1e30])
def test_closed_forms_from_the_cusp_to_the_far_tails(ratio):
    for tastes, j_b, z in [
        (stats.norm(), np.sqrt(2 * np.pi), np.sqrt(2 * np.log(ratio))),
        (stats.cauchy(), np.pi, np.sqrt(ratio - 1)),
        (stats.laplace(), 2, np.log(ratio)),
    ]:
        j = ratio * j_b
        lines, fold = phase_boundaries(j, tastes), -z - j * tastes.sf(z)
        assert (lines.delta_u, lines.delta_l) == pytest.approx((-j - fold, fold), rel=1e-11)
        assert np.isnan([lines.delta_0, lines.delta_1]).all()


def test_two_humps_have_two_windows_that_merge():
    assert critical_j("two-humped") == pytest.approx(2.184794, abs=1e-6)
    none, two, one = phase_boundaries([2, 2.5, 4], "two-humped").windows
    assert np.ravel(two) == pytest.approx([-1.5466, -1.5036, -0.9964, -0.9534], abs=5e-5)
    assert (len(none), len(one)) == (0, 1)


def test_a_histogram_by_hand():
    # At j = 4 the bins (3, 4) and (0, 1) are steep; δ = −z − 4·S(z) at their edges.
    windows = phase_boundaries(4, HISTOGRAM).windows
    assert np.ravel(windows) == pytest.approx([-5.4, -3.8], abs=1e-13)


@pytest.mark.parametrize("name", TASTE_NAMES)
def test_nothing_coexists_up_to_the_critical_j(name):
    lines = phase_boundaries(critical_j(name) * np.array([0, 0.5, 1, 1 + 1e-10]), name)
    assert np.isnan(lines.delta_l).tolist() == [True, True, True, False]


def test_lines_have_the_shape_of_j():
    lines = phase_boundaries([[1, 4, 5], [6, 0, 1]])
    assert lines.delta_0.shape == lines.delta_u.shape == (2, 3)
    assert [[len(each) for each in row] for row in lines.windows] == [[0, 1, 1], [1, 0, 0]]
    assert phase_boundaries([], "gaussian").windows == ()


@given(round_crowds, tenths(0, 2))
def test_the_windows_of_an_array_are_where_it_has_several_equilibria(x, j):
    lines = phase_boundaries(float(j), floats(x))
    for delta in (Fraction(n, 10) + Fraction(1, 997) for n in range(-32, 12)):
        inside = any(low <= delta < high for low, high in lines.windows)
        assert inside == (len(crowds.exact_equilibria(x, j, delta)) > 1)
    if j:
        assert (lines.delta_u, lines.delta_l) == (lines.windows[0][0], lines.windows[-1][1])


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="no density"):
        critical_j([0, 1])
    with pytest.raises(ValueError, match=r"j\[1\] must"):
        phase_boundaries([1, -1])
    with pytest.raises(ValueError, match="at most 1,000,000"):
        phase_boundaries(np.ones(1_000_001))
