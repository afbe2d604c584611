"""Section 5.1: myopic best reply."""

import numpy as np

from rfimlib._base.checks import Flags
from rfimlib.learning.prediction import predict_curve
from rfimlib.learning.rules import preset
from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, alike, claim, on_lines
from rfimlib.paper.settings import DELTAS, STRONG, TIPPING_DELTA, WEAK
from rfimlib.theory.boundaries import phase_boundaries


def coexisting() -> Flags:
    """The values of δ with two stable equilibria at the strong j."""
    lines = phase_boundaries(STRONG)
    return (lines.delta_u < DELTAS) & (lines.delta_l > DELTAS)


@claim("5", "Myopic s-learning and myopic η-learning are one and the same rule.")
def one_rule(runs: Evidence) -> Finding:
    s, eta = (
        runs.systems(rule, (STRONG, TIPPING_DELTA)).eta.values
        for rule in (ev.MYOPIC, preset("myopic", "fraction"))
    )
    same = (s == eta)[[ev.OPTIMISTIC, ev.PESSIMISTIC]]
    return Finding(
        same,
        same.sum(),
        f"{same.sum()} of {same.size} runs from the two extreme starts end identically, at the "
        "tipping point. Each kind has its own random start, and from those "
        f"{alike(s[ev.RANDOM], eta[ev.RANDOM]):.0%} end alike.",
    )


@claim("5.1", "At j = 1 a myopic crowd finds the one Nash equilibrium, from any start.")
def unique(runs: Evidence) -> Finding:
    gap = abs(runs.curves(ev.MYOPIC)[:, 0].mean(axis=-1) - predict_curve(WEAK, DELTAS))
    return Finding(
        gap <= ev.NEAR, gap.max(), f"Mean η is within {gap.max():.3f} of it, at every δ and start."
    )


@claim("5.1", "Where two equilibria coexist, optimists find the high one and pessimists the low.")
def extremes(runs: Evidence) -> Finding:
    high = runs.curves(ev.MYOPIC)[:, 1, coexisting()] == 1
    up, down = high[ev.OPTIMISTIC].mean(), 1 - high[ev.PESSIMISTIC].mean()
    return Finding(
        [up >= ev.ALMOST_ALL, down >= ev.ALMOST_ALL],
        up,
        f"{up:.1%} of optimistic crowds do, and {down:.1%} of pessimistic ones. Close to the end "
        "of the low branch, a crowd of 1,000 may have no low equilibrium.",
    )


@claim("5.1", "Where two equilibria coexist, random starts split between them.")
def bimodal(runs: Evidence) -> Finding:
    eta = runs.curves(ev.MYOPIC)[ev.RANDOM, 1, coexisting()]
    low = np.all(eta < 1, axis=-1)
    split = ~low & np.any(eta < 1, axis=-1)
    return Finding(
        split,
        split.sum(),
        f"They do at {split.sum()} of the {split.size} values of δ in that range. "
        f"At {low.sum()}, none of the 100 systems ends high.",
    )


@claim("5.1", "Each myopic person's attraction ends at their true surplus: a line of slope 1.")
def true_surplus(runs: Evidence) -> Finding:
    return on_lines(runs.runs(ev.MYOPIC), lambda run: run.surplus)
