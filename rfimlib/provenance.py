"""What a sweep records about itself, in a form that survives netCDF.

Format 1: the attribute `rng` is the seed in decimal, and `inputs` is JSON of the other arguments.
Arrays of tastes, attractions and scheduled δ are the coordinates `tastes`, `start_attractions`
and `schedule`. Stored sweeps depend on this layout: a change needs a new format number.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from rfimlib import checks
from rfimlib.checks import Floats
from rfimlib.plan import Timing
from rfimlib.rules import Imitation, Learning, Mixture, Rule, as_mixture
from rfimlib.tastes import Population, TastesLike, as_tastes
from rfimlib.version import __version__

if TYPE_CHECKING:
    import xarray

FORMAT = 1
_ARRAYS = {"tastes": "tastes", "start_attractions": "start", "schedule": "schedule"}
"""Coordinates, and the arguments that they hold."""
_KINDS: dict[str, type[Learning] | type[Imitation]] = {"Learning": Learning, "Imitation": Imitation}


def record(
    grid: "xarray.Dataset",
    axes: dict[str, NDArray[Any]],
    rule: Rule | Mapping[Any, Rule] | None,
    tastes: TastesLike,
    start: str | Floats,
    timing: Timing,
    seed: int,
    options: dict[str, Any],
) -> "xarray.Dataset":
    inputs = {name: axis.tolist() for name, axis in axes.items()} | options
    if isinstance(rule, Mapping):
        inputs["rules"] = list(zip(inputs.pop("rule"), map(_groups, rule.values()), strict=True))
    elif rule is not None:
        inputs["rule"] = _groups(rule)
    for name in "periods", "max_periods", "updating", "count_self":
        inputs[name] = getattr(timing, name)
    crowd = as_tastes(tastes)
    if isinstance(crowd, Population):
        grid.coords["tastes"] = "agent", crowd.values
    else:
        inputs["tastes"] = tastes if isinstance(tastes, str) else _scipy_recipe(tastes)
    if not isinstance(start, str):
        grid.coords["start_attractions"] = "agent", start
    if timing.schedule is not None:
        grid.coords["schedule"] = "period", timing.deltas
    inputs["lengths"] = {name: grid[name].size for name in _ARRAYS if name in grid.coords}
    grid.attrs = {
        "rfimlib_format": FORMAT,
        "rfimlib_version": __version__,
        "rng": str(seed),  # a seed may not fit netCDF's integers
        "taste_label": crowd.label,
        "inputs": json.dumps(inputs, default=lambda value: value.tolist()),
    }
    return grid


def arguments(grid: "xarray.Dataset", tastes: TastesLike | None) -> dict[str, Any]:
    """The arguments of the `sweep` call that made a grid."""
    found = getattr(grid, "attrs", {}).get("rfimlib_format")
    if found is None:
        raise TypeError(f"grid must be a Dataset made by sweep, got {checks.shown(grid)}")
    if found != FORMAT:
        raise ValueError(f"grid has format {found}, and this rfimlib reads {FORMAT}: upgrade it")
    inputs: dict[str, Any] = json.loads(grid.attrs["inputs"])
    inputs["rng"] = int(grid.attrs["rng"])
    if "rules" in inputs:
        inputs["rule"] = {label: _mixture(groups) for label, groups in inputs.pop("rules")}
    elif "rule" in inputs:
        inputs["rule"] = _mixture(inputs["rule"])
    for name, length in inputs.pop("lengths").items():
        if name not in grid.coords or grid[name].size != length:
            raise ValueError(f"grid has lost all or part of its {name}: pass the whole sweep")
        inputs[_ARRAYS[name]] = grid[name].to_numpy()
    if tastes is not None:
        inputs["tastes"] = tastes
    elif isinstance(inputs.get("tastes"), dict):
        inputs["tastes"] = _scipy_distribution(**inputs["tastes"])
    if inputs.get("tastes") is None:
        label = grid.attrs["taste_label"]
        raise ValueError(f"tastes must be given: the grid cannot rebuild its own, {label}")
    return inputs


def _groups(rule: Rule) -> list[dict[str, Any]]:
    mixture = as_mixture(rule)
    return [
        {"kind": type(kind).__name__, "share": share, **asdict(kind)}
        for kind, share in zip(mixture.rules, mixture.shares, strict=True)
    ]


def _mixture(groups: list[dict[str, Any]]) -> Mixture:
    shares = [group.pop("share") for group in groups]
    rules = [_KINDS[group.pop("kind")](**group) for group in groups]
    return Mixture(zip(rules, shares, strict=True))


def _scipy_recipe(tastes: Any) -> dict[str, Any] | None:
    from scipy import stats

    family = getattr(tastes, "dist", None)
    name = str(getattr(family, "name", ""))
    if family is None or type(getattr(stats, name, None)) is not type(family):
        return None
    return {"name": name, "args": tastes.args, "kwds": tastes.kwds}


def _scipy_distribution(name: str, args: list[float], kwds: dict[str, float]) -> Any:
    from scipy import stats

    family = getattr(stats, name, None)
    return family(*args, **kwds) if isinstance(family, stats.rv_continuous) else None
