"""Results as pandas tables."""

import numpy as np
import pandas as pd
import pytest

from rfimlib import imitation as im
from tests.imitation.strategies import cournot

BANDIT = im.Bandit({"bad": 0, "good": 2})


def test_a_path_has_a_row_for_each_period():
    path = im.replicator(BANDIT, im.proportional_imitation, ["bad", "good"], periods=2)
    assert path.to_dataframe().to_dict("list") == {
        "period": [0, 1, 2],
        "share_bad": [1 / 2, 1 / 4, 1 / 16],
        "share_good": [1 / 2, 3 / 4, 15 / 16],
        "average_payoff": [1, 3 / 2, 15 / 8],
    }


@pytest.mark.parametrize("periods", [0, 6])
def test_a_run_adds_whole_counts(periods):
    run = im.simulate(BANDIT, im.imitate_if_better, {"bad": 9, "good": 3}, periods, 0.2, rng=0)
    table = run.to_dataframe()
    assert table.period.tolist() == list(range(periods + 1))
    assert table.count_good.dtype == np.int64
    assert np.array_equal(table[["count_bad", "count_good"]], run.counts)
    assert np.array_equal(table.share_good, table.count_good / 12)
    assert np.allclose(table.average_payoff, 2 * table.share_good)


def test_editing_a_table_leaves_the_run_alone():
    run = im.simulate(BANDIT, im.never_switch, ["bad", "good"], periods=1, rng=0)
    table = run.to_dataframe()
    table.iloc[:, :] = 7
    assert (run.counts == 1).all() and (run.shares == 0.5).all() and (run.average_payoff == 1).all()


def test_no_action_is_lost_to_its_name():
    bandit = im.Bandit({"period": 0, 1: 0, "1": 0, (2, 3): 0})
    run = im.simulate(bandit, im.never_switch, {"period": 1, 1: 2, "1": 3, (2, 3): 4}, 0, rng=0)
    assert run.to_dataframe().filter(like="count_").iloc[0].tolist() == [1, 2, 3, 4]


def test_a_chain_has_a_row_for_each_state():
    chain = im.markov_chain(cournot(), im.imitate_the_best, mistakes=0.01)
    table = chain.to_dataframe()
    assert tuple(table.state) == chain.states
    assert (table.recurrent_class == 0).all()
    assert table.stationary.tolist() == pytest.approx(list(chain.long_run().values()))
    top = table.loc[table.stationary.idxmax()]
    assert (top.state, top.average_payoff, round(top.stationary, 6)) == ((4, 4, 4), 0, 0.955778)


def test_each_recurrent_class_has_its_own_weights_and_transient_states_have_none():
    chain = im.markov_chain(im.market(2, j=4, delta=-1), im.imitate_the_best)
    table = chain.to_dataframe()
    assert table.average_payoff.tolist() == [0, 0.5, 3]
    assert table.stationary.tolist() == [1, 0, 1]
    assert table.recurrent_class[1] is pd.NA
    assert tuple(map(tuple, table.groupby("recurrent_class").state.agg(list))) == (
        chain.recurrent_classes
    )
