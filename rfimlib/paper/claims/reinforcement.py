"""Section 5.3: reinforcement, where Δ = 0."""

import numpy as np

from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, alike, claim, exceeds, on_lines
from rfimlib.paper.settings import DELTAS
from rfimlib.theory.boundaries import phase_boundaries

_BOTH = (ev.REINFORCED_S, ev.REINFORCED_ETA)


@claim("5.3", "Under reinforcement, whoever starts as a non-buyer stays one.")
def never_try(runs: Evidence) -> Finding:
    pairs = [p for r in _BOTH for p in zip(runs.runs(r, periods=0), runs.runs(r), strict=True)]
    joined = np.concatenate([last.buys[~first.buys] for first, last in pairs])
    return Finding(
        ~joined.any(),
        joined.sum(),
        f"{joined.sum():,} of {joined.size:,} such people end as buyers.",
    )


@claim("5.3, 6", "The attraction of an s-learner who stays out fades to 0, whatever their taste.")
def fading(runs: Evidence) -> Finding:
    return on_lines(runs.runs(ev.REINFORCED_S), lambda _: 0)


@claim("5.3", "Pessimistic s-learners never buy, at any price.")
def nobody(runs: Evidence) -> Finding:
    eta = runs.curves(ev.REINFORCED_S)[ev.PESSIMISTIC]
    empty = np.sum(eta == 0)
    return Finding(eta == 0, empty, f"Nobody buys in {empty:,} of {eta.size:,} runs.")


@claim("5.3", "After a random start, on average at most half of the s-learners buy.")
def half(runs: Evidence) -> Finding:
    eta = runs.curves(ev.REINFORCED_S)[ev.RANDOM]
    most = eta.mean(axis=-1).max()
    return Finding(
        most <= 0.5 + ev.NEAR,
        most,
        f"The highest mean η is {most:.3f}. Single systems reach {eta.max():.3f}, since the share "
        "who start as buyers is a matter of chance.",
    )


@claim("5.3", "Optimistic reinforcement learners end as myopic crowds do.")
def optimists(runs: Evidence) -> Finding:
    best = runs.curves(ev.MYOPIC)[ev.OPTIMISTIC]
    share = min(alike(runs.curves(rule)[ev.OPTIMISTIC], best) for rule in _BOTH)
    return Finding(
        share >= ev.ALMOST_ALL,
        share,
        f"{share:.1%} of paired runs end alike, taking the worse of the two kinds of learner.",
    )


@claim("5.3, 6", "An η-learner who stays out ends with attraction δ + x, ignoring the crowd.")
def private_value(runs: Evidence) -> Finding:
    return on_lines(runs.runs(ev.REINFORCED_ETA), lambda run: run.market.delta + run.tastes)


@claim("5.3", "η-learners of like taste may choose differently, but only for −δ − jη < x < −δ.")
def mixed_band(runs: Evidence) -> Finding:
    mixed = []
    for run in runs.runs(ev.REINFORCED_ETA):
        x, buys = run.tastes, run.buys
        overlap = (x >= x[buys].min(initial=np.inf)) & (x <= x[~buys].max(initial=-np.inf))
        mixed += list(((run.surplus >= 0) & (x < -run.market.delta))[overlap])
    return Finding(
        mixed or False,
        sum(mixed),
        f"{sum(mixed):,} of the {len(mixed):,} people whose tastes lie where buyers and "
        "non-buyers mix are in that band.",
    )


@claim("5.3", "Without optimism, fewer reinforcement learners buy than at Nash equilibrium.")
def below_nash(runs: Evidence) -> Finding:
    others = [ev.PESSIMISTIC, ev.RANDOM]
    learners = np.array([runs.curves(rule)[others] for rule in _BOTH])
    return exceeds(runs.curves(ev.MYOPIC)[others], learners)


@claim("5.3", "Under reinforcement, all η-learners can end up buying only if δ is above √2.")
def saturation(runs: Evidence) -> Finding:
    below = phase_boundaries(0).delta_1 > DELTAS
    full = np.all(runs.curves(ev.REINFORCED_ETA)[:, :, below] == 1, axis=-1).sum(axis=(1, 2))
    optimists = full[ev.OPTIMISTIC]
    return Finding(
        full == 0,
        optimists,
        f"Optimists all buy in {optimists} of the {2 * below.sum()} markets below that; from the "
        f"other starts it happens in {full.sum() - optimists}. The bound leaves out optimism.",
    )
