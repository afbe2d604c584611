"""A plan's runs, cut into tasks and spread over threads or any executor."""

import math
import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rfimlib._base.streams import NEVER, Flag
from rfimlib.learning.kernel.plain import play_plain
from rfimlib.learning.kernel.records import OUTCOME
from rfimlib.learning.plan import Plan

_AGENTS_DRAWN_AT_ONCE = 2**16
_AGENTS_PER_TASK = 2**24
"""Agents times runs: tens of milliseconds of the paper's rules, so that progress shows."""
_AGENTS_WORTH_A_THREAD = 2**16
_TASKS_IN_FLIGHT = 256

Results = dict[str, NDArray[Any]]


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process: a forked child does not inherit its parent's threads."""
    return ThreadPoolExecutor(cores(), "rfimlib")


def _parts(plan: Plan, n_systems: int) -> Iterator[tuple[slice, range]]:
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


def _task(plan: Plan, systems: range, welfare: bool, stop: Flag) -> Results:
    # The kernel takes contiguous, writable arrays, which those from another process may not be.
    points, groups, schedule = plan.points.copy(), plan.groups.copy(), plan.schedule.copy()
    plan = replace(plan, points=points, groups=groups, schedule=schedule)
    outcomes, width = np.zeros((len(points), len(systems)), OUTCOME), groups.shape[1]
    group_eta = np.empty((*outcomes.shape, width if width > 1 else 0))
    work = plan.workspace(welfare)._replace(stop=stop)
    if plan.is_plain() and not welfare:
        sorting_pays = plan.n_agents >= 256 and len(points) >= 8
        tastes, draws, *_ = plan.draw(systems, sorting_pays, stop)
        play_plain(points, groups, tastes, draws, sorting_pays, work, outcomes)
    else:
        plan.play(plan.draw(systems, stop=stop), work, outcomes, group_eta)
    results = {name: outcomes[name] for name in ("eta", "settled", "fluctuation")}
    results["settling_time"] = np.where(outcomes["settled"], outcomes["settled_at"], np.nan)
    if welfare:
        results["welfare"] = outcomes["welfare"]
    if width > 1:
        results["group_eta"] = group_eta
    return results


class _Stop:
    """A flag in a file's one byte, which other processes on this machine can map too."""

    def __init__(self, shared: bool) -> None:
        self.flag, self.path = np.zeros(1, np.bool_), ""
        if shared:
            with suppress(OSError):  # without a file, Ctrl-C only cancels the tasks that wait
                descriptor, path = tempfile.mkstemp(prefix="rfimlib-")
                weakref.finalize(self, _remove, path)
                with os.fdopen(descriptor, "wb") as file:
                    file.write(b"\0")
                self.path = path

    def set(self) -> None:
        self.flag[0] = True
        if self.path:
            with Path(self.path).open("r+b") as file:
                file.write(b"\1")

    def outlive(self, future: Future[Results]) -> None:
        """Keep the file for a task that cannot be cancelled and has yet to open it."""
        future.add_done_callback(lambda _: self)


def _remove(path: str) -> None:
    with suppress(OSError):
        Path(path).unlink()


def _remote_task(plan: Plan, systems: range, welfare: bool, stop_file: str) -> Results:
    stop = NEVER
    with suppress(OSError):  # the file is not to be seen from another machine
        stop = np.asarray(np.memmap(stop_file, np.bool_, "r+", shape=1))
    return _task(plan, systems, welfare, stop)


def play_all(
    plan: Plan,
    n_systems: int,
    welfare: bool = False,
    executor: Executor | None = None,
    report: Callable[[int], object] = lambda runs: None,
) -> Results:
    """Each result by point and system. `report` hears of finished runs."""
    pool = _threads(os.getpid()) if executor is None else executor
    in_threads = isinstance(pool, ThreadPoolExecutor)
    stop = _Stop(shared=not in_threads)

    def submit(points: slice, systems: range) -> Future[Results]:
        share = replace(plan, points=plan.points[points], groups=plan.groups[points])
        if in_threads:
            return pool.submit(_task, share, systems, welfare, stop.flag)
        return pool.submit(_remote_task, share, systems, welfare, stop.path)

    results: Results = {}
    waiting = _parts(plan, n_systems)
    running: dict[Future[Results], tuple[slice, range]] = {}
    try:
        while True:
            for part in islice(waiting, _TASKS_IN_FLIGHT - len(running)):
                running[submit(*part)] = part
            if not running:
                return results
            # The time-out lets Ctrl-C through on Windows.
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                points, systems = running.pop(future)
                for name, values in future.result().items():
                    if name not in results:
                        shape = len(plan.points), n_systems, *values.shape[2:]
                        results[name] = np.empty(shape, values.dtype)
                    results[name][points, systems.start : systems.stop] = values
                report(future.result()["eta"].size)
    finally:
        stop.set()
        for future in running:
            if not future.cancel():
                stop.outlive(future)
