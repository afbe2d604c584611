"""A plan's runs, cut into tasks and spread over threads or any executor."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from rfimlib.checks import Floats
from rfimlib.kernel.records import OUTCOME, Records
from rfimlib.plan import Plan

_AGENTS_DRAWN_AT_ONCE = 2**16
_AGENTS_PER_TASK = 2**24
"""Agents times runs: tens of milliseconds of the paper's rules, so that progress shows."""
_AGENTS_WORTH_A_THREAD = 2**16
_TASKS_IN_FLIGHT = 256

Part = tuple[slice, range]


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process: a forked child does not inherit its parent's threads."""
    return ThreadPoolExecutor(cores(), "rfimlib")


def _parts(plan: Plan, n_systems: int) -> Iterator[Part]:
    """Whole systems where possible, since a population is drawn once for each task."""
    n_points = len(plan.points)
    agents = plan.n_agents * n_points * n_systems
    tasks = max(math.ceil(agents / _AGENTS_PER_TASK), 2 * cores())
    tasks = max(1, min(tasks, agents // _AGENTS_WORTH_A_THREAD))
    systems = max(1, min(math.ceil(n_systems / tasks), _AGENTS_DRAWN_AT_ONCE // plan.n_agents))
    shares = max(1, min(tasks // n_systems, n_points // 32))
    for first in range(0, n_systems, systems):
        for share in range(shares):
            yield slice(share, None, shares), range(first, min(first + systems, n_systems))


def _task(
    plan: Plan, systems: range, welfare: bool, stop: NDArray[np.bool_]
) -> tuple[Records, Floats]:
    outcomes = np.zeros((len(plan.points), len(systems)), OUTCOME)
    group_eta = np.empty((*outcomes.shape, _kept_groups(plan)))
    work = plan.workspace(welfare)._replace(stop=stop)
    plan.play(plan.draw(systems), work, outcomes, group_eta)
    return outcomes, group_eta


def _remote_task(plan: Plan, systems: range, welfare: bool) -> tuple[Records, Floats]:
    """Arrays may arrive read-only or unaligned from another process, so take copies."""
    points, groups, schedule = plan.points.copy(), plan.groups.copy(), plan.schedule.copy()
    plan = replace(plan, points=points, groups=groups, schedule=schedule)
    return _task(plan, systems, welfare, np.zeros(1, np.bool_))


def _kept_groups(plan: Plan) -> int:
    return 0 if plan.groups.shape[1] == 1 else int(plan.groups.shape[1])


def play_all(
    plan: Plan,
    n_systems: int,
    welfare: bool,
    executor: Executor | None,
    report: Callable[[int], object],
) -> tuple[Records, Floats]:
    """Outcomes, and each group's η, by point and system. `report` hears of finished runs."""
    outcomes = np.empty((len(plan.points), n_systems), OUTCOME)
    group_eta = np.empty((*outcomes.shape, _kept_groups(plan)))
    pool = _threads(os.getpid()) if executor is None else executor
    stop = np.zeros(1, np.bool_)

    def submit(points: slice, systems: range) -> Future[tuple[Records, Floats]]:
        share = replace(plan, points=plan.points[points].copy(), groups=plan.groups[points].copy())
        if isinstance(pool, ThreadPoolExecutor):
            return pool.submit(_task, share, systems, welfare, stop)
        return pool.submit(_remote_task, share, systems, welfare)

    waiting = _parts(plan, n_systems)
    running: dict[Future[tuple[Records, Floats]], Part] = {}
    try:
        while True:
            for part in islice(waiting, _TASKS_IN_FLIGHT - len(running)):
                running[submit(*part)] = part
            if not running:
                return outcomes, group_eta
            # The time-out lets Ctrl-C through on Windows.
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                points, systems = running.pop(future)
                place = points, slice(systems.start, systems.stop)
                outcomes[place], group_eta[place] = future.result()
                report(outcomes[place].size)
    finally:
        stop[0] = True
        for future in running:
            future.cancel()
