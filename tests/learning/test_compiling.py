"""The kernel's cache, and its results on another processor."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

ENTRY = """
import resource, signal, sys
from rfimlib.learning.kernel.compiling import compiled

@compiled
def double(x):
    return 2 * x

if "full" in sys.argv:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
print(double(4), len(double.dispatcher.stats.cache_hits))
"""
WELFARE = """
import rfimlib as rf
runs = [rf.simulate(rf.Market(1, -0.3, name), rng=0) for name in rf.TASTE_NAMES]
print([(run.welfare, hash(tuple(run.tastes.tolist()))) for run in runs])
"""


def printed(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | variables, text=True).strip()


@pytest.fixture
def entry(tmp_path):
    (tmp_path / "entry.py").write_text(ENTRY)
    return tmp_path / "entry.py"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_cache_is_made_again(entry, suffix):
    assert printed(entry) == "8 0"
    [file] = entry.parent.glob(f"__pycache__/*.{suffix}")
    file.write_bytes(file.read_bytes()[:10])
    assert [printed(entry), printed(entry)] == ["8 0", "8 1"]


@pytest.mark.skipif(sys.platform == "win32", reason="imitates a full disk with a POSIX limit")
def test_a_full_disk_costs_only_the_cache(entry):
    assert printed(entry, "full") == "8 0"
    assert not list(entry.parent.glob("__pycache__/*.nb?"))


def test_welfare_is_the_same_without_wide_vectors(tmp_path):
    from numpy._core._multiarray_umath import __cpu_dispatch__

    plain = {"NUMBA_CPU_NAME": "generic", "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)}
    assert printed("-c", WELFARE) == printed("-c", WELFARE, NUMBA_CACHE_DIR=str(tmp_path), **plain)
