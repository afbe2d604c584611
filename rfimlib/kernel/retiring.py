"""Leaving out agents whose choice can never change again. Only the time taken is affected.

The tastes must be in descending order. If the first k agents all buy, and the last of them would
stay with only those k buying, then none of them ever leaves, since η cannot fall below k/N before
one does. Likewise for the last agents, if all are out and none would enter with everybody else in.
"""

import numpy as np

from rfimlib.checks import Floats
from rfimlib.kernel import agent
from rfimlib.kernel.compiling import inlined
from rfimlib.kernel.records import Record

_BLOCK = 32


@inlined
def _all_choose(buying: bool, attractions: Floats, first: int) -> bool:
    buyers = 0
    for i in range(np.uint64(first), np.uint64(first + _BLOCK)):
        buyers += attractions[i] >= 0
    return buyers == (_BLOCK if buying else 0)


@inlined
def _drawn(point: Record, group: Record, tastes: Floats, buyers: int, buying: bool) -> bool:
    """Whether the marginal buyer, or non-buyer, is drawn to buy when the first `buyers` do."""
    view = agent.outlook(point, group, point.delta, buyers, len(tastes))
    return agent.drawn_to_buy(view, tastes[buyers - buying], buying)


@inlined
def retire(point: Record, group: Record, tastes: Floats, attractions: Floats) -> None:
    """Narrow the range of the group's agents that is still played."""
    first, end = int(np.int64(group.first)), int(np.int64(group.end))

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
    group.first, group.end = first, min(end, edge)
