import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rfimlib as rf
from rfimlib.discount import cheapest_discount, try_discount


def literal_sale(market, discount, periods):
    """The cost, and whether the market tips."""

    def answer(eta, delta):
        return np.mean(delta + market.tastes + market.j * eta >= 0)

    def rest(eta):
        while (new := answer(eta, market.delta)) != eta:
            eta = new
        return eta

    eta, cost = rest(0), 0
    for _ in range(periods):
        eta = answer(eta, market.delta + discount)
        cost += discount * eta
    return cost, rest(0) < rest(eta) == rest(1)


def test_a_sale_by_hand():
    market = rf.Market(4, -2, [2, 0.5, -0.6, -0.7])
    short, long = try_discount(market, 0.55, 1), try_discount(market, 0.65, 2)
    assert short.run.eta[0] == 0.5 and short.cost == pytest.approx(0.275) and not short.tips
    assert long.run.eta[:2].tolist() == [0.5, 0.75]
    assert long.cost == pytest.approx(0.65 * 1.25) and long.tips


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([1, 3, 4, 5]), st.sampled_from([-2.5, -2, -1.6]))
def test_sales_and_the_cheapest_match_an_exhaustive_literal_search(seed, j, delta):
    rng = np.random.default_rng(seed)
    market, discounts = rf.Market(j, delta, rng.normal(size=80)), rng.uniform(0, 2, 12)
    sales = {(d, t): literal_sale(market, d, t) for d in discounts for t in range(1, 7)}
    for terms in list(sales)[::7]:
        sale = try_discount(market, *terms)
        assert (sale.cost, sale.tips) == (pytest.approx(sales[terms][0]), sales[terms][1])
    best = cheapest_discount(market, discounts, 6)
    costs = [cost for cost, tips in sales.values() if tips]
    assert best.cost == pytest.approx(min(costs)) if costs else best is None


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda market: try_discount(market, -1, 3), "discount"),
        (lambda market: try_discount(market, 1, 0), "periods"),
        (lambda _: try_discount(4, 1, 3), "market"),
        (lambda market: cheapest_discount(market, [1, -1], 3), "discounts"),
        (lambda market: cheapest_discount(market, [1], 10**9), "longest"),
    ],
)
def test_bad_arguments_are_named(call, name):
    with pytest.raises((TypeError, ValueError), match=name):
        call(rf.Market(4, -2))
