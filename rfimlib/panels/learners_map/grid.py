"""The cells of the chapter's maps, and the two sliders that pick one."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

import rfimlib as rf
from rfimlib.panels import market_controls as market
from rfimlib.panels.axes import DELTA_SPAN, J_SPAN
from rfimlib.panels.wording import source

if TYPE_CHECKING:
    from xarray import Dataset

# A click then picks the middle of a cell, so the run that opens is the one that coloured it.
J = replace(market.J, step=0.2)
DELTA = replace(market.DELTA, step=0.1)
JS = np.linspace(*J_SPAN, 31).round(1)
DELTAS = np.linspace(*DELTA_SPAN, 61).round(1)


@lru_cache(maxsize=8)
def runs(rule: rf.Learning, start: str, seed: int) -> "Dataset":
    """One population's run in every cell."""
    how: dict[str, Any] = {"rule": rule, "start": start, "n_systems": 1, "rng": seed}
    return rf.sweep(JS, DELTAS, welfare=True, progress=False, **how).isel(system=0)


def columns(grid: "Dataset") -> dict[str, Any]:
    values = {name: grid[name].values for name in ("eta", "welfare_loss")}
    return {"j": JS[:, None], "delta": DELTAS, **values}


def code(rule: rf.Learning, start: str, seed: int) -> str:
    return (
        "import numpy as np\nimport rfimlib as rf\n\n"
        f"j = np.linspace({J.low}, {J.high}, {len(JS)}).round(1)\n"
        f"delta = np.linspace({DELTA.low}, {DELTA.high}, {len(DELTAS)}).round(1)\n"
        f"rule = {source(rule)}\n"
        f"grid = rf.sweep(j, delta, rule=rule, start={start!r},\n"
        f"                n_systems=1, welfare=True, rng={seed})\n"
        "result = grid.eta.sel(system=0)"
    )
