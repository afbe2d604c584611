"""The two meetings that move people between a safe arm and a risky one."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from rfimlib import imitation as im
from rfimlib.panels.controls import Slider
from rfimlib.panels.imitation import bandit_plots, race
from rfimlib.panels.imitation.exact import exact, gain
from rfimlib.panels.imitation.race import RULES, bandit_of, safe_or_risky
from rfimlib.panels.panel import Panel, Values
from rfimlib.panels.view import View
from rfimlib.panels.wording import percent

HALVES = {"Safe": 50, "Risky": 50}
_GAPS = [Fraction(gap, 1000) for gap in (-300, 0, 1, 500, 1000)]
_CHANCES = np.arange(11) / 10


def _copying(rule: im.Rule, gap: Fraction) -> float:
    own, model = ("stay", max(-gap, Fraction())), ("copy", max(gap, Fraction()))
    return float(rule(own, (model,), im.Bounds(0, 1)).get("copy", 0))


def _drift(rule: im.Rule, safe: float, chance: float) -> float:
    """How many of 100 people Risky gains in one period."""
    path = im.replicator(bandit_of(safe_or_risky(safe, chance)), rule, HALVES, periods=1)
    return round(100 * float(np.diff(path.share("Risky"))[0]), 9)


def _verdict(name: str, drift: float, improvement: Fraction | float) -> str:
    if not drift:
        return f"{name.capitalize()} drifts neither way."
    effect = "loses" if improvement < 0 else "gains" if improvement else "changes nothing"
    return f"{name.capitalize()} drifts to {'Risky' if drift > 0 else 'Safe'}, which {effect}."


class Meetings(Panel):
    key = "meetings"
    controls = (
        replace(race.CHANCE, default=0.4),
        Slider("safe", "Safe pays", 0.3, 0.05, 0.95, 0.05),
    )

    def draw(self, v: Values) -> View:
        arms = safe_or_risky(v.safe, v.chance)
        bandit, leads = bandit_of(arms), (1 - exact(v.safe), exact(v.safe))
        curves = {name: [_copying(rule, gap) for gap in _GAPS] for name, rule in RULES.items()}
        met = {name: [_copying(rule, gap) for gap in leads] for name, rule in RULES.items()}
        flows = {name: [_drift(rule, v.safe, p) for p in _CHANCES] for name, rule in RULES.items()}
        drifts = [_drift(rule, v.safe, v.chance) for rule in RULES.values()]
        gains = [im.expected_improvement(bandit, rule, HALVES) for rule in RULES.values()]
        to_risky, to_safe = zip(*met.values(), strict=True)
        winner = f"On Safe, you copy a winner ({percent(v.chance)} of Risky) with chance"
        loser = f"As a loser ({percent(1 - v.chance)} of Risky), you copy Safe with chance"
        return View(
            {
                "copying": bandit_plots.copying(np.array(_GAPS), curves, np.array(leads), met),
                "drift": bandit_plots.drift(_CHANCES, flows, v.safe, v.chance, drifts),
            },
            " ".join([race.better_arm(bandit), *map(_verdict, RULES, drifts, gains)]),
            data=[
                {"rule": name, "safe": v.safe, "chance": _CHANCES, "net_moves_per_100": flow}
                for name, flow in flows.items()
            ],
            code=(
                f"{race.bandit_source(arms)}{race.rules_source(RULES)}halves = {HALVES}\n"
                "result = [float(im.expected_improvement(bandit, rule, halves)) for rule in rules]"
            ),
            result=np.array(gains, float),
            table=[
                ["With half the crowd on each arm", *RULES],
                [winner, *map(percent, to_risky)],
                [loser, *map(percent, to_safe)],
                ["Net moves to Risky, per 100 people", *(gain(exact(x)) for x in drifts)],
                ["Expected improvement, per person", *map(gain, gains)],
            ],
        )
