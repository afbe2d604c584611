"""Section 6: the rules compared."""

import numpy as np

from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, claim, exceeds
from rfimlib.paper.claims.myopic import coexisting


@claim("6", "Weighted belief s-learners end at a Nash equilibrium, despite their wrong guesses.")
def nash(runs: Evidence) -> Finding:
    found = [run.at_equilibrium for run in runs.runs(ev.WEIGHTED_S)]
    text = f"Given the share who buy, nobody wants to switch in {sum(found)} of {len(found)} runs."
    return Finding(found, sum(found), text)


@claim("6", "More s-learners buy under weighted belief than under reinforcement.")
def looking_helps(runs: Evidence) -> Finding:
    return exceeds(runs.curves(ev.WEIGHTED_S), runs.curves(ev.REINFORCED_S))


@claim("6", "Under weighted belief, knowing more hurts: more s-learners buy than η-learners.")
def knowledge_hurts(runs: Evidence) -> Finding:
    return exceeds(runs.curves(ev.WEIGHTED_S), runs.curves(ev.WEIGHTED_ETA))


@claim("6", "Under reinforcement, knowing more helps: more η-learners buy than s-learners.")
def knowledge_helps(runs: Evidence) -> Finding:
    return exceeds(runs.curves(ev.REINFORCED_ETA), runs.curves(ev.REINFORCED_S))


@claim("6", "Learners can miss the Nash equilibrium even where there is only one.")
def missed(runs: Evidence) -> Finding:
    nash, *learners = (runs.curves(rule)[:, 0].mean(axis=-1) for rule in ev.PAPER_RULES)
    gaps = abs(np.array(learners) - nash).max(axis=(1, 2))
    missing = np.sum(gaps > ev.NEAR)
    return Finding(
        missing > 0,
        missing,
        f"At j = 1, {missing} of the {len(gaps)} rules with Δ < 1 miss it at some δ and start, "
        f"by up to {gaps.max():.2f} in mean η.",
    )


@claim("6", "Where equilibria coexist, first beliefs decide the outcome.")
def first_beliefs(runs: Evidence) -> Finding:
    means = np.array([runs.curves(rule)[:, 1, coexisting()].mean(-1) for rule in ev.PAPER_RULES])
    gaps = means[:, ev.OPTIMISTIC] - means[:, ev.PESSIMISTIC]
    return Finding(
        gaps > ev.NEAR,
        gaps.min(),
        f"Under every rule and at every such δ, optimists lead pessimists by {gaps.min():.2f} "
        "or more in mean η.",
    )
