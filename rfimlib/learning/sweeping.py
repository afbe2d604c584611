"""Many runs over a grid of parameters, returned as an xarray Dataset."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from itertools import compress, islice, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_POINTS, MAX_RUNS
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning import provenance
from rfimlib.learning.kernel.records import STARTS
from rfimlib.learning.plan import Timing, checked_start, crowd_size, make_plan
from rfimlib.learning.rules import RULES, Learning, Mixture, Rule, as_mixture
from rfimlib.learning.workers import Results, play_all
from rfimlib.tastes import Population, TastesLike, as_tastes

if TYPE_CHECKING:
    import xarray

_SECONDS_BEFORE_PROGRESS = 1.0

_Wanted = dict[str, tuple[Any, Callable[[Any], object]]]
"""For each axis, its values as given and the check for one of them."""


def sweep(
    j: ArrayLike,
    delta: ArrayLike | None = None,
    *,
    tastes: TastesLike = "triangular",
    estimates: str | Iterable[str] | None = None,
    learning_rate: ArrayLike | None = None,
    nonbuyer_weight: ArrayLike | None = None,
    intensity: ArrayLike | None = None,
    rule: Rule | Mapping[Any, Rule] | None = None,
    start: str | Iterable[str] | ArrayLike = "random",
    n_agents: int | Iterable[int] | None = None,
    n_systems: int = 100,
    periods: int | None = None,
    max_periods: int | None = None,
    schedule: ArrayLike | None = None,
    updating: str = "synchronous",
    count_self: bool = True,
    welfare: bool = False,
    rng: Rng = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> "xarray.Dataset":
    """`simulate` at every combination of the arguments, for `n_systems` populations each.

    A sequence for j, delta, estimates, learning_rate, nonbuyer_weight, intensity, n_agents or
    named starts becomes a dimension. `rule` stands in for the four learning arguments, and a
    dict of rules becomes a dimension too. System k is the same population at every point.

    The variables are `eta` (a time average where `settled` is false), `fluctuation` and
    `settling_time`; `group_eta` for mixtures; `welfare` and `welfare_loss` on request.
    """
    timing = Timing(periods, max_periods, schedule, updating, count_self)
    if delta is None and schedule is not None:
        delta = timing.deltas[0]
    crowd = as_tastes(tastes)
    given = _given_start(start)
    learning = {
        "estimates": estimates,
        "learning_rate": learning_rate,
        "nonbuyer_weight": nonbuyer_weight,
        "intensity": intensity,
    }
    if not isinstance(given, str) and n_agents is None and not isinstance(crowd, Population):
        raise ValueError(
            f"start holds {len(given):,} numbers, which would be each agent's attraction and not "
            f"a dimension: pass n_agents={len(given)} if that is meant"
        )
    wanted: _Wanted = {
        "j": (j, partial(checks.number, "j", low=0)),
        "delta": (delta, partial(checks.number, "delta")),
        **_rule_axes(rule, learning),
        "n_agents": (n_agents, lambda n: crowd_size(n, crowd, given)),
    }
    if isinstance(given, str):
        wanted["start"] = start, lambda s: checks.one_of("start", s, STARTS)
    # Sizes come first, since checking a million values takes seconds.
    listed = {name: _listed(name, values) for name, (values, _) in wanted.items()}
    n_systems = checks.whole("n_systems", n_systems, 1, MAX_RUNS)
    n_points = math.prod(len(values) for values in listed.values() if _is_sequence(values))
    checks.whole("the number of grid points", n_points, 1, MAX_POINTS)
    stated = [] if rule is None else list(rule.values() if isinstance(rule, Mapping) else [rule])
    mixtures = [as_mixture(each) for each in stated]
    width = max((len(mixture.rules) for mixture in mixtures), default=1)
    checks.whole("grid points × n_systems × groups", n_points * n_systems * width, 1, MAX_RUNS)
    axes = {name: _axis(listed[name], check) for name, (_, check) in wanted.items()}
    mixtures = mixtures or _learners(axes)
    checks.flag("welfare", welfare)
    checks.flag("progress", progress)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(), got {checks.shown(executor)}"
        )

    seed = seed_from(rng)
    js, deltas = axes["j"].ravel(), axes["delta"].ravel()
    starts = axes["start"].ravel().tolist() if isinstance(given, str) else [given]
    sizes = axes["n_agents"].ravel().tolist()
    # A mixture shuffles its agents, which would change a single rule's noise: plan them apart.
    mixed = np.array([len(mixture.rules) > 1 for mixture in mixtures])
    kinds = [list(compress(mixtures, mixed == kind)) for kind in np.unique(mixed)]
    plans = [
        [make_plan(js, deltas, k, starts, crowd, n, timing, seed) for k in kinds] for n in sizes
    ]
    with _progress_bar(n_points * n_systems, progress) as report:
        play = partial(play_all, n_systems=n_systems, welfare=welfare, executor=executor)
        played = [[play(plan, report=report) for plan in row] for row in plans]
    rows = np.tile(mixed.repeat(len(starts)), len(js) * len(deltas))
    results = [row[0] if len(row) == 1 else _interleaved(row[0], row[1], rows) for row in played]
    if welfare:
        final = deltas if schedule is None else np.full_like(deltas, timing.deltas[-1])
        myopic, freely = [as_mixture(RULES["myopic"])], Timing(count_self=count_self)
        for n, result in zip(sizes, results, strict=True):
            best = make_plan(js, final, myopic, ["optimistic"], crowd, n, freely, seed)
            most = play_all(best, n_systems, True, executor)["welfare"]
            loss = most.repeat(len(mixtures) * len(starts), axis=0) - result["welfare"]
            result["welfare_loss"] = loss

    grid = _dataset(results, axes, n_systems, len(starts))
    grid.attrs = provenance.record(rule, tastes, given, timing, seed, welfare)
    return grid


def _is_sequence(values: Any) -> bool:
    return not isinstance(values, str) and np.iterable(values)


def _listed(name: str, values: Any) -> Any:
    """One value as it is, or a sequence whose length is known and allowed."""
    if not _is_sequence(values):
        return values
    if isinstance(values, set | frozenset | Mapping):
        raise TypeError(f"{name} must be one value or a sequence, got {checks.shown(values)}")
    if not isinstance(values, Sized):
        values = list(islice(values, MAX_POINTS + 1))
    checks.whole(f"the number of values of {name}", len(values), 1, MAX_POINTS)
    # Going through NumPy unwraps the coordinates of an earlier sweep.
    return np.asarray(values) if hasattr(values, "__array__") else values


def _axis(values: Any, check: Callable[[Any], object]) -> NDArray[Any]:
    """A 0-d array for one value, a 1-d array for a sequence."""
    return np.array([check(value) for value in values] if _is_sequence(values) else check(values))


def _given_start(start: Any) -> str | Floats:
    """The attractions, if `start` is a sequence of numbers, and otherwise any named start."""
    if isinstance(start, Sized) and np.iterable(start):
        first = next(iter(start), "")
        if np.asarray(first).dtype.kind != "U":
            return checked_start(start)
    return "random"


def _rule_axes(rule: object, learning: dict[str, Any]) -> _Wanted:
    stated = {name: value for name, value in learning.items() if value is not None}
    if rule is None:

        def check(name: str, value: Any) -> object:
            return getattr(replace(RULES["myopic"], **{name: value}), name)

        values = asdict(Learning()) | stated
        return {name: (values[name], partial(check, name)) for name in values}
    if stated:
        raise ValueError(f"give rule or {', '.join(stated)}, not both")
    if not isinstance(rule, Mapping):
        return {}
    if all(isinstance(label, str) for label in rule):
        return {"rule": (list(rule), str)}
    return {"rule": (list(rule), partial(checks.number, "a label in rule"))}


def _learners(axes: dict[str, NDArray[Any]]) -> list[Mixture]:
    fields = (axes[name].ravel().tolist() for name in asdict(Learning()))
    return [as_mixture(Learning(*values)) for values in product(*fields)]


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


def _interleaved(single: Results, mixed: Results, is_mixed: NDArray[np.bool_]) -> Results:
    single["group_eta"] = np.full((*single["eta"].shape, mixed["group_eta"].shape[2]), np.nan)
    single["group_eta"][..., 0] = single["eta"]
    places = np.argsort(np.argsort(is_mixed, kind="stable"))
    return {name: np.concatenate([single[name], mixed[name]])[places] for name in mixed}


def _dataset(
    results: list[Results],
    axes: dict[str, NDArray[Any]],
    n_systems: int,
    n_starts: int,
) -> "xarray.Dataset":
    import xarray

    sizes = {name: axis.size for name, axis in axes.items() if axis.ndim} | {"system": n_systems}
    coords = {name: ((name,) * axis.ndim, axis) for name, axis in axes.items()}
    coords["system"] = (("system",), np.arange(n_systems))
    variables = {}
    for name, first in results[0].items():
        groups = first.shape[2:]
        by_size = [result[name].reshape(-1, n_starts, n_systems, *groups) for result in results]
        values = np.stack(by_size, axis=1) if len(by_size) > 1 else first
        values = values.reshape([*sizes.values(), *groups])
        variables[name] = ([*sizes, *["group"] * len(groups)], values)
    return xarray.Dataset(variables, coords)


def repeat_sweep(
    grid: "xarray.Dataset", *, tastes: TastesLike | None = None, executor: Executor | None = None
) -> "xarray.Dataset":
    """Run a sweep's points again from what it recorded, also after a trip through a netCDF file.

    Parameters
    ----------
    grid : xarray.Dataset
        A sweep, a slice of one, or sweeps joined along their dimensions that differ in no other
        argument.
    tastes : distribution, optional
        Needed only for a distribution that is not one of SciPy's classic named ones.
    executor : concurrent.futures.Executor, optional
        As in `sweep`.

    Returns
    -------
    xarray.Dataset
        The same points, in the present format, with every variable.

    Raises
    ------
    ValueError
        If a variable that the grid still holds comes out otherwise.

    Examples
    --------
    >>> import rfimlib as rf
    >>> part = rf.sweep(j=[1, 4], delta=-2, rng=0).sel(j=4, system=[7, 9])
    >>> rf.repeat_sweep(part).identical(part)
    True
    """
    again = sweep(**provenance.arguments(grid, tastes), executor=executor)
    again = again.sel({name: grid[name].values for name in {"rule", "system"} & {*again.dims}})
    for name in {*again.data_vars} & {*grid.data_vars}:
        old, new = grid[name].variable, again[name].variable
        if old.sizes != new.sizes or not np.allclose(
            old.transpose(*new.dims), new, rtol=1e-9, atol=1e-12, equal_nan=True
        ):
            made_with = {key: value for key, value in grid.attrs.items() if "_version" in key}
            raise ValueError(
                f"grid's {name} is not what its record gives. It was edited, or joined from sweeps "
                "with different arguments (repeat each alone), or its tastes were others or are "
                f"drawn otherwise than with {made_with}"
            )
    order = max((variable.dims for variable in grid.data_vars.values()), key=len, default=())
    return again.transpose(*order, ..., missing_dims="ignore")
