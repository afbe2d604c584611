import numpy as np
import pytest

import rfimlib as rf
from rfimlib.avalanche_sizes import count_sizes, expected_frequency

CRITICAL = rf.critical_j("gaussian")


def test_counts_by_hand():
    sizes = np.array([1, 1, 1, 2, 4, 5, 6])
    counts = count_sizes(rf.Avalanches(np.arange(7.0), sizes, sizes.cumsum() / 20))
    np.testing.assert_allclose(counts.size**2, [1, 4, 4 * 5, 6 * 7])
    np.testing.assert_allclose(counts.frequency * 20, [3, 1, 2 / 2, 1 / 2])


def test_uniform_tastes_have_one_borel_law_throughout():
    found = expected_frequency(rf.critical_j("uniform") / 2, [1, 2, 3], "uniform")
    np.testing.assert_allclose(2 * found, [0.6065, 0.1839, 0.0837], atol=1e-4)


@pytest.mark.parametrize("j", [0, 1.5, CRITICAL, 3.5])
def test_theory_matches_a_million_agents(j):
    sizes = rf.avalanches(j, "gaussian", n_agents=10**6, rng=0).sizes
    expected = 10**6 * expected_frequency(j, np.arange(1, 21), "gaussian")
    seen = np.bincount(sizes, minlength=21)[1:21]
    assert (np.abs(seen - expected) <= 4 * np.sqrt(expected) + 0.02 * expected).all()


def test_the_power_laws_at_the_critical_point():
    whole_sweep = expected_frequency(CRITICAL, [1000, 10_000], "gaussian")
    assert -np.diff(np.log10(whole_sweep)) == pytest.approx(9 / 4, abs=0.01)
    assert -np.diff(np.log10(rf.borel([1000, 10_000], 1))) == pytest.approx(3 / 2, abs=0.01)
    counts = count_sizes(rf.avalanches(CRITICAL, "gaussian", n_agents=10**6, rng=0))
    tail = (counts.size > 10) & (counts.size < 500)
    slope = np.polyfit(np.log(counts.size[tail]), np.log(counts.frequency[tail]), 1)[0]
    assert slope == pytest.approx(-9 / 4, abs=0.15)


def test_an_array_has_no_law():
    with pytest.raises(ValueError, match="tastes must be a name or a distribution"):
        expected_frequency(1, [1], [0.0, 1.0])
