"""Every public function of the market, on a small and a large input."""

import io
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
from scipy import stats

import rfimlib as rf
from benchmarks.timing import duration, seconds, table
from tests.browsing import RFIMLIB

MARKET = rf.Market(4, -2)
RULE = rf.preset("weighted belief", "fraction")

ONE_RUN = """
import os, resource, sys, time
if os.fork():  # a new process starts with its parent's peak memory on record
    sys.exit(os.wait()[1])
import rfimlib as rf
market, rule = rf.Market(1, -0.5), rf.preset("weighted belief", "fraction")
rf.simulate(market, rule)
started = time.perf_counter()
run = rf.simulate(market, rule, n_agents=int(sys.argv[1]), rng=0)
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(time.perf_counter() - started, len(run.eta), peak)
"""


def survey(rows):
    amounts = np.random.default_rng(0).gamma(8, 2.5, rows)
    return io.BytesIO("".join(["price\n", *(f"{amount:.2f}\n" for amount in amounts)]).encode())


def by_size(sizes, work):
    return [(f"{size:,}", partial(work, size)) for size in sizes]


def jobs():
    million = np.random.default_rng(0).normal(size=10**6)
    tastes = {"triangle": "triangular", "Student's t": stats.t(3), "a million tastes": million}
    markets = {name: rf.Market(4, -2, kind) for name, kind in tastes.items()}
    for name, work in {
        "equilibria": rf.equilibria,
        "phase_boundaries": lambda market: rf.phase_boundaries(4, market.crowd),
        "demand_curve": lambda market: rf.demand_curve(4, market.crowd),
        "quantal_equilibria": lambda market: rf.quantal_equilibria(market, 5),
        "predict": lambda market: rf.predict(market, RULE),
    }.items():
        yield name, [(label, partial(work, market)) for label, market in markets.items()]
    yield (
        "critical_j",
        [("triangle", rf.critical_j), ("a new Student's t", lambda: rf.critical_j(stats.t(3)))],
    )

    mixed = rf.Mixture({rf.Imitation(): 0.5, RULE: 0.5})
    for name, options in {
        "simulate": {"rule": RULE},
        "simulate, in turn": {"rule": RULE, "updating": "asynchronous"},
        "simulate, logit, 50 periods": {"rule": rf.Learning(intensity=2), "periods": 50},
        "simulate, half imitators, 50 periods": {"rule": mixed, "periods": 50},
    }.items():
        run = partial(rf.simulate, MARKET, rng=0, **options)
        yield f"{name} (agents)", by_size([1000, 10**6], lambda n, run=run: run(n_agents=n))

    def deltas(count):
        return np.linspace(-3, 0, count)

    def grid(count):
        return rf.sweep(4, deltas(count), rule=RULE, rng=0, progress=False)

    grids, files = {n: grid(n) for n in (1, 1000)}, {n: survey(n) for n in (100, 100_000)}
    for name, sizes, work in [
        ("sweep (δ values)", grids, grid),
        ("repeat_sweep (δ values)", grids, lambda n: rf.repeat_sweep(grids[n])),
        ("predict_curve (δ values)", [10, 1000], lambda n: rf.predict_curve(4, deltas(n), RULE)),
        (
            "hysteresis, 100 δ (agents)",
            [1000, 10**5],
            lambda n: rf.hysteresis(4, deltas(100), n_agents=n, rng=0),
        ),
        ("avalanches (agents)", [1000, 10**6], lambda n: rf.avalanches(2, n_agents=n, rng=0)),
        ("borel (sizes)", [10, 10**6], lambda n: rf.borel(np.arange(1, n + 1), 0.5)),
        (
            "tipping_prices (agents)",
            [100, 10**6],
            lambda n: rf.MoneyMarket(20 + million[:n], 22, 4).tipping_prices,
        ),
        ("read_willingness_to_pay (rows)", files, lambda n: rf.read_willingness_to_pay(files[n])),
        ("survey_columns (rows)", files, lambda n: rf.survey_columns(files[n])),
    ]:
        yield name, by_size(sizes, work)


def functions():
    for name, cases in jobs():
        yield name, "; ".join(f"{size}: {duration(seconds(work))}" for size, work in cases)


def large_runs():
    for n in 10**5, 10**6, 10**7:
        printed = subprocess.check_output([sys.executable, "-c", ONE_RUN, str(n)])
        spent, periods, peak = map(float, printed.split())
        yield f"{n:,}", f"{periods:.0f}", duration(spent), f"{peak / 1e6:.0f} MB"


def figures():
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([*RFIMLIB, "figures", folder], check=True, capture_output=True)
        yield "`rfimlib figures`", duration(time.perf_counter() - started)


def main():
    table("The market's functions", ["function", "input: time"], functions())
    table(
        "One large run", ["agents", "periods", "time", "peak memory of the process"], large_runs()
    )
    table("The paper's figures", ["command", "time"], figures())
