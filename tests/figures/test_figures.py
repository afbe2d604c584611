"""Public figures show all of any data."""

import numpy as np
import pytest

import rfimlib as rf
from rfimlib.figures import attractions, runs


@pytest.mark.parametrize("spans", [(), ((-1, 1), (-1, 1))])
@pytest.mark.parametrize(("mean", "spread"), [(0, 1), (20, 5), (-1e6, 1e5), (0, 1e-4), (3, 0)])
def test_every_agent_is_drawn_where_it_is(mean, spread, spans):
    tastes, rule = np.random.default_rng(0).normal(mean, spread, 300), rf.preset("weighted belief")
    run = rf.simulate(rf.Market(spread, -mean, tastes), rule, rng=0)
    for figure in (
        runs.beliefs(run, *spans),
        attractions.final_attractions({"run": run}, rule, "Title", *spans),
    ):
        dots = np.hstack([(trace.x, trace.y) for trace in figure.data if trace.mode == "markers"])
        assert sorted(dots.T.tolist()) == sorted(np.c_[run.tastes, run.attractions].tolist())
        for values, axis in zip(dots, (figure.layout.xaxis, figure.layout.yaxis), strict=True):
            assert axis.range[0] <= values.min() <= values.max() <= axis.range[1]
