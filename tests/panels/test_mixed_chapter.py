"""The numbers behind the chapter on mixed and noisy crowds, and what its prose claims."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, special, stats

import rfimlib as rf
from rfimlib.habits import habits
from rfimlib.panels.mixed import exercises
from rfimlib.panels.mixed.imitators import Imitators
from rfimlib.panels.mixed.noise import Noise
from rfimlib.panels.mixed.regret import REGRET, Regret
from rfimlib.panels.mixed.rescue import Rescue, rescue
from rfimlib.quantal_response import quantal_response

TRIANGLE = stats.triang(0, -math.sqrt(2), math.sqrt(18))


def rescued_share(delta, informed):
    """The lowest root of η = p·S(−δ − jη) + (1 − p)·S(−δ − jΔη), at j = 4 and Δ = ½."""
    eta = np.linspace(0, 1, 100_001)
    buying = informed * TRIANGLE.sf(-delta - 4 * eta)
    buying += (1 - informed) * TRIANGLE.sf(-delta - 2 * eta)
    return eta[np.argmax(buying <= eta)]


@settings(max_examples=15)
@given(st.floats(0, 6), st.floats(-4, 2), st.floats(0.5, 20), st.floats(0, 1))
def test_the_quantal_response_is_the_mean_logit_probability(j, delta, intensity, eta):
    tastes = stats.norm(1, 2)

    def buying(x):
        return tastes.pdf(x) * special.expit(intensity * (delta + x + j * eta))

    expected = integrate.quad(buying, -20, 20, points=[-delta - j * eta])[0]
    found = quantal_response(rf.Market(j, delta, tastes), intensity, [eta])
    assert found == pytest.approx([expected], abs=1e-7)


def test_without_noise_the_response_is_the_share_who_gain():
    found = quantal_response(rf.Market(4, -2), math.inf, [0, 0.5, 1])
    assert found == pytest.approx(TRIANGLE.sf([2, 0, -2]))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="eta"):
        quantal_response(rf.Market(1, 0), 1, [2])
    with pytest.raises(ValueError, match="history=True"):
        habits(rf.simulate(rf.Market(1, 0), rng=0))


def test_habits_of_three_people_worked_by_hand():
    # The second sees −0.8 + 3·⅓ > 0 from outside and −0.8 + ⅔ < 0 from inside, so it alternates.
    market, rule = rf.Market(1, -0.8, [5, 0, -5]), rf.Learning("fraction", 1, 3)
    people = habits(rf.simulate(market, rule, "pessimistic", periods=19, history=True, rng=0))
    assert people.buying.tolist() == [1, 0.5, 0]
    assert (people.wavering, people.switching) == (1, pytest.approx(1 / 3))


@pytest.mark.parametrize("seed", range(3))
def test_those_who_waver_are_tempted_outside_and_lose_inside(seed):
    run = rf.simulate(rf.Market(1, -0.5), REGRET, max_periods=300, history=True, rng=seed)
    people, own, eta = habits(run), run.tastes - 0.5, run.final_eta
    assert people.buying.mean() == pytest.approx(eta)
    wavers = (people.buying > 0) & (people.buying < 1)
    clear = (abs(own + eta) > 0.03) & (abs(own + 1.5 * eta) > 0.03)
    assert (wavers == ((own + 1.5 * eta > 0) & (own + eta < 0)))[clear].all()


def test_regret_is_reported_as_an_average_and_only_unsettles_eta_learners():
    assert "not settled" in Regret(nonbuyer_weight=1.5).view.sentence
    assert rf.predict(rf.Market(1, -0.5), REGRET, "pessimistic") == pytest.approx(0.48, abs=0.006)
    assert "is an equilibrium" in Regret(nonbuyer_weight=1.5, estimates="surplus").view.sentence


def test_the_rescue_plot_follows_the_closed_form():
    *_, doubters, informed, crowd = Rescue().view.plots["shares"]["data"]
    away_from_the_jump = abs(crowd["x"] - 0.68) > 0.12
    expected = np.array([rescued_share(-1.5, share) for share in crowd["x"]])
    assert abs(crowd["y"] - expected)[away_from_the_jump].max() < 0.03
    together = (1 - crowd["x"]) * doubters["y"] + crowd["x"] * informed["y"]
    assert together[1:-1] == pytest.approx(crowd["y"][1:-1])


def test_how_many_rescuers_it_takes():
    assert [round(rescued_share(-1.5, p), 2) for p in (0, 0.05, 0.3)] == [0.15, 0.15, 0.18]
    assert rescued_share(-1.5, 0.65) < 0.5 < rescued_share(-1.5, 0.7)
    assert rescued_share(-1, 0.14) < 0.5 < rescued_share(-1, 0.16)
    least = optimize.bisect(lambda p: rescued_share(-1.2, p) - 0.5, 0, 1, xtol=1e-3) * 100
    marks = [exercises.fewest_rescuers(least + more)[0] for more in (-1, 1, 4, 6)]
    assert marks == [False, True, True, False]
    assert "Of the" not in rescue(-1.5).describe(rescue(-1.5).run(0))


@pytest.mark.parametrize(
    ("intensity", "delta", "low", "high"),
    [(1.5, -1.9, 0.7, 0.87), (0.5, -1.9, 0.47, 0.57), (1.5, -2.1, 0.1, 0.25)],
)
def test_enough_noise_forgets_the_start(intensity, delta, low, high):
    view = Noise(intensity=intensity, delta=delta).view
    assert all(low < mean < high and fluctuation > 0 for mean, fluctuation in view.result)
    assert "one stable equilibrium" in view.sentence and "averages" in view.sentence


def test_small_noisy_crowds_hop():
    how = {"intensity": 2, "start": "pessimistic", "periods": 500, "n_systems": 200, "rng": 0}
    tiny, large = (rf.sweep(4, -1.9, n_agents=[10, 300], **how).fluctuation > 0.2).mean("system")
    assert tiny > 0.05 and tiny > large


def test_imitators_all_buy_though_many_lose_and_never_start_alone():
    view = Imitators(share=1).view
    assert view.result[-1, 1] == 1 and "lose in every period" in view.sentence
    assert 0.35 < TRIANGLE.cdf(-0.5) < 0.4
    assert not Imitators(share=1, start="pessimistic").view.result[:, 1].any()


def test_some_imitators_free_trapped_pessimists():
    def mixed(share):
        return rf.Mixture([(rf.Learning(), 1 - share), (rf.Imitation(), share)])

    rules = {share: mixed(share) for share in (0, 0.7, 1)}
    grid = rf.sweep(4, -2, rule=rules, start="pessimistic", max_periods=300, n_systems=20, rng=0)
    none, some, everybody = (grid.eta > 0.9).mean("system").values
    assert none == everybody == 0 and some > 0.25
