import pickle
from dataclasses import astuple, replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import rfimlib as rf
from rfimlib.money import MoneyMarket
from rfimlib.theory.equilibrium import equilibria
from tests.crowds import assert_same, exact_equilibria, floats, round_crowds, tenths

offsets = st.sampled_from(["0", "15", "1000", "999999.99", "-40.07", "123456789.01"]).map(Fraction)
units = st.sampled_from(["0.001", "0.1", "1", "2.5", "1000"]).map(Fraction)


def test_equation_4():
    money = MoneyMarket([8, 12, 8, 12], price=13, social_value=5)
    assert (money.mean, money.spread) == (10, 2)
    assert (money.market.j, money.market.delta) == (2.5, -1.5)
    assert money.market.tastes.tolist() == [-1, 1, -1, 1]
    assert money.delta_at([13, 6]).tolist() == [-1.5, 2]
    assert money.price_at([-1.5, 2]).tolist() == [13, 6]
    assert money.in_money(0.25) == 0.5
    assert replace(money, price=6).market.delta == 2
    assert pickle.loads(pickle.dumps(money)).market == money.market


@settings(max_examples=500)
@given(round_crowds, tenths(0, 2), st.data(), offsets, units)
def test_ties_in_money_survive(x, j, data, offset, unit):
    worth, social_value = [offset + unit * taste for taste in x], j * unit * len(x)
    buyers = data.draw(st.integers(0, len(x)))
    price = data.draw(st.sampled_from(worth)) + social_value * buyers / len(x)
    money = MoneyMarket(floats(worth), float(price), float(social_value))
    assert_same(equilibria(money.market), exact_equilibria(worth, social_value, -price), 0)
    assert money.delta_at(float(price)) == money.market.delta
    assert money.price_at(money.market.delta) == float(price)


def test_a_cent_is_not_a_tie():
    for price, eta in [(1_000_000.35, 1), (1_000_000.36, 0.5)]:
        money = MoneyMarket([1_000_000.10, 1_000_001], price, 0.5)
        assert equilibria(money.market)[0].eta == eta


def test_amounts_that_are_no_short_decimals():
    worth = np.random.default_rng(0).normal(1000, 1, 500)
    money = MoneyMarket(worth, worth[7], 0)
    assert (money.mean, money.spread) == pytest.approx((worth.mean(), worth.std()), rel=1e-12)
    assert equilibria(money.market)[0].eta == np.mean(worth >= worth[7])


@pytest.mark.parametrize("worth", [0.1, 1 / 3, 0, 1000.1])
def test_identical_agents_keep_the_users_units(worth):
    money = MoneyMarket([worth] * 3, worth + 1, 2)
    assert (money.spread, money.market.j) == (1, 2)
    assert [e.eta for e in equilibria(money.market)] == [0, 1]
    tips = money.tipping_prices
    assert (tips.take_off, tips.collapse) == pytest.approx((worth, worth + 2))


@pytest.mark.parametrize("worth", [stats.norm(100, 10), stats.Normal(mu=100, sigma=10)])
def test_a_gaussian_market(worth):
    money = MoneyMarket(worth, price=120, social_value=40)
    assert (money.market.j, money.market.delta) == (4, -2)
    assert money.market.crowd.quantile(0.9) == pytest.approx(stats.norm.ppf(0.9))
    assert money.critical_social_value == pytest.approx(10 * np.sqrt(2 * np.pi))
    tips = money.tipping_prices
    assert (tips.take_off, tips.collapse) == pytest.approx((116.34088, 123.65912), abs=1e-5)
    assert np.isnan(replace(money, social_value=20).tipping_prices.take_off)


def test_tails_too_heavy_for_a_variance():
    money = MoneyMarket(stats.cauchy(50, 3), price=56, social_value=12)
    assert (money.mean, money.spread) == pytest.approx((50, 3))
    assert [e.eta for e in equilibria(money.market)] == pytest.approx([0.25, 0.5, 0.75])


def test_an_array_tips_at_its_largest_avalanche():
    # Each buyer adds 2. They would join at 50, 14, 14.5, 15, 15.5 and 12, and leave 2 higher.
    money = MoneyMarket([50, 12, 10.5, 9, 7.5, 2], price=15, social_value=12)
    assert astuple(money.tipping_prices) == pytest.approx((14, 17.5, 4 / 6, 4 / 6))
    assert np.isnan(astuple(replace(money, social_value=6).tipping_prices)).all()
    with pytest.raises(ValueError, match="no density"):
        _ = money.critical_social_value


@pytest.mark.parametrize("n", [30, 120, 2000])
@pytest.mark.parametrize("rounded", [False, True])
def test_a_survey_tips_when_its_distribution_does_and_seldom_otherwise(n, rounded):
    surveys = np.random.default_rng(0).normal(20, 5, (200, n))
    for social_value, low, high in (0, 0, 0), (3, 0, 0.02), (6, 0, 0.04), (20, 0.95, 1):
        found = [
            MoneyMarket(5 * (answers / 5).round() if rounded else answers, 20, social_value)
            for answers in surveys
        ]
        tipping = [money for money in found if not np.isnan(money.tipping_prices.take_off)]
        assert low <= len(tipping) / len(found) <= high
        for money in tipping[:10]:
            take_off, collapse, joining, leaving = astuple(money.tipping_prices)
            lowest, highest = (
                [
                    equilibria(replace(money, price=price + more).market)[end].eta
                    for more in (0, 1e-9)
                ]
                for price, end in [(take_off, 0), (collapse, -1)]
            )
            assert take_off < collapse
            assert -np.diff([lowest, highest]).ravel() == pytest.approx([joining, leaving])


def test_a_distributions_jumps_have_their_size():
    tips = MoneyMarket(stats.triang(0, scale=18**0.5), 0, 4).tipping_prices
    rest = rf.equilibria(rf.Market(4, 2**0.5 - 4))[0].eta
    assert astuple(tips)[2:] == pytest.approx((1 - 4.5 / 16, 1 - rest), abs=1e-5)


def test_a_large_survey_tips_where_its_distribution_does():
    tips = MoneyMarket(np.random.default_rng(0).normal(100, 10, 200_000), 0, 40).tipping_prices
    assert (tips.take_off, tips.collapse) == pytest.approx((116.34, 123.66), abs=0.2)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("gaussian", 1, 1), "willingness_to_pay"),
        (([1, np.nan], 1, 1), "willingness_to_pay"),
        ((stats.poisson(3), 1, 1), "willingness_to_pay"),
        (([1, 2], np.inf, 1), "price"),
        (([1, 2], 1, -1), "social_value"),
    ],
)
def test_bad_arguments_are_named(arguments, name):
    with pytest.raises((TypeError, ValueError), match=f"^{name}"):
        MoneyMarket(*arguments)
