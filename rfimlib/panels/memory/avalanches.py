"""The avalanches of one slow fall in the price, and the law of their sizes."""

from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

import numpy as np

import rfimlib as rf
from rfimlib._base.checks import Floats
from rfimlib.avalanche_sizes import expected_frequency
from rfimlib.figures import staircase
from rfimlib.panels import market_controls as market
from rfimlib.panels.axes import DELTA_SPAN
from rfimlib.panels.controls import counts
from rfimlib.panels.memory import plots
from rfimlib.panels.panel import Panel, Presets, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import counted, percent

_TASTES = "gaussian"
_SIZES = np.unique(np.geomspace(1, 30_000, 50).round())
_J = replace(market.J, default=1.5, high=4)
_CROWDS = counts(30, 100, 1000, 10_000, 100_000, 300_000)


@lru_cache(maxsize=4)
def _expected(j: float) -> Floats:
    return expected_frequency(j, _SIZES, _TASTES)


class AvalancheSizes(Panel):
    key = "avalanches"
    controls = (_J, replace(market.N_AGENTS, default=100_000, options=_CROWDS), market.SEED)
    presets: ClassVar[Presets] = {
        "Influence": {
            "weak": {"j": _J.default},
            "critical": {"j": _J.nearest(rf.critical_j(_TASTES))},
            "strong": {"j": 3.5},
        }
    }

    def draw(self, v: Values) -> View:
        found = rf.avalanches(v.j, _TASTES, n_agents=v.n_agents, rng=v.seed)
        largest = int(found.sizes.max())
        return View(
            {
                "staircase": staircase.spec(found, DELTA_SPAN),
                "sizes": plots.size_law(found, _SIZES, _expected(v.j)),
            },
            f"The {v.n_agents:,} people join in {counted(len(found.sizes), 'avalanche')}, "
            f"{percent(np.mean(found.sizes == 1))} of them a single person. The largest has "
            f"{counted(largest, 'person', 'people')}: "
            f"{percent(largest / v.n_agents)} of the crowd.",
            data=[{"delta": found.delta, "size": found.sizes, "eta": found.eta}],
            code=(
                "import rfimlib as rf\n\n"
                f"found = rf.avalanches({v.j}, {_TASTES!r}, n_agents={v.n_agents}, rng={v.seed})\n"
                "result = found.sizes"
            ),
            result=found.sizes,
        )
