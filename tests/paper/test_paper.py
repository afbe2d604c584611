"""The paper's caption values and claims."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rfimlib as rf
from rfimlib import paper
from rfimlib.paper.claims import discussion, equations, myopic, outlook, procedure, reinforcement
from rfimlib.paper.claims.evidence import MYOPIC, Evidence, Finding
from rfimlib.paper.ensembles import groups, is_split
from rfimlib.paper.settings import PAPER_POINTS

SYSTEMS = 400
# Figure, estimates, j, δ, the paper's η, and the mean and standard deviation between 400 systems
# from a separate, literal implementation of the paper's equations.
ENSEMBLES = [
    (4, "surplus", 1, -0.5, 0.403, 0.418, 0.023),
    (4, "surplus", 4, -2, 0.07, 0.069, 0.017),
    (7, "surplus", 1, -0.5, 0.403, 0.419, 0.023),
    (7, "surplus", 4, -2, 0.078, 0.068, 0.014),
    (7, "fraction", 1, -0.5, 0.382, 0.396, 0.020),
    (7, "fraction", 4, -2, 0.03, 0.046, 0.008),
    (7, "fraction", 4, -1.5, 0.62, 0.538, 0.068),
    (8, "surplus", 1, 1.1, 0.52, 0.500, 0.015),
    (8, "surplus", 1, -0.5, 0.203, 0.174, 0.014),
    (8, "surplus", 4, -2, 0.022, 0.025, 0.006),
    (8, "surplus", 4, -1.5, 0.095, 0.074, 0.013),
    (8, "fraction", 1, 1.1, 0.985, 0.978, 0.004),
    (8, "fraction", 1, -0.5, 0.374, 0.390, 0.019),
    (8, "fraction", 4, -2, 0.03, 0.039, 0.006),
    (8, "fraction", 4, -1.5, 0.294, 0.373, 0.068),
]
findings = cache(paper.check_claims)


@pytest.fixture(scope="module")
def comparisons():
    return {
        (c.figure, c.rule.estimates, *PAPER_POINTS[c.point], c.eta): found
        for found in paper.compare_captions(SYSTEMS, rng=0)
        for c in [found.caption]
    }


@pytest.mark.parametrize("row", ENSEMBLES, ids=str)
def test_ensembles_match_a_literal_implementation(comparisons, row):
    found, (mean, spread), rounding = comparisons[row[:5]], row[5:], 0.0005
    # Four standard errors of a difference between two samples; the spread's allows for skew.
    assert found.mean == pytest.approx(mean, abs=4 * spread * (2 / SYSTEMS) ** 0.5 + rounding)
    assert found.spread == pytest.approx(spread, abs=5 * spread / SYSTEMS**0.5 + rounding)
    assert found.fits


def test_captions_of_exactly_zero_and_one_are_met_exactly(comparisons):
    exact = [found for found in comparisons.values() if found.caption.is_exact]
    assert len(exact) + len(ENSEMBLES) == len(paper.CAPTIONS) == 35
    assert min(found.matches for found in exact) >= 0.99 * SYSTEMS


@pytest.mark.parametrize(
    ("caption", "eta", "deviations", "fits"),
    [
        (0.5, [0.2, 0.3, 0.4], 2, True),
        (0.7, [0.2, 0.3, 0.4], 4, False),
        (0.7, [1, 1, 1], np.inf, False),
        (1, [1, 1, 1], 0, True),
        (1, [0.8, 0.9, 1], 1, False),
    ],
)
def test_hand_worked_comparisons(caption, eta, deviations, fits):
    found = paper.Comparison(replace(paper.CAPTIONS[0], eta=caption), np.array(eta, float))
    assert (found.deviations, found.fits) == (pytest.approx(deviations), fits)


def test_one_system_has_no_spread():
    with pytest.raises(ValueError, match="n_systems"):
        paper.compare_captions(1)


@given(st.lists(st.floats(0, 0.1), min_size=2), st.lists(st.floats(0.9, 1), min_size=1))
def test_two_groups_are_told_from_one(low, high):
    both = np.array(high + low)
    assert is_split(both) and not is_split(np.array(low))
    assert [group.tolist() for group in groups(both)] == [sorted(low), sorted(high)]


def test_verdicts_follow_the_cases():
    verdicts = [Finding(cases, 0, "").verdict for cases in ([1, 1], [1, 0], [0, 0])]
    assert verdicts == ["holds", "only in part", "does not hold"]


@pytest.mark.parametrize("seed", range(3))
def test_verdicts_do_not_depend_on_the_populations(seed):
    failing = {claim: f.verdict for claim, f in findings(seed).items() if f.verdict != "holds"}
    assert failing == {
        equations.equation_9: "only in part",
        equations.equation_13: "does not hold",
        myopic.bimodal: "only in part",
        reinforcement.saturation: "only in part",
        outlook.faster: "only in part",
        outlook.same_end: "only in part",
        outlook.same_end_for_eta: "does not hold",
        outlook.quantal: "only in part",
    }


def test_measurements_match_known_values():
    assert findings(0)[equations.equation_9].value == pytest.approx(0.888, abs=0.0005)
    assert findings(0)[outlook.same_end_for_eta].value == pytest.approx(0.477, abs=0.01)
    assert findings(0)[outlook.quantal].value < 0.01
    assert findings(0)[discussion.missed].value == 3  # all but weighted belief s-learning


def tampered(change=lambda rule: rule, starts=(0, 1, 2), jolt=0):
    """Evidence from another world: other rules, shuffled starts, or a discount for taking turns."""

    class Tampered(Evidence):
        def curves(self, rule):
            return super().curves(change(rule))[list(starts)]

        def runs(self, rule, periods=200):
            return super().runs(change(rule), periods)

        def systems(self, rule, market, n_systems=100, max_periods=200, updating="synchronous"):
            market = market[0], market[1] + jolt * (updating == "asynchronous")
            return super().systems(change(rule), market, n_systems, max_periods, updating)

    return Tampered(0)


def test_every_check_can_reach_another_verdict():
    other = {"surplus": "fraction", "fraction": "surplus"}
    worlds = [
        tampered(lambda rule: replace(MYOPIC, intensity=rule.intensity)),
        tampered(lambda rule: MYOPIC if rule.nonbuyer_weight > 1 else rule),
        tampered(starts=(1, 0, 2)),
        tampered(starts=(2, 2, 2)),
        tampered(lambda rule: replace(rule, estimates=other[rule.estimates])),
        tampered(lambda rule: rf.preset("reinforcement", rule.estimates)),
        tampered(lambda rule: rf.preset("weighted belief", rule.estimates)),
    ]
    unmoved = [
        claim
        for claim, found in findings(0).items()
        if all(claim.check(world).verdict == found.verdict for world in worlds)
    ]
    assert unmoved == [procedure.updating]
    assert procedure.updating.check(tampered(jolt=0.2)).verdict == "does not hold"
