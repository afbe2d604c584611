"""Checks for the chapter's exercises. Each puts the answer, and a step beyond it, to the model."""

from dataclasses import replace

import rfimlib as rf
from rfimlib.panels.mixed import noise, regret
from rfimlib.panels.mixed.rescue import rescue
from rfimlib.panels.wording import percent


def _just_tips(here: float, before: float, step: str) -> tuple[bool, str]:
    text = f"A very large crowd ends with {percent(here)} buying; with {step}, {percent(before)}."
    return here > 0.5 >= before, text


def fewest_rescuers(percentage: float) -> tuple[bool, str]:
    groups = rescue(delta=-1.2)
    here, before = (
        rf.predict(groups.market, groups.mixture(max(share, 0) / 100), groups.start)
        for share in (percentage, percentage - 5)
    )
    return _just_tips(here, before, "5 points fewer")


def least_noise(intensity: float) -> tuple[bool, str]:
    here, surer = (noise.equilibria(rf.Market(4, -1.9), b) for b in (intensity, intensity + 0.3))
    return len(here) == 1 < len(surer), (
        f"At β = {intensity:g} the crowd has {noise.stable_shares(here)}. "
        f"At β = {intensity + 0.3:g} it has {noise.stable_shares(surer)}."
    )


def least_regret(weight: float) -> tuple[bool, str]:
    here, before = (
        rf.predict(rf.Market(4, -2), replace(regret.REGRET, nonbuyer_weight=w), "pessimistic")
        for w in (weight, weight - 0.2)
    )
    return _just_tips(here, before, "Δ lower by 0.2")
