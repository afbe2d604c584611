"""Whole runs: periods follow one another until the crowd has settled or its time is up.

A run has settled once no agent's target would ever change its choice at the present η. A run
that has not reports the mean and standard deviation of η over its later periods.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import Floats
from rfimlib.learning.kernel import agent, crowd
from rfimlib.learning.kernel.compiling import compiled, inlined
from rfimlib.learning.kernel.records import Record, Records, Systems, Workspace


@inlined
def _delta(point: Record, schedule: Floats, period: int) -> float:
    """A schedule's last value holds for ever. Beliefs were formed at the point's own δ."""
    if period < 0 or len(schedule) == 0:
        return float(point.delta)
    return float(schedule[min(period, len(schedule) - 1)])


@inlined
def _buyers(work: Workspace, period: int) -> int:
    total = 0
    for g in range(work.buyers.shape[1]):
        total += work.buyers[period, g]
    return total


@inlined
def _make_choices(
    point: Record,
    groups: Records,
    schedule: Floats,
    period: int,
    key: np.uint64,
    tastes: Floats,
    work: Workspace,
) -> None:
    """Learn from the period before, if any, and choose for this one."""
    old, new = _delta(point, schedule, period - 1), _delta(point, schedule, period)
    if period > 0:
        buyers = _buyers(work, period - 1)
        if point.asynchronous:
            crowd.update_in_turn(point, groups, old, buyers, period, key, tastes, work)
        else:
            for i in range(len(work.bought)):
                work.bought[i] = work.buys[i]
            for g in range(len(groups)):
                view = agent.outlook(point, groups[g], old, buyers, len(tastes))
                count = crowd.update_together(view, groups[g], period, key, tastes, work)
                work.buyers[period, g] = count
    for g in range(len(groups)):
        repriced = new != old and groups[g].estimates_fraction
        if repriced:
            crowd.reprice(point, groups[g], old, new, tastes, work)
        if repriced or period == 0:
            work.buyers[period, g] = crowd.choose(groups[g], period, key, work)


@inlined
def _has_settled(
    point: Record, groups: Records, delta: float, buyers: int, tastes: Floats, work: Workspace
) -> bool:
    for g in range(len(groups)):
        view = agent.outlook(point, groups[g], delta, buyers, len(tastes))
        if crowd.is_restless(view, groups[g], buyers, tastes, work):
            return False
    return True


@inlined
def _first_averaged(point: Record, outcome: Record) -> int:
    return int(outcome.played - 1 if outcome.settled else point.average_from)


@inlined
def _summarise_groups(
    point: Record, groups: Records, work: Workspace, outcome: Record, group_eta: Floats
) -> None:
    first, end = _first_averaged(point, outcome), outcome.played
    for g in range(len(group_eta)):
        buyers = 0
        for period in range(first, end):
            buyers += work.buyers[period, g]
        group_eta[g] = buyers / ((end - first) * float(groups[g].end - groups[g].first))


@inlined
def summarise(point: Record, work: Workspace, outcome: Record) -> None:
    n, first, end = len(work.attractions), _first_averaged(point, outcome), outcome.played
    total = 0
    for period in range(first, end):
        total += _buyers(work, period)
    mean, squares, welfare = total / (end - first), 0.0, 0.0
    for period in range(first, end):
        squares += (_buyers(work, period) - mean) ** 2
        welfare += work.welfare[period] if len(work.welfare) else math.nan
    outcome.eta = mean / n
    outcome.fluctuation = math.sqrt(squares / (end - first)) / n
    outcome.welfare = welfare / (end - first)


@inlined
def _advance(
    point: Record,
    groups: Records,
    schedule: Floats,
    key: np.uint64,
    tastes: Floats,
    work: Workspace,
    outcome: Record,
) -> None:
    """Play one more period."""
    period = outcome.played
    _make_choices(point, groups, schedule, period, key, tastes, work)
    delta, buyers = _delta(point, schedule, period), _buyers(work, period)
    if len(work.payoffs):
        view = agent.outlook(point, groups[0], delta, buyers, len(tastes))
        work.welfare[period] = crowd.pay(view, tastes, work)
    if not outcome.settled and period >= len(schedule) - 1:
        outcome.settled = _has_settled(point, groups, delta, buyers, tastes, work)
        outcome.settled_at = period
    outcome.played = period + 1
    outcome.finished = period == point.last_period or (outcome.settled and point.stop_when_settled)


@compiled
def play(
    points: Records,
    groups: Records,
    schedule: Floats,
    systems: Systems,
    work: Workspace,
    outcomes: Records,
    group_eta: Floats,
    eta_by_period: Floats,
    most_periods: int,
) -> None:
    """Play every system at every point.

    `outcomes` starts as zeros. It and the two optional arrays after it are by point and system. A
    single run may be cut short by `most_periods`, and goes on from there at the next call.
    """
    for system in range(len(systems.keys)):
        tastes, key = systems.tastes[system], systems.keys[system]
        for p in range(len(points)):
            point, outcome = points[p], outcomes[p, system]
            if outcome.played == 0:
                for g in range(groups.shape[1]):
                    crowd.begin(point, groups[p, g], systems, system, work)
            for _ in range(most_periods):
                if work.stop[0]:
                    return
                _advance(point, groups[p], schedule, key, tastes, work, outcome)
                if outcome.finished:
                    summarise(point, work, outcome)
                    _summarise_groups(point, groups[p], work, outcome, group_eta[p, system])
                    for period in range(eta_by_period.shape[2]):
                        eta_by_period[p, system, period] = _buyers(work, period) / len(tastes)
                    break


@compiled
def targets(
    points: Records,
    groups: Records,
    delta: float,
    buyers: int,
    n: int,
    tastes: Floats,
    buys: NDArray[np.bool_],
    out: Floats,
) -> None:
    """Write the targets of one group's agents with these tastes and choices, at `buyers` of `n`."""
    view = agent.outlook(points[0], groups[0], delta, buyers, n)
    for i in range(len(tastes)):
        out[i] = agent.target(view, tastes[i], buys[i])
