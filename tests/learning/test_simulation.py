import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rfimlib as rf

TWO_EQUILIBRIA = rf.Market(j=4, delta=-2)


@pytest.mark.parametrize(
    ("start", "low", "high"), [("optimistic", 0, 1), ("pessimistic", -1, 0), ("random", -1, 1)]
)
def test_starting_beliefs(start, low, high):
    how = {"start": start, "n_agents": 20_000, "periods": 0, "rng": 0}
    blind = rf.simulate(TWO_EQUILIBRIA, rf.Learning("surplus"), **how)
    deciles = np.linspace(0, 1, 11)
    assert_allclose(np.quantile(blind.attractions, deciles), np.linspace(low, high, 11), atol=0.03)
    assert abs(np.corrcoef(blind.tastes, blind.attractions)[0, 1]) < 0.03
    knowing = rf.simulate(TWO_EQUILIBRIA, rf.Learning("fraction"), **how)
    expected = {"optimistic": 1, "pessimistic": 0, "random": (blind.attractions + 1) / 2}[start]
    assert_allclose(knowing.attractions, -2 + knowing.tastes + 4 * expected, atol=1e-14)


def test_the_population_depends_on_the_seed_alone():
    first = rf.simulate(TWO_EQUILIBRIA, rng=np.random.default_rng(0))
    mixed = rf.Mixture({rf.Imitation(): 0.5, rf.Learning(intensity=2): 0.5})
    second = rf.simulate(rf.Market(1, 0), mixed, "pessimistic", periods=3, rng=first.seed)
    assert_array_equal(first.tastes, second.tastes)
    assert not np.array_equal(first.tastes, rf.simulate(TWO_EQUILIBRIA).tastes)


@pytest.mark.parametrize("seed", range(20))
def test_myopic_agents_find_the_extreme_equilibria_of_their_own_population(seed):
    rng = np.random.default_rng(seed)
    market = rf.Market(rng.integers(0, 5), rng.integers(-20, 5) / 10, rng.normal(size=20).round(1))
    found = rf.equilibria(market)
    for updating in "synchronous", "asynchronous":
        high = rf.simulate(market, start="optimistic", updating=updating, rng=seed)
        low = rf.simulate(market, start="pessimistic", updating=updating, rng=seed)
        assert (low.final_eta, high.final_eta) == (found[0].eta, found[-1].eta)
        assert low.at_equilibrium and high.at_equilibrium and high.is_nash
        assert high.welfare_loss == 0


def test_who_misses_out_and_what_it_costs():
    market = rf.Market(j=2, delta=0, tastes=[1, -0.25, -1.25, -3])
    run = rf.simulate(market, rf.preset("reinforcement", "fraction"), "pessimistic")
    assert run.buys.tolist() == [True, False, False, False]
    assert run.missing_out.tolist() == [False, True, False, False]
    assert run.limit_attractions.tolist() == [1.5, -0.25, -1.25, -3]
    assert not run.is_nash
    assert run.best.final_eta == 0.75
    assert run.welfare_loss == (2.5 + 1.25 + 0.25 - 1.5) / 4


def test_regret_keeps_eta_learners_switching_and_says_so():
    rule = rf.preset("regret", "fraction")
    run = rf.simulate(rf.Market(1, -0.5), rule, n_agents=50_000, history=True, rng=0)
    assert not run.settled and not run.is_nash and run.settling_time is None
    assert "not settled" in repr(run)
    assert np.isnan(run.limit_attractions).all()
    assert run.final_eta == pytest.approx(0.4748, abs=0.012)
    assert run.final_eta == pytest.approx(run.eta[500:].mean())
    assert run.fluctuation == pytest.approx(run.eta[500:].std())
    buys = run.history.buys[500:]
    assert (buys[1:] != buys[:-1]).mean() == pytest.approx(0.06, abs=0.01)
    earned = [(b * (-0.5 + run.tastes + b.mean())).mean() for b in buys]
    assert run.welfare == pytest.approx(np.mean(earned))


@pytest.mark.parametrize(
    ("j", "delta", "intensity", "start", "eta"),
    [
        (1, -0.5, 2, "random", 0.464926),
        (4, -2, 5, "pessimistic", 0.081163),
        (4, -2, 5, "optimistic", 0.994830),
    ],
)
def test_logit_choice_hovers_at_a_quantal_response_equilibrium(j, delta, intensity, start, eta):
    rule = rf.Learning(learning_rate=0.5, intensity=intensity)
    run = rf.simulate(rf.Market(j, delta), rule, start, n_agents=100_000, periods=100, rng=0)
    assert not run.settled
    assert run.final_eta == pytest.approx(eta, abs=0.008)


def test_identical_imitators_follow_the_replicator_equation():
    n, rate = 20, 0.5
    start = np.where(np.arange(n) < 12, 1, -1)
    how = {"tastes": np.zeros(n), "start": start, "periods": 1, "n_systems": 200_000, "rng": 0}
    grid = rf.sweep(2, [-2, -0.5], rule=rf.Imitation(rate), **how)
    expected = rate * 0.6 * 0.4 * (grid.delta + 2 * 0.6) * n / (n - 1)
    assert_allclose(grid.eta.mean("system") - 0.6, expected, atol=8e-4)


@pytest.mark.parametrize(("delta", "eta"), [(1, 1), (-3, 0)])
def test_identical_imitators_settle_when_all_agree(delta, eta):
    run = rf.simulate(rf.Market(1, delta, np.zeros(50)), rf.Imitation(0.3), rng=0)
    assert run.settled and run.eta[-1] == eta != run.eta[-2]


@pytest.mark.parametrize("estimates", ["surplus", "fraction"])
def test_extensions_reduce_exactly_to_the_plain_model(estimates):
    rule = rf.preset("weighted belief", estimates)
    plain = rf.simulate(TWO_EQUILIBRIA, rule, periods=40, rng=0)
    for same, options in [
        (rf.Mixture([(rule, 0.3), (rule, 0.7)]), {}),
        (rf.Mixture({rule: 1, rf.Imitation(): 0}), {}),
        (rf.Learning(estimates, 0.5, 0.5, intensity=1e100), {}),
        (rule, {"schedule": [-2] * 20}),
    ]:
        run = rf.simulate(TWO_EQUILIBRIA, same, periods=40, rng=0, **options)
        assert_array_equal(run.eta, plain.eta)
        assert_array_equal(run.attractions, plain.attractions)
    for options in {"updating": "asynchronous"}, {"count_self": False}:
        alone = rf.Market(0, -0.5)
        expected = rf.simulate(alone, rule, rng=0).attractions
        assert_array_equal(rf.simulate(alone, rule, rng=0, **options).attractions, expected)


def test_two_agents_who_count_only_each_other_can_alternate_for_ever():
    run = rf.simulate(rf.Market(2, -1, [0, 0]), start=[1, -1], count_self=False)
    assert (run.settled, run.final_eta, run.welfare) == (False, 0.5, -0.5)


def test_a_temporary_discount_tips_the_market_for_good():
    schedule = [-2] * 10 + [-1] * 10 + [-2]
    run = rf.simulate(TWO_EQUILIBRIA, start="pessimistic", schedule=schedule, rng=0)
    assert run.eta[9] < 0.2
    assert (run.final_eta, run.settling_time) == (1, 20)
    assert run.delta.tolist() == schedule


def test_each_step_of_a_loop_has_noise_of_its_own():
    loop = rf.hysteresis(1, [-0.5] * 3, rf.Learning(intensity=2), n_agents=200, rng=0)
    assert len({*loop.up, *loop.down}) > 3
    assert np.ptp([*loop.up, *loop.down]) < 0.02


def test_hysteresis_jumps_at_the_folds():
    deltas = np.linspace(-3, -1, 201)
    loop = rf.hysteresis(4, deltas, start="pessimistic", n_agents=100_000, rng=0)
    assert deltas[np.argmax(loop.up > 0.9)] == pytest.approx(-1.703427, abs=0.03)
    assert deltas[np.argmax(loop.down > 0.9)] == pytest.approx(-2.585786, abs=0.03)
    assert loop.settled_up.all() and loop.settled_down.all()


@pytest.mark.parametrize("name", ["myopic", "weighted belief", "reinforcement"])
@pytest.mark.parametrize("estimates", ["surplus", "fraction"])
def test_hysteresis_is_the_limit_of_a_slow_schedule(name, estimates):
    deltas, rule = np.linspace(-1.5, 1, 11), rf.preset(name, estimates)
    loop = rf.hysteresis(1.5, deltas, rule, n_agents=200, rng=0)
    schedule = np.repeat([*deltas, *deltas[::-1]], 300)
    slow = rf.simulate(rf.Market(1.5, -1.5), rule, schedule=schedule, n_agents=200, rng=0)
    assert_array_equal([*loop.up, *loop.down[::-1]], slow.eta[299::300])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"start": "hopeful"}, ValueError, "start must be one of 'optimistic'.*'hopeful'"),
        ({"start": [0, np.nan]}, ValueError, r"start\[1\].*nan"),
        ({"start": [1, 2], "n_agents": 3}, ValueError, "n_agents has 3 but start has 2"),
        ({"start": None}, TypeError, "start"),
        ({"rule": "myopic"}, TypeError, "rule must be a Learning"),
        ({"n_agents": 0}, ValueError, "n_agents must be from 1"),
        ({"n_agents": 10**12}, ValueError, "50,000,000"),
        ({"n_agents": 2.5}, TypeError, "n_agents.*2.5"),
        ({"n_agents": 1, "count_self": False}, ValueError, "at least 2"),
        ({"n_agents": 1, "rule": rf.Imitation()}, ValueError, "at least 2"),
        ({"periods": -1}, ValueError, "periods"),
        ({"periods": 5, "max_periods": 9}, ValueError, "not both"),
        ({"periods": 1, "schedule": [0, 1, 2]}, ValueError, "periods must be from 2"),
        ({"schedule": []}, ValueError, "schedule"),
        ({"periods": 10**6, "history": True}, ValueError, "history holds at most"),
        ({"updating": "async"}, ValueError, "updating"),
        ({"rng": -1}, ValueError, "rng.*-1"),
        ({"rng": "seed"}, TypeError, "rng.*'seed'"),
    ],
)
def test_bad_arguments_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        rf.simulate(TWO_EQUILIBRIA, **arguments)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: rf.Learning("eta"), ValueError, "estimates.*'surplus', 'fraction'.*'eta'"),
        (lambda: rf.Learning(learning_rate=0), ValueError, "learning_rate must be above 0"),
        (lambda: rf.Learning(learning_rate=1.5), ValueError, "at most 1, got 1.5"),
        (lambda: rf.Learning(nonbuyer_weight=-1), ValueError, "nonbuyer_weight"),
        (lambda: rf.Learning(intensity=np.nan), ValueError, "intensity"),
        (lambda: rf.Imitation("1"), TypeError, "rate"),
        (lambda: rf.Mixture({rf.Learning(): 0.5}), ValueError, "sum to 1"),
        (lambda: rf.Mixture({"myopic": 1}), TypeError, "Learning, an Imitation or an OwnRule"),
        (lambda: rf.Mixture([]), TypeError, "pairs"),
        (lambda: rf.preset("greedy"), ValueError, "'myopic'"),
    ],
)
def test_bad_rules_are_named(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_a_small_integer_type_does_not_overflow_the_limit_on_history():
    with pytest.raises(ValueError, match="1,000,001 periods"):
        rf.simulate(rf.Market(1, 0), n_agents=4000, periods=np.int32(10**6), history=True)


@pytest.mark.parametrize("kind", [rf.Learning, rf.Imitation, rf.Mixture])
@pytest.mark.parametrize("name", ["update", "__call__"])
def test_a_subclass_whose_methods_would_be_ignored_is_refused(kind, name):
    arguments = [{rf.Learning(): 1}] * (kind is rf.Mixture)
    rule, market = type("Mine", (kind,), {name: lambda self: 0})(*arguments), rf.Market(1, 0)
    for call in rf.simulate, rf.predict, lambda market, rule: rf.sweep(1, 0, rule=rule):
        with pytest.raises(TypeError, match=f"Mine, whose {name} would never be used"):
            call(market, rule)
    renamed = type("Renamed", (kind,), {})(*arguments)
    grid = rf.sweep(1, 0, rule=renamed, n_systems=1, max_periods=5)
    assert rf.repeat_sweep(grid).identical(grid)
