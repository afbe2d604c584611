"""`sweep` beside tuned NumPy and Mesa. Each baseline must give the same η before it is timed."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import rfimlib as rf
from benchmarks import numpy_baseline
from benchmarks.timing import duration, seconds, table

DELTAS = np.linspace(-3.5, 1.5, 41)
STARTS = ["optimistic", "pessimistic", "random"]
SHAPES = [(1000, 100), (50, 2000), (100_000, 4)]
RULES = [
    ("myopic", "surplus"),
    *itertools.product(["weighted belief", "reinforcement"], ["surplus", "fraction"]),
]


def ours(j, rule, n_agents, n_systems, executor=None):
    size = {"n_agents": n_agents, "n_systems": n_systems}
    return rf.sweep(j, DELTAS, rule=rule, start=STARTS, **size, rng=0, executor=executor)


def against_numpy():
    for (n_agents, n_systems), (name, estimates) in itertools.product(SHAPES, RULES):
        rule = rf.preset(name, estimates)
        times = np.zeros(3)
        for j in 1, 4:
            work = partial(ours, j, rule, n_agents, n_systems)
            theirs = partial(numpy_baseline.sweep, j, DELTAS, rule, STARTS, n_agents, n_systems, 0)
            np.testing.assert_array_equal(theirs(), work().eta)
            blocks = [2**14, 2**15, 2**17] if n_agents < 2**14 else [n_agents]
            best = min(seconds(partial(theirs, block), repeats=1) for block in blocks)
            with ThreadPoolExecutor(1) as one_core:
                times += best, seconds(work, 9), seconds(partial(work, one_core), 9)
        base, all_cores, one = times / 2
        yield (
            f"{n_agents:,} × {n_systems:,}",
            name if name == "myopic" else f"{name}, {estimates}",
            duration(base),
            duration(all_cores),
            f"{base / all_cores:.0f}",
            f"{base / one:.0f}",
        )


def against_mesa():
    from benchmarks.mesa_baseline import Crowd

    rule = rf.preset("weighted belief", "fraction")
    grid, spent = ours(4, rule, 1000, 100), 0.0
    for delta, start in itertools.product(DELTAS, STARTS):
        first = rf.simulate(rf.Market(4, delta), rule, start, periods=0, rng=0)
        before = time.perf_counter()
        model = Crowd(4, float(delta), rule, first.tastes.tolist(), first.attractions.tolist())
        model.run_model()
        spent += time.perf_counter() - before
        assert model.eta == grid.eta.sel(delta=delta, start=start, system=0)
    mine = seconds(partial(ours, 4, rule, 1000, 100), 9)
    yield duration(100 * spent), duration(mine), f"{100 * spent / mine:,.0f}"


def main():
    header = ["agents × systems", "rule", "NumPy", "sweep", "ratio", "ratio on one core"]
    table("Sweeps of 41 δ × 3 starts, mean of j = 1 and 4", header, against_numpy())
    header = ["Mesa, extrapolated from 1 system of 100", "sweep", "ratio"]
    table("One panel of the paper", header, against_mesa())
