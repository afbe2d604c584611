"""Section 5.2: weighted belief, where 0 < Δ < 1."""

from dataclasses import replace

import numpy as np

from rfimlib._base.checks import Flags, Floats
from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, alike, claim, exceeds, on_lines
from rfimlib.paper.claims.myopic import coexisting
from rfimlib.paper.settings import DELTAS, STRONG, WEAK
from rfimlib.theory.boundaries import phase_boundaries

_WEIGHTS = (0.2, 0.5, 0.8)


def _eta_learners(runs: Evidence, weight: float) -> Floats:
    return runs.curves(replace(ev.WEIGHTED_ETA, nonbuyer_weight=weight))


@claim("5.2", "Weighted belief s-learners end much as myopic crowds do, from any start.")
def like_myopic(runs: Evidence) -> Finding:
    pairs = zip(runs.curves(ev.WEIGHTED_S), runs.curves(ev.MYOPIC), strict=True)
    shares = np.array([alike(*pair) for pair in pairs])
    return Finding(
        shares >= ev.ALMOST_ALL,
        shares.min(),
        f"From each start, at least {shares.min():.1%} of paired runs end alike.",
    )


@claim("5.2", "Among η-learners, only optimists reach the better of two equilibria.")
def only_optimists(runs: Evidence) -> Finding:
    best = (runs.curves(ev.WEIGHTED_ETA)[:, 1, coexisting()] == 1).mean(axis=(1, 2))
    optimists, others = best[ev.OPTIMISTIC], best[[ev.PESSIMISTIC, ev.RANDOM]].mean()
    return Finding(
        [optimists >= ev.ALMOST_ALL, others == 0],
        optimists,
        f"{optimists:.1%} of optimistic crowds reach it, and {others:.1%} of the others.",
    )


@claim("5.2", "From the other two starts, fewer η-learners buy than at Nash equilibrium.")
def short_of_nash(runs: Evidence) -> Finding:
    others = [ev.PESSIMISTIC, ev.RANDOM]
    return exceeds(runs.curves(ev.MYOPIC)[others], runs.curves(ev.WEIGHTED_ETA)[others])


@claim("5.2", "More η-learners buy after a random start than after a pessimistic one.")
def random_beats_pessimistic(runs: Evidence) -> Finding:
    eta = runs.curves(ev.WEIGHTED_ETA)
    return exceeds(eta[ev.RANDOM], eta[ev.PESSIMISTIC])


@claim("5.2", "The larger Δ is, the closer η-learners come to myopic crowds.")
def closer(runs: Evidence) -> Finding:
    gaps = [abs(runs.curves(ev.MYOPIC) - _eta_learners(runs, w)).mean() for w in _WEIGHTS]
    listed = ", ".join(f"{gap:.3f} at Δ = {w}" for gap, w in zip(gaps, _WEIGHTS, strict=True))
    return Finding(np.diff(gaps) < 0, gaps[0], f"The mean gap in η is {listed}.")


@claim("5.2, 6", "An s-learner's attraction rises with taste at slope 1 if they buy, else Δ.")
def two_slopes(runs: Evidence) -> Finding:
    weight = ev.WEIGHTED_S.nonbuyer_weight
    return on_lines(runs.runs(ev.WEIGHTED_S), lambda run: weight * run.surplus)


@claim("5.2, 6", "Among η-learners both slopes are 1, but non-buyers guess (1 − Δ)jη too low.")
def parallel_lines(runs: Evidence) -> Finding:
    missed = 1 - ev.WEIGHTED_ETA.nonbuyer_weight
    return on_lines(
        runs.runs(ev.WEIGHTED_ETA), lambda run: run.surplus - missed * run.market.j * run.final_eta
    )


@claim("5.2", "All η-learners buy, whatever the start, only once δ is above √2 − jΔ.")
def saturation(runs: Evidence) -> Finding:
    def everybody(weight: float) -> tuple[Flags, Flags]:
        """Whether all buy in every run, in the markets below the line and at those above."""
        full = np.all(_eta_learners(runs, weight) == 1, axis=(0, -1))
        above = phase_boundaries([WEAK * weight, STRONG * weight]).delta_1[:, None] < DELTAS
        return full[~above], full[above]

    below, above = everybody(ev.WEIGHTED_ETA.nonbuyer_weight)[0], everybody(_WEIGHTS[-1])[1]
    return Finding(
        ~below,
        below.sum(),
        f"They do in {below.sum()} of the {below.size} markets below that line. Crossing it is "
        f"not always enough: at Δ = 0.8, {np.sum(~above)} markets above it still fall short.",
    )
