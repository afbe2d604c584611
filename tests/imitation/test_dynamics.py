import tracemalloc
from fractions import Fraction as F
from itertools import product
from math import prod

import numpy as np
import pandas as pd
import pytest

from rfimlib import imitation as im
from tests.imitation.strategies import (
    bertrand,
    lucky_bandit,
    random_game,
    random_rule,
)

PENNIES = im.TwoPopulationGame("HT", "ht", lambda r, c: (3, 0) if r.lower() == c else (1, 2))
ROW, COLUMN = np.array([[3, 1], [1, 3]]), np.array([[0, 2], [2, 0]])


@pytest.mark.parametrize(
    ("rule", "speed"),
    [
        (im.proportional_imitation, lambda mean: 1),
        (im.proportional_imitation_at(0.5), lambda mean: 0.5),
        (im.proportional_observation, lambda mean: 1),
        (im.sequential_observation(3), lambda mean: (1 - (1 - mean) ** 3) / mean),
        (im.sequential_observation(1000), lambda mean: 1 / mean),
    ],
)
def test_the_limit_in_a_bandit_is_the_replicator_equation(rule, speed):
    path = im.replicator(lucky_bandit(), rule, {"safe": 9, "risky": 1}, periods=30)
    shares, means = np.array([0.9, 0.1]), np.array([0.3, 0.4])
    for row, average in zip(path.shares, path.average_payoff, strict=True):
        mean = shares @ means
        assert [*row, average] == pytest.approx([*shares, mean])
        shares = shares + speed(mean) * shares * (means - mean)


def test_the_limit_in_the_market_is_the_replicator_equation():
    n, rule = 10**6, im.proportional_imitation_at(0.2)
    path = im.replicator(im.market(n, 4, -2), rule, {"out": 400_000, "buy": 600_000}, 30)
    eta = 0.6
    for share in path.share("buy"):
        assert share == pytest.approx(eta, abs=1e-5)
        eta += 0.2 * eta * (1 - eta) * (-2 + 4 * eta)


def test_the_expected_step_in_a_finite_market():
    rate, eta = F(1, 5), F(7, 10)
    row = im.next_states(
        im.market(10, 4, -2), im.proportional_imitation_at(rate), {"buy": 7, "out": 3}
    )
    mean = sum(chance * F(state.count("buy"), 10) for state, chance in row.items())
    assert mean - eta == rate * eta * (1 - eta) * (-2 + 4 * eta) * F(10, 9)


def test_two_populations_follow_their_replicator_equations():
    start = {"H": 1, "T": 4}, {"h": 3, "t": 2}
    rows, columns = im.replicator_two_populations(PENNIES, im.proportional_observation, start, 20)
    p, q = np.array([0.2, 0.8]), np.array([0.6, 0.4])
    for t in range(21):
        assert [*rows.shares[t], *columns.shares[t]] == pytest.approx([*p, *q])
        x, y = ROW @ q, COLUMN @ p
        assert (rows.average_payoff[t], columns.average_payoff[t]) == pytest.approx((p @ x, q @ y))
        p, q = p + p * (x - p @ x) / 3, q + q * (y - q @ y) / 3


@pytest.mark.parametrize("mistakes", [0, 0.1])
@pytest.mark.parametrize(
    "rule", [im.imitate_if_better, im.proportional_imitation, im.sequential_observation(2)]
)
def test_large_simulations_follow_their_limits(rule, mistakes):
    def start(actions):
        return dict(zip(actions, (4_000_000, 6_000_000), strict=True))

    for game in (lucky_bandit(), im.market(10**7, 4, -2)):
        setting = game, rule, start(game.actions), 8, mistakes
        np.testing.assert_allclose(
            im.simulate(*setting, rng=0).shares, im.replicator(*setting).shares, atol=0.005
        )
    setting = PENNIES, rule, (start("HT"), start("ht")), 8, mistakes
    runs, paths = (
        im.simulate_two_populations(*setting, rng=0),
        im.replicator_two_populations(*setting),
    )
    for run, path in zip(runs, paths, strict=True):
        np.testing.assert_allclose(run.shares, path.shares, atol=0.005)


def test_a_simulation_takes_the_steps_of_the_exact_chain():
    game, rule = random_game(0, 3, "LR"), random_rule(0, "LR")
    run = im.simulate(game, rule, "LLL", 20_000, mistakes=0.3, rng=0)
    chain = im.markov_chain(game, rule, mistakes=0.3)
    steps = np.zeros((4, 4))
    np.add.at(steps, (run.counts[:-1, 1], run.counts[1:, 1]), 1)
    expected = steps.sum(axis=1, keepdims=True) * chain.matrix
    assert np.all(abs(steps - expected) < 5 * np.sqrt(expected))


def test_bertrand_firms_copy_the_cheapest():
    run = im.simulate(bertrand(), im.imitate_the_best, (4, 5, 6), periods=2)
    assert run.share(4).tolist() == [1 / 3, 1, 1]
    assert run.average_payoff.tolist() == [4, 4, 4]


def test_the_recorded_seed_repeats_a_run():
    setting = lucky_bandit(), im.imitate_the_best, {"safe": 500, "risky": 500}, 10, 0.1
    run = im.simulate(*setting, rng=np.random.default_rng(0))
    assert np.array_equal(run.counts, im.simulate(*setting, rng=run.seed).counts)
    assert not np.array_equal(run.counts, im.simulate(*setting, rng=run.seed + 1).counts)
    assert set(run.counts.sum(axis=1)) == {1000}


HAWK_DOVE = {"HH": -4, "HD": {"H": 4, "D": 0}, "DD": 2}


@pytest.mark.parametrize("start", ["HD", {"H": 1, "D": 99}, pd.Series({"H": 0.9, "D": 0.1})])
def test_hawks_and_doves_follow_the_textbook(start):
    path = im.replicator(
        im.SymmetricGame(2, "HD", HAWK_DOVE), im.proportional_imitation, start, 300
    )
    p = path.share("H")
    assert np.diff(p) == pytest.approx((p * (1 - p) * (2 - 6 * p) / 8)[:-1])
    assert p[-1] == pytest.approx(1 / 3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "rule",
    [
        im.imitate_if_better,
        im.proportional_imitation_at(F(1, 100)),
        im.proportional_imitation_at(2),
        im.proportional_observation,
        im.switch_at_minimum,
    ],
)
def test_a_matched_step_is_the_sum_over_every_group_and_role_model(rule, seed):
    game, shares = random_game(seed, 3, "ABC"), {"A": 0.5, "B": 0.3, "C": 0.2}
    outcomes = [
        ((own, game.payoff(own, others)), prod(shares[a] for a in (own, *others)))
        for own, *others in product("ABC", repeat=3)
    ]
    following = dict.fromkeys("ABC", 0)
    for (own, weight), (model, chance) in product(outcomes, repeat=2):
        for action, p in rule(own, [model], game.bounds).items():
            following[action] += weight * chance * p
    path = im.replicator(game, rule, {"A": 5, "B": 3, "C": 2}, periods=1)
    assert path.shares[1] == pytest.approx(list(following.values()))
    assert path.average_payoff[0] == pytest.approx(sum(x * w for (_, x), w in outcomes))


def test_a_small_game_with_too_many_matches_is_refused():
    game = im.bertrand(8, range(50), 2, lambda p: 50 - p)
    with pytest.raises(ValueError, match="payoffs to list must be at most 500,000"):
        im.replicator(game, im.proportional_imitation, range(8))


def test_the_limit_of_a_large_game_keeps_no_payoffs():
    game = im.bertrand(10_000, range(100), 2, lambda p: 100 - p)
    tracemalloc.start()
    im.replicator(game, im.proportional_imitation, dict.fromkeys(range(100), 100), 10, 0.1)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 1e6


def test_a_seed_gives_the_run_that_the_first_release_gave():
    half = {"safe": 500, "risky": 500}
    run = im.simulate(lucky_bandit(), im.proportional_imitation, half, 20_000, 0.2, rng=0)
    assert run.counts[::4000, 0].tolist() == [500, 408, 381, 395, 414, 440]


@pytest.mark.parametrize(
    "series",
    [
        pd.Series({4: 1, 5: 1, 6: 1}),
        pd.Series([6, 5, 4]).value_counts(),
        pd.Series([0, 0, 0, 0, 1, 1, 1, 0, 0]),
        pd.Series([4, 5, 6]),
    ],
)
def test_a_series_is_read_as_what_it_holds(series):
    assert list(bertrand().payoffs(series)) == [4, 5, 6]


def test_a_series_that_reads_both_ways_or_neither_is_refused():
    for series, words in ([3, 0, 0], "or counts"), ({4: 2, 5: 2, 6: 1}, "5"):
        with pytest.raises(ValueError, match=words):
            bertrand().payoffs(pd.Series(series))


def test_a_limit_can_start_from_shares():
    path = im.replicator(lucky_bandit(), im.never_switch, {"risky": 0.25, "safe": 0.75}, periods=0)
    assert path.share("risky").tolist() == [0.25]
    with pytest.raises(ValueError, match="must sum to 1"):
        im.replicator(lucky_bandit(), im.never_switch, {"risky": 0.25, "safe": 0.5})
