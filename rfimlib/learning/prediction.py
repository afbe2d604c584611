"""Where learners end up for N → ∞.

Exact, for agents who buy when a ≥ 0, with Δ ≤ 1 if they are η-learners:

    any rule, optimistic              the highest equilibrium
    s-learning, Δ > 0, pessimistic    the lowest equilibrium
    s-learning, Δ = 0, pessimistic    0
    s-learning, Δ = 0, random         the highest root of η = ½·P(x ≥ −δ − jη)
    η-learning, pessimistic           the lowest equilibrium with jΔ in place of j

The rest depends on the path, so the kernel integrates it over an even lattice of tastes and
starting beliefs. Where a rule must end at an equilibrium, the path only chooses among exact ones.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_AGENTS, MAX_PERIODS, MAX_POINTS
from rfimlib.learning.kernel.records import STARTS
from rfimlib.learning.plan import Systems, Timing, make_plan
from rfimlib.learning.rules import RULES, Kind, Learning, Mixture, Rule, as_mixture
from rfimlib.learning.workers import play_all
from rfimlib.market import Market
from rfimlib.tastes import Population, Tastes, TastesLike
from rfimlib.theory.equilibrium import Equilibrium, equilibria, extreme_equilibrium
from rfimlib.theory.quantal import quantal_equilibria

_GOLDEN = (math.sqrt(5) - 1) / 2
_FEWEST_POINTS = 20
_SLOWEST = 0.002
"""Slower learning takes longer to integrate, and ends within the lattice's error of this."""


def predict(
    market: Market,
    rule: Rule = RULES["myopic"],
    start: str = "random",
    *,
    updating: str = "synchronous",
) -> float:
    """The final η of a very large crowd; its time average, for a rule that never settles."""
    checks.instance("market", market, Market)
    how: dict[str, Any] = {"tastes": market.crowd, "updating": updating}
    return float(predict_curve(market.j, [market.delta], rule, start, **how)[0])


def predict_curve(
    j: float,
    delta: ArrayLike,
    rule: Rule = RULES["myopic"],
    start: str = "random",
    *,
    tastes: TastesLike = "triangular",
    updating: str = "synchronous",
    resolution: int | None = None,
) -> Floats:
    """`predict` at many values of δ.

    resolution: points in the lattice. The default is 200,000, or 20,000 for rules that draw lots.
    """
    deltas = checks.vector("delta", delta, MAX_POINTS)
    if resolution is not None:
        resolution = checks.whole("resolution", resolution, 100, MAX_AGENTS)
    checks.one_of("start", start, STARTS)
    market, mixture, timing = Market(j, 0, tastes), as_mixture(rule), Timing(updating=updating)
    integrate = partial(_integrate, market, mixture, start, timing, resolution)
    kinds = {kind for kind, share in zip(mixture.rules, mixture.shares, strict=True) if share}
    only, *others = kinds
    if isinstance(market.crowd, Population) and any(map(_stops_at_ties, kinds)):
        return integrate(deltas)
    if not others and (exact := _closed_form(market, deltas, only, start)) is not None:
        return exact
    if not all(map(_ends_at_equilibrium, kinds)):
        eta = integrate(deltas)
        if not others and isinstance(only, Learning) and only.nonbuyer_weight == 1:
            for k, value in enumerate(deltas):
                candidates = quantal_equilibria(replace(market, delta=value), only.intensity)
                eta[k] = _nearest(candidates, eta[k])
        return eta
    eta = extreme_equilibrium(market.crowd, market.j, deltas, highest=False)
    highest = extreme_equilibrium(market.crowd, market.j, deltas, highest=True)
    if len(several := np.flatnonzero(eta < highest)):
        for k, end in zip(several.tolist(), integrate(deltas[several]), strict=True):
            if end >= highest[k]:
                eta[k] = highest[k]
            elif end > eta[k]:
                eta[k] = _nearest(equilibria(replace(market, delta=deltas[k])), end)
    return eta


def _is_deterministic(rule: Kind) -> bool:
    return isinstance(rule, Learning) and rule.intensity == math.inf


def _stops_at_ties(rule: Kind) -> bool:
    """An array's equilibria count an indifferent agent in, but a gradual learner never enters."""
    if not isinstance(rule, Learning) or not _is_deterministic(rule):
        return False
    return rule.learning_rate < 1 and (rule.estimates == "fraction" or rule.nonbuyer_weight > 0)


def _ends_at_equilibrium(rule: Kind) -> bool:
    """Whether a non-buyer's target always has the sign of its surplus."""
    if not isinstance(rule, Learning) or not _is_deterministic(rule):
        return False
    return rule.nonbuyer_weight > 0 if rule.estimates == "surplus" else rule.nonbuyer_weight == 1


def _closed_form(market: Market, deltas: Floats, rule: Kind, start: str) -> Floats | None:
    if not isinstance(rule, Learning) or not _is_deterministic(rule):
        return None
    crowd, j, weight = market.crowd, market.j, rule.nonbuyer_weight
    if rule.estimates == "fraction" and weight > 1:
        return None
    if start == "optimistic":
        return extreme_equilibrium(crowd, j, deltas, highest=True)
    if rule.estimates == "surplus" and weight == 0:
        if start == "pessimistic":
            return np.zeros(len(deltas))
        return extreme_equilibrium(crowd, j / 2, deltas, highest=True) / 2
    if start == "pessimistic":
        felt = j * weight if rule.estimates == "fraction" else j
        return extreme_equilibrium(crowd, felt, deltas, highest=False)
    return None


def _nearest(candidates: tuple[Equilibrium, ...], eta: float) -> float:
    if any(candidate.continuum for candidate in candidates):
        return eta
    stable = [candidate for candidate in candidates if candidate.stable]
    return min(stable or candidates, key=lambda candidate: abs(candidate.eta - eta)).eta


def _lattice(crowd: Tastes, sizes: list[int], small: list[bool]) -> Systems:
    """One system whose groups each cover tastes and beliefs evenly, by descending taste."""
    ranks = [np.arange(size)[::-1] + 0.5 for size in sizes]
    edge = 0.5 / sum(sizes)
    # A small group reaches as far into the tails as a large one, since its keenest start things.
    shares = [
        np.linspace(1 - edge, edge, len(rank)) if stretched else rank / len(rank)
        for rank, stretched in zip(ranks, small, strict=True)
    ]
    tastes = crowd.quantile(np.concatenate(shares))
    draws = np.modf(np.concatenate(ranks) * _GOLDEN)[0]
    return Systems(np.array([tastes]), np.array([draws]), np.zeros(1, np.uint64), None)


def _integrate(
    market: Market, mixture: Mixture, start: str, timing: Timing, size: int | None, deltas: Floats
) -> Floats:
    size = size or (200_000 if all(map(_is_deterministic, mixture.rules)) else 20_000)
    rules, shares = list(mixture.rules), np.array(mixture.shares)
    # A group too small for the lattice may still seed the rest. It is given a few points, in a
    # lattice that grows with the number of such groups, and its true weight in the result.
    fewest = min(_FEWEST_POINTS, math.ceil(size / 1000))
    small = (shares > 0) & (shares * size < fewest)
    size = min(size * max(int(small.sum()), 1), MAX_AGENTS)
    if isinstance(market.crowd, Population):  # every taste equally often
        size += -size % len(market.crowd.values)
    least = (fewest + 1) / size
    played = np.where(small, np.maximum(shares, least), shares)
    played[shares.argmax()] -= played.sum() - shares.sum()
    if len(rules) == 1 and isinstance(rules[0], Learning) and rules[0].learning_rate < _SLOWEST:
        rules[0] = replace(rules[0], learning_rate=_SLOWEST)
    mixture = Mixture(zip(rules, played, strict=True))
    plan = make_plan([market.j], deltas, [mixture], [start], market.crowd, size, timing, 0)
    lattice = _lattice(market.crowd, np.diff(mixture.edges(size)).tolist(), small.tolist())
    ends = play_all(replace(plan, drawn=lattice), 1)
    if (~ends["settled"][:, 0] & (plan.points["last_period"] == MAX_PERIODS)).any():
        raise ValueError(f"rule moves too slowly to reach its end in {MAX_PERIODS:,} periods")
    if small.any():
        return np.asarray(np.average(ends["group_eta"][:, 0, shares > 0], 1, shares[shares > 0]))
    return ends["eta"][:, 0]
