import numpy as np
import pytest
from scipy import stats

import rfimlib as rf
from rfimlib.learning import prediction

STARTS = ["optimistic", "pessimistic", "random"]


@pytest.mark.parametrize(
    ("j", "delta", "rule", "start", "eta", "within"),
    [
        (4, -2, rf.Learning("fraction", 0.5, 0), "optimistic", 1, 0),
        (4, -2, rf.Learning("surplus", 0.5, 0.5), "pessimistic", 0.066583, 1e-6),
        (1, 1.1, rf.Learning("surplus", 0.5, 0), "pessimistic", 0, 0),
        (1, -0.5, rf.Learning("surplus", 0.5, 0), "random", 0.173940, 1e-6),
        (1, -0.5, rf.Learning("fraction", 0.5, 0.5), "pessimistic", 0.347880, 1e-6),
        (4, -1.5, rf.Learning("fraction", 0.5, 0.5), "pessimistic", 0.145808, 1e-6),
        (4, -1.5, rf.Learning("fraction", 0.5, 0.5), "random", 0.5343, 3e-4),
        (1, -0.5, rf.Learning(), "random", 0.419508, 1e-6),
        (4, -1.85, rf.Learning("surplus", 0.5, 1), "random", 0.115, 1e-3),
        (4, -1.85, rf.Learning("surplus", 0.5, 1.5), "random", 1, 0),
        (1, -0.5, rf.Learning("fraction", 0.5, 1.5), "random", 0.4748, 1e-4),
        (1, -0.5, rf.Learning(intensity=2), "random", 0.464926, 1e-6),
        (4, -2, rf.Learning(intensity=5), "pessimistic", 0.081163, 1e-6),
        (4, -2, rf.Learning(intensity=5), "optimistic", 0.994830, 1e-6),
    ],
)
def test_known_values(j, delta, rule, start, eta, within):
    assert rf.predict(rf.Market(j, delta), rule, start) == pytest.approx(eta, abs=within)


@pytest.mark.parametrize("seed", range(90))
def test_large_simulations_end_where_predicted(seed):
    rng = np.random.default_rng(seed)
    j, start, tastes = rng.uniform(0, 5), STARTS[seed % 3], rng.choice(rf.TASTE_NAMES)
    delta = -j / 2 + rng.uniform(-1, 1)
    rules = [
        rf.Learning(rng.choice(["surplus", "fraction"]), rng.uniform(0.2, 1), weight)
        for weight in rng.choice([0, 1, rng.random(), rng.uniform(1, 2)], 2)
    ]
    rule = rf.Mixture(zip(rules, [0.3, 0.7], strict=True)) if seed % 5 == 0 else rules[0]
    run = rf.simulate(rf.Market(j, delta, tastes), rule, start, n_agents=200_000, rng=seed)
    # Sampling error acts like a small shift in δ, which matters near a jump.
    low, high = rf.predict_curve(j, [delta - 0.01, delta + 0.01], rule, start, tastes=tastes)
    assert low - 0.004 <= run.final_eta <= high + 0.004


@pytest.mark.parametrize(("j", "delta", "weight"), [(4, -1.5, 0.5), (1, -0.5, 1.5), (2, -1, 0)])
def test_path_dependent_ends_match_a_plain_quadrature(j, delta, weight):
    tastes = 2**0.5 * (2 - 3 * np.sqrt((np.arange(1000)[:, None] + 0.5) / 1000))
    expected, path = np.tile((np.arange(300) + 0.5) / 300, (1000, 1)), []
    for _ in range(100):
        buys = delta + tastes + j * expected >= 0
        path.append(buys.mean())
        expected = (expected + np.where(buys, 1, weight) * path[-1]) / 2
    predicted = rf.predict(rf.Market(j, delta), rf.Learning("fraction", 0.5, weight))
    assert predicted == pytest.approx(np.mean(path[60:]), abs=1e-3)


def test_noisy_rules_are_predicted_too():
    market = rf.Market(1, -0.5)
    rule = rf.Mixture({rf.Imitation(0.5): 0.5, rf.Learning("fraction", 0.5, 0.5, 3): 0.5})
    run = rf.simulate(market, rule, n_agents=100_000, periods=200, rng=0)
    assert rf.predict(market, rule) == pytest.approx(run.final_eta, abs=0.008)


@pytest.mark.parametrize(("rate", "eta"), [(1, 1), (0.5, 0.01)])
def test_indifferent_agents_enter_only_if_they_are_myopic(rate, eta):
    market = rf.Market(1, 0, -np.arange(100) / 100)
    assert rf.predict(market, rf.Learning("fraction", rate), "pessimistic") == eta


def test_slow_rules_are_followed_to_their_end():
    tiny_stakes = {"tastes": np.zeros(10), "resolution": 500}
    assert rf.predict_curve(1e-3, [1e-3], rf.Imitation(), **tiny_stakes) == 1
    slow, slower = (
        rf.predict_curve(4, [-1.5], rf.Learning("fraction", rate, 0.5), resolution=4181)
        for rate in (0.01, 1e-9)
    )
    assert slower == pytest.approx(slow, abs=0.002)


def test_a_prediction_needs_a_named_start():
    with pytest.raises(TypeError, match="start must be one of"):
        rf.predict(rf.Market(1, 0), start=[0.5])


@pytest.mark.parametrize("share", [2e-5, 1e-12])
def test_a_tiny_group_can_seed_the_rest(share):
    market, rest = rf.Market(4, 0), 1 - share
    seeded = rf.Mixture({rf.Imitation(): rest, rf.Learning(): share})
    assert rf.predict(market, seeded, "pessimistic") == 1
    if share * 300_000 > 1:
        assert rf.simulate(market, seeded, "pessimistic", n_agents=300_000, rng=0).final_eta == 1


def test_tiny_groups_keep_their_true_weight():
    deaf = rf.preset("reinforcement")
    rule = rf.Mixture([(deaf, 1 - 3e-6), (rf.Imitation(0), 0), *[(rf.Learning(), 1e-6)] * 3])
    assert rf.predict(rf.Market(1, 5), rule, "pessimistic") == pytest.approx(3e-6)


@pytest.mark.parametrize(
    "tastes", [stats.foldnorm(1), stats.exponnorm(1.5), stats.norminvgauss(1.25, 0.5)]
)
def test_tastes_that_are_slow_to_invert_are_predicted_as_they_simulate(tastes):
    market, rule = rf.Market(1, -1, tastes), rf.preset("weighted belief", "fraction")
    run = rf.simulate(market, rule, n_agents=300_000, rng=0)
    assert rf.predict(market, rule) == pytest.approx(run.final_eta, abs=0.005)
    shares = np.array([0.001, 0.3, 0.9])
    assert tastes.cdf(market.crowd.quantile(shares)) == pytest.approx(shares, abs=1e-8)
    assert tastes.cdf(market.crowd.rough_quantile(shares)) == pytest.approx(shares, abs=1e-5)


def test_a_lone_noisy_equilibrium_needs_no_path(monkeypatch):
    monkeypatch.delattr(prediction, "play_all")
    found = rf.predict_curve(1, [-0.5], rf.Learning(intensity=2))
    assert found == pytest.approx([0.464926], abs=1e-6)
