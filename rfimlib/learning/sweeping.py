"""Many runs over a grid of parameters, returned as an xarray Dataset."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_HISTORY, MAX_RUNS
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning import provenance
from rfimlib.learning.axes import Axes, Checks, columns_of
from rfimlib.learning.kernel.records import STARTS
from rfimlib.learning.own_rule import OwnRule
from rfimlib.learning.plan import Plan, Settings, Timing, checked_start, make_plan
from rfimlib.learning.rules import Learning, Mixture, Rule, as_mixture
from rfimlib.learning.workers import Extras, Results, play_all
from rfimlib.tastes import Tastes, TastesLike, as_tastes, crowd_size

if TYPE_CHECKING:
    import xarray

_SECONDS_BEFORE_PROGRESS = 0.6
_LEARNING = asdict(Learning())


def sweep(
    j: ArrayLike | None = None,
    delta: ArrayLike | None = None,
    *,
    points: Any = None,
    tastes: TastesLike = "triangular",
    estimates: str | Iterable[str] | None = None,
    learning_rate: ArrayLike | None = None,
    nonbuyer_weight: ArrayLike | None = None,
    intensity: ArrayLike | None = None,
    rule: Rule | Mapping[Any, Rule] | None = None,
    start: str | Iterable[str] | ArrayLike = "random",
    initial_share: ArrayLike | None = None,
    committed: ArrayLike | None = None,
    n_agents: int | Iterable[int] | None = None,
    n_systems: int = 100,
    periods: int | None = None,
    max_periods: int | None = None,
    schedule: ArrayLike | None = None,
    updating: str = "synchronous",
    count_self: bool = True,
    welfare: bool = False,
    by_period: bool = False,
    rng: Rng = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> xarray.Dataset:
    """`simulate` at every combination of the arguments, for many populations each, on all cores.

    System k is the same population at every point, and the result is the same to the bit however
    the work is divided. Ctrl-C stops it.

    Parameters
    ----------
    j, delta, estimates, learning_rate, nonbuyer_weight, intensity : value or sequence
        As in `Market` and `Learning`. A sequence becomes a dimension.
    start, initial_share, committed, n_agents : value or sequence
        As in `simulate`. A sequence becomes a dimension, except that numbers as `start` are each
        agent's attraction, whose length `n_agents` or the tastes must confirm.
    rule : rule or dict, optional
        In place of the four learning arguments. A dict of rules, labelled by words or numbers,
        becomes the dimension `rule`.
    points : DataFrame, dict of sequences or list of dicts, optional
        Any of the arguments above, with a row for each point, in place of every combination. They
        share the dimension `point`. A column `rule` holds labels from the dict of rules.
    tastes, periods, max_periods, schedule, updating, count_self, rng
        As in `Market` and `simulate`. They never become dimensions.
    n_systems : int
        Populations at each point.
    welfare : bool
        Add the variables `welfare` and `welfare_loss`.
    by_period : bool
        Add `eta_by_period`, which is η(t). It needs `periods`.
    executor : concurrent.futures.Executor, optional
        Any whose workers have rfimlib, such as a Dask client's `get_executor()`.
    progress : bool
        Show a bar if the work proves long.

    Returns
    -------
    xarray.Dataset
        `eta` (a time average where `settled` is false), `fluctuation` and `settling_time`, and for
        mixtures `group_eta`. Its attributes record the call, for `repeat_sweep` and `replay`.
        `to_dataframe()` has a row for each run, and for each `group` and `period` unless you
        `drop_dims` them.

    Examples
    --------
    >>> grid = rf.sweep(j=4, delta=-2, committed=[0, 0.02, 0.3], start="pessimistic", rng=0)
    >>> grid.eta.mean("system").round(1).values.tolist()
    [0.1, 0.1, 1.0]
    >>> rf.sweep(points={"j": [1, 4], "delta": [-0.5, -2]}, periods=9, by_period=True).sizes
    Frozen({'point': 2, 'system': 100, 'period': 10})
    """
    timing = Timing(periods, max_periods, schedule, updating, count_self)
    crowd, given, columns = as_tastes(tastes), _given_start(start), columns_of(points)
    if given is not None and n_agents is None and crowd.values is None:
        raise ValueError(
            f"start holds {len(given):,} numbers, which would be each agent's attraction and not "
            f"a dimension: pass n_agents={len(given)} if that is meant, or else use initial_share"
        )
    default_start = isinstance(start, str) and start == "random"
    stated = {
        "j": j,
        "delta": delta,
        "estimates": estimates,
        "learning_rate": learning_rate,
        "nonbuyer_weight": nonbuyer_weight,
        "intensity": intensity,
        "rule": list(rule) if isinstance(rule, Mapping) and "rule" not in columns else None,
        "n_agents": n_agents,
        "start": None if default_start else start,
        "initial_share": initial_share,
        "committed": committed,
    }
    axes = Axes(_with_defaults(stated, columns, rule, timing, given), columns)
    n_systems = checks.whole("n_systems", n_systems, 1, MAX_RUNS)
    rules = rule if isinstance(rule, Mapping) else {} if rule is None else {"": rule}
    mixtures = [as_mixture(each) for each in rules.values()]
    width, runs = max((len(each.rules) for each in mixtures), default=1), axes.size * n_systems
    checks.whole("grid points × n_systems × groups", runs * width, 1, MAX_RUNS)
    extras = Extras(checks.flag("welfare", welfare), checks.flag("by_period", by_period))
    if by_period:
        length = checks.whole("periods, which by_period needs,", timing.periods, 0, MAX_HISTORY) + 1
        checks.whole("grid points × n_systems × periods", runs * length, 1, MAX_HISTORY)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(), got {checks.shown(executor)}"
        )
    axes.check(_checks(crowd, given, rules))

    seed, (mixtures, which) = seed_from(rng), _rules(axes, rules, mixtures)
    names = {*axes.coordinates} & {*Settings._fields} - {"rule"}
    at = Settings(**{name: axes.flat(axes.shaped(name)) for name in names}, rule=axes.flat(which))
    sizes = axes.flat(axes.shaped("n_agents"))
    plans = _plans(at, sizes, axes.size, mixtures, crowd, timing, seed, given)
    with _progress_bar(runs, checks.flag("progress", progress)) as report:
        parts = [
            (rows, play_all(plan, n_systems, extras, executor, report)) for rows, plan in plans
        ]
    results = _joined(parts, axes.size, width)
    if welfare:
        final = timing.deltas[-1] if timing.schedule is not None else at.delta
        markets = np.broadcast_arrays(np.empty(axes.size), at.j, final, at.committed, sizes)[1:]
        (js, deltas, shares, ns), back = np.unique(markets, axis=1, return_inverse=True)
        best, freely = (
            Settings(js, deltas, "optimistic", None, shares),
            Timing(count_self=count_self),
        )
        plans = _plans(best, ns, len(js), [as_mixture(Learning())], crowd, freely, seed, None)
        parts = [(rows, play_all(plan, n_systems, Extras(True), executor)) for rows, plan in plans]
        results["welfare_loss"] = _joined(parts, len(js), 1)["welfare"][back] - results["welfare"]

    grid = _dataset(results, axes, n_systems)
    grid.attrs = provenance.record(rule, tastes, given, timing, seed, extras)
    return grid


def _given_start(start: Any) -> Floats | None:
    """The attractions, if `start` is a sequence of numbers."""
    if isinstance(start, Sized) and np.iterable(start):
        first = next(iter(start), "")
        if np.asarray(first).dtype.kind != "U":
            return np.asarray(checked_start(start))
    return None


def _with_defaults(
    stated: dict[str, Any], columns: dict[str, Any], rule: object, timing: Timing, given: object
) -> dict[str, Any]:
    """The arguments that are coordinates of the grid, in its order, once they agree."""
    for name in columns:
        if stated[checks.one_of("a column of points", name, stated)] is not None:
            raise ValueError(f"give {name} in points or by itself, not both")
    known = {name: value for name, value in stated.items() if value is not None} | columns
    if rule is not None and (learning := [name for name in _LEARNING if name in known]):
        raise ValueError(f"give rule or {', '.join(learning)}, not both")
    if "rule" in columns and not isinstance(rule, Mapping):
        raise ValueError("rule must be a dict of rules, whose labels the column of points holds")
    if "initial_share" in known and "start" in known:
        raise ValueError("give start or initial_share, not both")
    defaults = {"j": None, "delta": timing.deltas[0] if len(timing.deltas) else None}
    defaults |= {"n_agents": None} | (_LEARNING if rule is None else {})
    values = defaults | ({} if "initial_share" in known else {"start": "random"}) | known
    if given is not None:
        del values["start"]
    return {name: values[name] for name in stated if name in values}


def _checks(crowd: Tastes, given: Floats | None, rules: Mapping[Any, Rule]) -> Checks:
    def learning(name: str, value: Any) -> object:
        return getattr(Learning(**{name: value}), name)

    def label(value: Any) -> object:
        if all(isinstance(each, str) for each in rules):
            return checks.one_of("a label in rule", value, rules)
        if (number := checks.number("a label in rule", value)) not in rules:
            raise ValueError(f"a label in rule must be one of {list(rules)}, got {number}")
        return number

    return {
        "j": partial(checks.number, "j", low=0),
        "delta": partial(checks.number, "delta"),
        **{name: partial(learning, name) for name in _LEARNING},
        "rule": label,
        "n_agents": lambda n: crowd_size(n, crowd, "random" if given is None else given),
        "start": lambda start: checks.one_of("start", start, STARTS),
        "initial_share": partial(checks.number, "initial_share", low=0, high=1),
        "committed": partial(checks.number, "committed", low=0, high=1),
    }


def _rules(
    axes: Axes, rules: Mapping[Any, Rule], mixtures: list[Mixture]
) -> tuple[list[Mixture], NDArray[Any]]:
    """The distinct rules, and each point's place among them, ready to broadcast."""
    if "rule" in axes.coordinates:
        places = {label: place for place, label in enumerate(rules)}
        return mixtures, np.vectorize(places.get)(axes.shaped("rule"))
    if rules:
        return mixtures, np.zeros((), int)
    fields = np.broadcast_arrays(*map(axes.shaped, _LEARNING))
    learners = map(Learning, *(field.ravel().tolist() for field in fields))
    return list(map(as_mixture, learners)), np.arange(fields[0].size).reshape(fields[0].shape)


def _plans(
    at: Settings,
    sizes: NDArray[Any],
    n_points: int,
    mixtures: list[Mixture],
    crowd: Tastes,
    timing: Timing,
    seed: int,
    given: Floats | None,
) -> list[tuple[Any, Plan]]:
    """Some rows of the points, and their plan, for each kind of crowd.

    Mixtures and committed agents shuffle a crowd, which would change a single rule's noise, and
    own rules would slow the rest down.
    """
    mixed = np.take([len(mixture.rules) > 1 for mixture in mixtures], at.rule)
    own = np.take([any(isinstance(r, OwnRule) for r in m.rules) for m in mixtures], at.rule)
    kinds = 8 * sizes.astype(int) + 4 * mixed + 2 * own + (np.rint(at.committed * sizes) > 0)
    plans = []
    for kind in np.unique(kinds).tolist():
        rows = np.flatnonzero(np.broadcast_to(kinds == kind, n_points))
        some = Settings(*(value[rows] if np.ndim(value) else value for value in at))
        used, which = np.unique(some.rule, return_inverse=True)
        some = some._replace(rule=np.broadcast_to(which, len(rows)))
        wanted = [mixtures[place] for place in used]
        plans.append((rows, make_plan(some, wanted, crowd, kind // 8, timing, seed, given)))
    return plans


def _joined(parts: list[tuple[Any, Results]], n_points: int, width: int) -> Results:
    """The plans' results in the order of the points, with a column for each of `width` rules."""
    results: Results = {}
    for rows, part in parts:
        by_group = part.pop("group_eta", part["eta"][..., None])
        if width > 1:
            columns = results.setdefault(
                "group_eta", np.full((n_points, by_group.shape[1], width), np.nan)
            )
            columns[rows, :, : by_group.shape[2]] = by_group
        for name, values in part.items():
            if len(parts) == 1:
                results[name] = values
            else:
                shape = n_points, *values.shape[1:]
                results.setdefault(name, np.empty(shape, values.dtype))[rows] = values
    return dict(sorted(results.items(), key=lambda pair: pair[0] == "group_eta"))


def _dataset(results: Results, axes: Axes, n_systems: int) -> xarray.Dataset:
    import xarray

    sizes = axes.sizes | {"system": n_systems}
    coords = {name: (axes.dims[name], values) for name, values in axes.coordinates.items()}
    variables = {}
    for name, values in results.items():
        last = {"group_eta": ["group"], "eta_by_period": ["period"]}.get(name, [])
        variables[name] = [*sizes, *last], values.reshape([*sizes.values(), *values.shape[2:]])
    if "eta_by_period" in results:
        sizes["period"] = results["eta_by_period"].shape[2]
    counted = {
        name: np.arange(sizes[name]) for name in ("point", "system", "period") if name in sizes
    }
    return xarray.Dataset(variables, coords | counted)


@contextmanager
def _progress_bar(total: int, wanted: bool) -> Iterator[Callable[[int], None]]:
    """The bar is made only once the work proves long, so quick sweeps stay silent and quick."""
    started, done = time.monotonic(), 0
    bar: Any = None

    def report(runs: int) -> None:
        nonlocal bar, done
        done += runs
        if bar is not None:
            bar.update(runs)
        elif wanted and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            from tqdm.auto import tqdm

            bar = tqdm(total=total, initial=done, unit="run", unit_scale=True)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
