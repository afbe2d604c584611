"""A fast path for sweeps of the paper's own case. It gives the results of `loop.play`.

That case is one group of learners, without noise, who move together at a constant δ. Nobody asks
for their attractions afterwards, which allows two savings:

- One pass both updates the agents and finds whether they had settled before it.
- With tastes in descending order, agents at either end retire. If the first k all buy, and the
  last of them would stay with only those k buying, none of them ever leaves, since η cannot fall
  below k/N before one does. Likewise for the last agents, if all are out and none would enter
  with everybody else in.
"""

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.learning.kernel import agent, crowd
from rfimlib.learning.kernel.compiling import compiled, inlined
from rfimlib.learning.kernel.loop import summarise
from rfimlib.learning.kernel.records import Record, Records, Systems, Workspace

_BLOCK = 32


@inlined
def _all_choose(buying: bool, attractions: Floats, first: int) -> bool:
    """Read from the sign bits, which compiles to far less than comparing the numbers does."""
    any_set, all_set = np.int64(0), np.int64(-1)
    for i in range(_BLOCK):
        bits = np.float64(attractions[np.uint64(first) + np.uint64(i)]).view(np.int64)
        any_set, all_set = any_set | bits, all_set & bits
    return bool(any_set >= 0 if buying else all_set < 0)


@inlined
def _drawn(point: Record, group: Record, tastes: Floats, buyers: int, buying: bool) -> bool:
    """Whether the marginal buyer, or non-buyer, is drawn to buy when the first `buyers` do."""
    view = agent.outlook(point, group, point.delta, buyers, len(tastes))
    return agent.drawn_to_buy(view, tastes[buyers - buying], buying)


@inlined
def _still_playing(
    point: Record, group: Record, tastes: Floats, attractions: Floats, first: int, end: int
) -> tuple[int, int]:
    edge, retreat = first, _BLOCK
    while edge + _BLOCK <= end and _all_choose(True, attractions, edge):
        edge += _BLOCK
    while edge > first and not _drawn(point, group, tastes, edge, True):
        edge, retreat = edge - retreat, 2 * retreat
    first = max(first, edge)

    edge, retreat = end, _BLOCK
    while edge - _BLOCK >= first and _all_choose(False, attractions, edge - _BLOCK):
        edge -= _BLOCK
    while edge < end and _drawn(point, group, tastes, edge, False):
        edge, retreat = edge + retreat, 2 * retreat
    return first, min(end, edge)


@inlined
def _run(
    point: Record, group: Record, systems: Systems, system: int, descending: bool, work: Workspace
) -> tuple[int, bool]:
    """The last period played, and whether the crowd had settled in it."""
    tastes, attractions = systems.tastes[system], work.attractions
    buyers, first, end = crowd.begin(point, group, systems, system, work), 0, len(tastes)
    for period in range(point.last_period + 1):
        work.buyers[period, 0] = buyers
        if descending:
            first, end = _still_playing(point, group, tastes, attractions, first, end)
        view = agent.outlook(point, group, point.delta, buyers, len(tastes))
        buyers, restless = first, False
        for i in range(np.uint64(first), np.uint64(end)):
            restless |= agent.is_restless(view, tastes[i], attractions[i])
            attractions[i], buying = agent.learn_and_choose(view, tastes[i], attractions[i])
            buyers += buying
        if not restless or work.stop[0]:
            break
    return period, not restless


@compiled
def play_plain(
    points: Records,
    groups: Records,
    systems: Systems,
    descending: bool,
    work: Workspace,
    outcomes: Records,
) -> None:
    """Play every system at every point."""
    for system in range(len(systems.keys)):
        for p in range(len(points)):
            if work.stop[0]:
                return
            point, outcome = points[p], outcomes[p, system]
            last, settled = _run(point, groups[p, 0], systems, system, descending, work)
            outcome.played, outcome.settled, outcome.settled_at = last + 1, settled, last
            summarise(point, work, outcome)
