"""Section 6: what the paper expects of regret and of noisy choice, without showing runs."""

from dataclasses import replace

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.learning.rules import Learning, preset
from rfimlib.market import Market
from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, alike, claim
from rfimlib.paper.settings import PAPER_POINTS, STRONG, TIPPING_DELTA
from rfimlib.theory.quantal import quantal_equilibria

_REGRET_S, _REGRET_ETA = preset("regret"), preset("regret", "fraction")


@claim("6", "Regret, Δ > 1, should make a crowd settle sooner.")
def faster(runs: Evidence) -> Finding:
    def times(rule: Learning) -> Floats:
        grid = runs.systems(rule, PAPER_POINTS["b"])
        return np.asarray(grid.settling_time.fillna(np.inf).values)

    saved = (times(ev.FICTITIOUS) - times(_REGRET_S)).mean(axis=-1)
    restless = np.isinf(times(_REGRET_ETA)).mean()
    return Finding(
        [*(saved > 0), restless < 1 - ev.ALMOST_ALL],
        saved[ev.PESSIMISTIC],
        f"At point (b), Δ = 1.5 against Δ = 1: s-learners {_change(saved[ev.PESSIMISTIC])} periods "
        f"from a pessimistic start, and {_change(saved[ev.RANDOM])} from a random one. "
        f"{restless:.0%} of η-learning crowds are still switching after {ev.LONG} periods.",
    )


def _change(saved: float) -> str:
    return f"{'save' if saved >= 0 else 'lose'} {abs(saved):.1f}"


@claim("6", "With regret, s-learners should end where they do with Δ = 1.")
def same_end(runs: Evidence) -> Finding:
    def agreement(market: tuple[float, float]) -> list[float]:
        etas = (runs.systems(rule, market).eta.values for rule in (_REGRET_S, ev.FICTITIOUS))
        return [alike(*pair) for pair in zip(*etas, strict=True)]

    single, tipping = agreement(PAPER_POINTS["b"]), agreement((STRONG, TIPPING_DELTA))
    return Finding(
        np.array([*single, *tipping]) >= ev.ALMOST_ALL,
        min(single),
        f"With Δ = 1.5, {min(single):.0%} of paired runs end alike at point (b). At the tipping "
        f"point, from a random start, {tipping[ev.RANDOM]:.0%} do; the rest find another "
        "equilibrium.",
    )


@claim("6", "With regret, η-learners should end where they do with Δ = 1.")
def same_end_for_eta(runs: Evidence) -> Finding:
    regret, plain = (
        runs.systems(rule, PAPER_POINTS["b"]).eta.values.mean(axis=-1)
        for rule in (_REGRET_ETA, replace(_REGRET_ETA, nonbuyer_weight=1))
    )
    return Finding(
        abs(regret - plain) <= ev.NEAR,
        regret.mean(),
        f"At point (b), η averages {regret.mean():.3f} with Δ = 1.5 and {plain.mean():.3f} with "
        "Δ = 1. Regret draws people in who then lose by buying, leave, and regret it again.",
    )


@claim("6", "With noisy choices, a crowd generally hovers near a quantal response equilibrium.")
def quantal(runs: Evidence) -> Finding:
    rules, gaps = (ev.FICTITIOUS, ev.WEIGHTED_S, ev.WEIGHTED_ETA), []
    for point, intensity in ("b", 2), ("e", 5):
        market = PAPER_POINTS[point]
        found = [e.eta for e in quantal_equilibria(Market(*market), intensity) if e.stable]
        noisy = [runs.systems(replace(r, intensity=intensity), market, 20, 60) for r in rules]
        # A random start at (e) may be on its way to either equilibrium for a long time.
        means = np.array([g.eta.values[[ev.OPTIMISTIC, ev.PESSIMISTIC]] for g in noisy]).mean(-1)
        gaps.append(abs(means[..., None] - found).min(axis=-1))
    worst = np.max(gaps, axis=(0, 2))
    return Finding(
        worst <= ev.NEAR,
        worst[0],
        f"With Δ = 1 the time average is within {worst[0]:.4f} of one. With Δ = 0.5 it is off by "
        f"up to {worst[1:].max():.3f}. Points (b) with β = 2 and (e) with β = 5, 20 systems.",
    )
