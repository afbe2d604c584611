import copyreg
import pickle
import subprocess
import sys
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rfimlib as rf
from rfimlib._base.limits import MAX_AGENTS
from rfimlib._base.streams import Purpose, Stream
from rfimlib.tastes import TASTE_NAMES, as_tastes
from tests.crowds import HISTOGRAM, SCIPY_TWINS

STREAM = Stream(0, Purpose.TASTES)
DISTRIBUTIONS = [*TASTE_NAMES, stats.gamma(2, loc=5), stats.Normal(mu=1, sigma=2), HISTOGRAM]


@pytest.mark.parametrize("name", TASTE_NAMES)
def test_named_tastes_are_scipys(name):
    ours, twin = as_tastes(name), SCIPY_TWINS[name]
    x, p = np.linspace(-6, 6, 97), np.linspace(0, 1, 41)
    assert ours.share_at_least(x) == pytest.approx(1 - twin.cdf(x), abs=1e-14)
    assert ours.density(x) == pytest.approx(twin.pdf(x), abs=1e-14)
    assert twin.cdf(ours.quantile(p)) == pytest.approx(p, abs=1e-14)
    assert ours.support == pytest.approx(twin.support())
    assert tuple(ours.quantile([0, 1])) == pytest.approx(ours.support)


@pytest.mark.parametrize("name", TASTE_NAMES)
def test_named_tastes_have_mean_0_and_variance_1(name):
    x = as_tastes(name).quantile((np.arange(20_000) + 0.5) / 20_000)
    assert (x.mean(), x.var()) == pytest.approx((0, 1), abs=3e-4)


@pytest.mark.parametrize("tastes", [*DISTRIBUTIONS, [1.0, 2.0]])
def test_a_number_gives_a_number(tastes):
    crowd = as_tastes(tastes)
    assert isinstance(crowd.quantile(0.3), float)
    assert isinstance(crowd.share_at_least(0.3), float)
    assert list(crowd.share_at_least([-np.inf, np.inf])) == [1, 0]


@pytest.mark.parametrize("tastes", DISTRIBUTIONS)
def test_draws_follow_the_distribution_however_they_are_divided(tastes):
    crowd = as_tastes(tastes)
    drawn = crowd.draw(STREAM, range(3), 20_000)
    assert drawn.flags.c_contiguous and drawn.flags.writeable
    assert stats.kstest(crowd.share_at_least(drawn.ravel()), "uniform").pvalue > 1e-4
    assert np.array_equal(drawn[2:], crowd.draw(STREAM, range(2, 3), 20_000))


@pytest.mark.parametrize("name", TASTE_NAMES)
def test_extreme_uniforms_give_finite_tastes(name):
    u = np.array([0, 0.5 - 2**-53, 0.5, 1 - 2**-53])
    assert np.isfinite(as_tastes(name).from_uniforms(u)).all()


@pytest.mark.parametrize("name", TASTE_NAMES)
def test_a_draw_needs_little_more_memory_than_its_result(name):
    tracemalloc.start()
    drawn = as_tastes(name).draw(STREAM, range(1), 2_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * drawn.nbytes


def test_an_array_is_exactly_those_agents():
    given = pd.Series([3, 1, 2, 2], index=[9, 8, 7, 6])
    crowd = as_tastes(given)
    given[9] = 0
    assert as_tastes(crowd) is crowd
    assert crowd.draw(STREAM, range(2), 4).tolist() == [[3, 1, 2, 2]] * 2
    assert not np.shares_memory(crowd.draw(STREAM, range(1), 4), crowd.values)
    assert crowd.share_at_least([1, 2, 2.5, 4]).tolist() == [1, 0.75, 0.25, 0]
    assert crowd.quantile([0, 0.25, 0.26, 1]).tolist() == [1, 1, 2, 3]
    assert crowd.support == (1, 3)


def test_labels_record_the_parameters():
    assert as_tastes(stats.norm(0, scale=2)).label == "norm(loc=0, scale=2)"
    assert as_tastes(stats.gamma(np.float64(0.5), 1)).label == "gamma(a=0.5, loc=1)"


@pytest.mark.parametrize("tastes", [*DISTRIBUTIONS, SCIPY_TWINS["two-humped"], [2.0, 1.0]])
def test_tastes_pickle(tastes):
    crowd = as_tastes(tastes)
    copy = pickle.loads(pickle.dumps(crowd))
    assert np.array_equal(copy.draw(STREAM, range(2), 2), crowd.draw(STREAM, range(2), 2))


def test_a_density_alone_is_integrated_to_full_accuracy():
    class Tent(stats.rv_continuous):
        def _pdf(self, x):
            return 1 - abs(x)

    class Heavy(stats.rv_continuous):
        def _pdf(self, x):
            return 1 / (np.pi * (1 + x * x))

    z = np.linspace(-1.5, 1.5, 301)
    for family, twin in [(Tent(a=-1, b=1), stats.triang(0.5, -1, 2)), (Heavy(), stats.cauchy())]:
        assert as_tastes(family()).share_at_least(z) == pytest.approx(twin.sf(z), abs=1e-11)


def test_the_far_tail_is_right_where_scipys_quadrature_misses_the_mass():
    assert as_tastes(stats.norminvgauss(1.25, 0.5)).share_at_least(-200) == pytest.approx(1)


@pytest.mark.parametrize(
    ("tastes", "error", "words"),
    [
        ("normal", ValueError, "one of 'triangular'"),
        (None, TypeError, "got None"),
        (3.0, TypeError, "got 3.0"),
        ({1.0, 2.0}, TypeError, "number"),
        (stats.poisson(3), TypeError, "discrete"),
        (stats.poisson, TypeError, "discrete"),
        (stats.norm, TypeError, "frozen"),
        (stats.Normal, TypeError, "frozen"),
        (stats.multivariate_normal([0, 0]), TypeError, "frozen continuous"),
        (stats.gamma(-1), ValueError, r"gamma\(a=-1\)"),
        (stats.norm(scale=0), ValueError, "valid parameters"),
        (stats.norm(np.nan), ValueError, "valid parameters"),
        (stats.norm([0, 1]), ValueError, "one value for each"),
        ([1, np.nan], ValueError, r"tastes\[1\]"),
        ([], ValueError, "1 to"),
        ([[1, 2]], ValueError, "flat"),
        (np.broadcast_to(0.0, MAX_AGENTS + 1), ValueError, "1 to"),
    ],
)
def test_bad_tastes_are_refused(tastes, error, words):
    with pytest.raises(error, match=words):
        as_tastes(tastes)


def test_named_tastes_load_none_of_the_slow_parts_of_scipy():
    script = """
import sys
import rfimlib as rf
for name in rf.TASTE_NAMES:
    market = rf.Market(4, -2, name)
    rf.equilibria(market), rf.quantal_equilibria(market, 2)
    rf.phase_boundaries(4, name), rf.demand_curve(4, name), rf.avalanches(4, name)
print(sorted({"scipy.stats", "scipy.optimize", "scipy.integrate", "pandas"} & set(sys.modules)))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "[]"


@pytest.mark.parametrize(
    "source",
    [
        stats.vonmises(2, loc=3),
        stats.vonmises(0.5, scale=2),
        stats.vonmises_line(2, 3, 2),
        stats.wrapcauchy(0.5, loc=-2),
    ],
)
def test_a_circular_distribution_is_laid_out_on_the_line(source):
    crowd = as_tastes(source)
    drawn = crowd.draw(STREAM, range(1), 20_000)[0]
    assert stats.kstest(crowd.share_at_least(drawn), "uniform").pvalue > 1e-4
    assert crowd.density(np.add(crowd.support, [-1, 1])).tolist() == [0, 0]


def test_drawing_in_blocks_gives_scipys_own_draws():
    source = stats.weibull_min(2, 1, 3)
    expected = source.rvs(5000, random_state=STREAM.generator(0))
    assert np.array_equal(as_tastes(source).draw(STREAM, range(1), 5000)[0], expected)


def test_scipy_tastes_leave_the_interpreter_as_they_found_it():
    def state():
        return list(warnings.filters), dict(copyreg.dispatch_table), np.geterr()

    def work(shape):
        return rf.predict_curve(4, np.linspace(-4, 0, 80), tastes=stats.t(shape), resolution=5000)

    work(2)  # SciPy sets filters of its own as it is imported
    before = state()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(3, 11)))
    assert state() == before and stats.Normal not in copyreg.dispatch_table
