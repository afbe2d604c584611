"""Who does better, at every Δ: those who know the formula, or those who do not?"""

from dataclasses import replace

import numpy as np

import rfimlib as rf
from rfimlib.panels import theory
from rfimlib.panels.basics import knowledge
from rfimlib.panels.basics.learners import BARGAIN
from rfimlib.panels.basics.shared import opening
from rfimlib.panels.market_controls import DELTA, SEED, START, J
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

STEPS = 20
WEIGHTS = np.arange(STEPS + 1) / STEPS
_A_TIE = 0.005


def _comparison(unaware: float, aware: float) -> str:
    effect = "helps" if aware > unaware else "hurts"
    if abs(aware - unaware) <= _A_TIE:
        effect = "makes no difference" if aware == unaware else "hardly matters"
    return f"{effect}: {percent(aware)} of η-learners buy, and {percent(unaware)} of s-learners"


class Surprise(Panel):
    key = "knowing-more"
    controls = (replace(DELTA, default=BARGAIN.delta), J, START, SEED)

    def draw(self, v: Values) -> View:
        market, simulated, predicted = rf.Market(v.j, v.delta), {}, {}
        for kind in knowledge.NAMES:
            rules = [rf.Learning(kind, 0.5, weight) for weight in WEIGHTS]
            simulated[kind] = np.array(
                [rf.simulate(market, rule, v.start, rng=v.seed).final_eta for rule in rules]
            )
            predicted[kind] = np.concatenate(
                [
                    rf.predict_curve(v.j, [v.delta], rule, v.start, resolution=theory.QUICK_LATTICE)
                    for rule in rules
                ]
            )
        pairs = np.column_stack(list(simulated.values()))
        return View(
            {"ends": knowledge.ends(WEIGHTS, predicted, simulated)},
            f"Under reinforcement (Δ = 0) knowing more {_comparison(*pairs[0])}. "
            f"Under weighted belief (Δ = 0.5) it {_comparison(*pairs[STEPS // 2])}.",
            data=[
                {"estimates": k, "nonbuyer_weight": WEIGHTS, "eta": eta, "predicted": predicted[k]}
                for k, eta in simulated.items()
            ],
            code=opening(market) + f"rules = [rf.Learning(kind, 0.5, k / {STEPS})\n"
            f"         for k in range({STEPS + 1}) for kind in {tuple(simulated)}]\n"
            f"result = [rf.simulate(market, rule, {v.start!r}, rng={v.seed}).final_eta "
            "for rule in rules]",
            result=pairs.ravel(),
        )
