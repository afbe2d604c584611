"""Own rules, logit choice and SciPy's tastes, each beside the obvious other way to do the job."""

import time
from functools import partial

import numpy as np
from scipy import stats

import rfimlib as rf
from benchmarks.timing import duration, seconds, table

MARKET, DELTAS = rf.Market(4, -2), np.linspace(-3.5, 1.5, 41)
SLOW_TO_INVERT = {
    "foldnorm": (1,),
    "exponnorm": (1.5,),
    "norminvgauss": (1.25, 0.5),
    "gausshyper": (2, 3, 2.5, 5),
    "kstwo": (10,),
    "ksone": (1000,),
}


def averaging(attractions, seen):
    return attractions + (seen.surplus - attractions) / (seen.period + 2)


def averaging_by_hand(n_agents, periods):
    """It keeps η(t) alone, where `simulate` also pays everybody."""
    rng, eta = np.random.default_rng(0), []
    tastes, attractions = MARKET.crowd.quantile(rng.random(n_agents)), rng.uniform(-1, 1, n_agents)
    for period in range(periods):
        eta.append(np.count_nonzero(attractions >= 0) / n_agents)
        surplus = tastes + (MARKET.delta + MARKET.j * eta[-1])
        attractions = attractions + (surplus - attractions) / (period + 2)
    return eta


def logit_by_hand(n_systems, intensity=2, periods=1000):
    """Myopic logit choice, in place, on a block of runs that fits the cache."""
    rng = np.random.default_rng(0)
    means = []
    for _ in range(n_systems):
        private = -intensity * (DELTAS[:, None] + MARKET.crowd.quantile(rng.random(1000)))
        odds, draws = np.empty((2, *private.shape))
        buys, eta, total = np.empty(private.shape, bool), np.full(len(DELTAS), 0.5), 0
        for period in range(periods):
            np.subtract(private, (intensity * MARKET.j * eta)[:, None], out=odds)
            np.exp(odds, out=odds)
            odds += 1
            odds *= rng.random(out=draws)
            eta = np.less(odds, 1, out=buys).view(np.uint8).sum(axis=1, dtype=np.uint32) / 1000
            total += eta * (period >= periods // 2)
        means.append(total / (periods - periods // 2))
    return np.transpose(means)


def pairs():
    for n, periods in (30, 1000), (1000, 1000), (100_000, 100):
        size = {"n_agents": n, "periods": periods}
        own = partial(rf.simulate, MARKET, rf.OwnRule(averaging), **size, rng=0)
        yield f"own rule, {n:,} agents", "a loop by hand", own, partial(averaging_by_hand, **size)

    logit = partial(rf.sweep, 4, DELTAS, intensity=2, n_systems=20, rng=0, progress=False)
    gaps = logit().eta.mean("system") - logit_by_hand(20).mean(axis=1)
    assert np.median(abs(gaps)) < 0.005
    yield "logit sweep, 41 δ × 20 systems", "tuned NumPy", logit, partial(logit_by_hand, 20)

    yield (
        "logit `predict_curve`, 41 δ at j = 1",
        "`quantal_equilibria` at each",
        partial(rf.predict_curve, 1, DELTAS, rf.Learning(intensity=2)),
        lambda: [rf.quantal_equilibria(rf.Market(1, delta), 2) for delta in DELTAS],
    )


def side_by_side():
    for job, other, ours, theirs in pairs():
        mine, base = seconds(ours), seconds(theirs)
        yield job, duration(mine), other, duration(base), f"{mine / base:.2g}"


def first_predictions():
    rule = rf.preset("weighted belief", "fraction")
    for name, shapes in SLOW_TO_INVERT.items():
        started = time.perf_counter()
        rf.predict(rf.Market(4, -3, getattr(stats, name)(*shapes)), rule)
        yield f"{name}({', '.join(map(str, shapes))})", duration(time.perf_counter() - started)


def main():
    table("The engine", ["job", "time", "beside", "its time", "ratio of times"], side_by_side())
    table("A first `predict` with new SciPy tastes", ["tastes", "time"], first_predictions())
