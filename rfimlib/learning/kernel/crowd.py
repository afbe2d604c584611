"""One period of a crowd: starting, updating, being paid, and the test for having settled."""

import math

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.checks import Floats
from rfimlib.learning.kernel import agent
from rfimlib.learning.kernel.agent import Outlook
from rfimlib.learning.kernel.compiling import inlined
from rfimlib.learning.kernel.records import Record, Records, Workspace

_BLOCK = np.uint64(256)


@inlined
def _is_noisy(group: Record) -> bool:
    return bool(group.intensity < math.inf)


@inlined
def begin(point: Record, group: Record, tastes: Floats, draws: Floats, work: Workspace) -> int:
    """Form the starting beliefs, and count those that favour buying."""
    start, knows, j, delta = point.start, group.estimates_fraction, point.j, point.delta
    buyers = 0
    for i in range(group.first, group.end):
        attraction = agent.first_attraction(start, knows, j, delta, tastes[i], draws[i])
        work.attractions[i] = attraction
        buyers += attraction >= 0
    return buyers


@inlined
def reprice(
    point: Record, group: Record, old: float, new: float, tastes: Floats, work: Workspace
) -> None:
    """η-learners know the price and keep their estimate of η, so their attractions move."""
    scale = max(abs(old), abs(new)) + point.j
    for i in range(group.first, group.end):
        work.attractions[i] = agent.untied(work.attractions[i] + (new - old), scale, tastes[i])


@inlined
def choose(group: Record, period: int, key: np.uint64, work: Workspace) -> int:
    """Act on the attractions as they stand, and count the group's buyers."""
    buyers = 0
    if _is_noisy(group):
        for i in range(group.first, group.end):
            draw = agent.uniform(key, period, agent.CHOOSE, i)
            buying = agent.logit_choice(group.intensity, work.attractions[i], draw)
            work.buys[i] = buying
            buyers += buying
    else:
        for i in range(group.first, group.end):
            buying = work.attractions[i] >= 0
            work.buys[i] = buying
            buyers += buying
    return buyers


@inlined
def _revise(
    view: Outlook,
    group: Record,
    i: int,
    period: int,
    key: np.uint64,
    tastes: Floats,
    seen: NDArray[np.bool_],
    work: Workspace,
) -> bool:
    """One agent of any kind makes its next choice. An imitator looks at the choices `seen`."""
    buying = bool(work.buys[i])
    draw = agent.uniform(key, period, agent.CHOOSE, i)
    if group.imitates:
        other = int(agent.uniform(key, period, agent.MEET, i) * (len(tastes) - 1))
        other += other >= i
        theirs = agent.earned(view, tastes[other], seen[other])
        if draw < group.rate * (theirs - agent.earned(view, tastes[i], buying)):
            buying = seen[other]
        work.attractions[i] = 1.0 if buying else -1.0
    elif _is_noisy(group):
        attraction = agent.learned(view, tastes[i], work.attractions[i], buying)
        work.attractions[i] = attraction
        buying = agent.logit_choice(group.intensity, attraction, draw)
    else:
        work.attractions[i], buying = agent.learn_and_choose(view, tastes[i], work.attractions[i])
    work.buys[i] = buying
    return buying


@inlined
def update_together(
    view: Outlook, group: Record, period: int, key: np.uint64, tastes: Floats, work: Workspace
) -> int:
    """A whole group answers last period's η. Returns its buyers."""
    buyers = 0
    if group.imitates or _is_noisy(group):
        for i in range(group.first, group.end):
            buyers += _revise(view, group, i, period, key, tastes, work.bought, work)
    else:  # the paper's case has a loop of its own, which the compiler can vectorise
        attractions = work.attractions
        for i in range(group.first, group.end):
            attractions[i], buying = agent.learn_and_choose(view, tastes[i], attractions[i])
            work.buys[i] = buying
            buyers += buying
    return buyers


@inlined
def update_in_turn(
    point: Record,
    groups: Records,
    delta: float,
    buyers: int,
    period: int,
    key: np.uint64,
    tastes: Floats,
    work: Workspace,
) -> None:
    """Every agent in a fresh random order, each answering the η that it finds."""
    for i in range(len(tastes)):
        place = int(agent.uniform(key, period, agent.QUEUE, i) * (i + 1))
        work.queue[i] = work.queue[place]
        work.queue[place] = i
    for g in range(len(groups)):
        work.buyers[period, g] = work.buyers[period - 1, g]
    for turn in range(len(tastes)):
        i, g = work.queue[turn], 0
        while i >= groups[g].end:
            g += 1
        view = agent.outlook(point, groups[g], delta, buyers, len(tastes))
        change = -int(work.buys[i])
        change += _revise(view, groups[g], i, period, key, tastes, work.buys, work)
        buyers += change
        work.buyers[period, g] += change


@inlined
def pay(view: Outlook, tastes: Floats, work: Workspace) -> float:
    """Add this period's payoffs to each agent's total, and return their mean.

    The sum has a fixed number of lanes. Left to the compiler, that number and so the last digit
    would depend on the processor.
    """
    n, lanes = np.uint64(len(tastes)), work.lanes
    for lane in range(len(lanes)):
        lanes[lane] = 0.0
    first = np.uint64(0)
    while first < n:
        for lane in range(min(n - first, np.uint64(len(lanes)))):
            payoff = agent.earned(view, tastes[first + lane], work.buys[first + lane])
            work.payoffs[first + lane] += payoff
            lanes[lane] += payoff
        first += np.uint64(len(lanes))
    total = 0.0
    for lane in range(len(lanes)):
        total += lanes[lane]
    return total / len(tastes)


@inlined
def is_restless(view: Outlook, group: Record, buyers: int, tastes: Floats, work: Workspace) -> bool:
    """Whether anybody in the group could ever change its choice at the present η."""
    if group.first == group.end or group.rate == 0:
        return False
    if _is_noisy(group):
        return True
    if group.imitates:
        return _is_tempted(view, group, buyers, tastes, work)
    first = group.first
    while first < group.end:  # in blocks: most periods show a restless agent in the first
        restless = False
        for i in range(first, min(first + _BLOCK, group.end)):
            restless |= agent.is_restless(view, tastes[i], work.attractions[i])
        if restless:
            return True
        first += _BLOCK
    return False


@inlined
def _is_tempted(view: Outlook, group: Record, buyers: int, tastes: Floats, work: Workspace) -> bool:
    """Whether an imitator can meet somebody who chose otherwise and earned more."""
    any_outside = False
    for i in range(group.first, group.end):
        if buyers < len(tastes) and agent.earned(view, tastes[i], work.buys[i]) < 0:
            return True
        any_outside |= not work.buys[i]
    if any_outside:
        for i in range(len(tastes)):
            if agent.earned(view, tastes[i], work.buys[i]) > 0:
                return True
    return False
