"""What a claim is, and the runs that it is judged on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rfimlib._base.checks import Floats
from rfimlib.learning.kernel.records import STARTS
from rfimlib.learning.rules import Learning, preset
from rfimlib.learning.run import Run
from rfimlib.learning.simulation import simulate
from rfimlib.learning.sweeping import sweep
from rfimlib.market import Market
from rfimlib.paper.ensembles import ensemble
from rfimlib.paper.settings import PAPER_POINTS, STRONG, WEAK

if TYPE_CHECKING:
    import xarray

NEAR = 0.02
"""Two values of η count as alike within this: about the spread between systems."""
ALMOST_ALL = 0.95
ROUNDING = 1e-9
LONG = 200
"""Periods after which the paper's attractions are within rounding of their limits."""

MYOPIC, FICTITIOUS = preset("myopic"), preset("fictitious play")
WEIGHTED_S, WEIGHTED_ETA = preset("weighted belief"), preset("weighted belief", "fraction")
REINFORCED_S, REINFORCED_ETA = preset("reinforcement"), preset("reinforcement", "fraction")
PAPER_RULES = (MYOPIC, WEIGHTED_S, WEIGHTED_ETA, REINFORCED_S, REINFORCED_ETA)

OPTIMISTIC, PESSIMISTIC, RANDOM = map(STARTS.index, ("optimistic", "pessimistic", "random"))


@dataclass(frozen=True, eq=False)
class Finding:
    """What our runs say of a claim.

    Attributes
    ----------
    cases : array of bool
        For each case that the claim covers, whether it is true there.
    value : float
        The first measurement that `text` quotes.
    text : str

    Examples
    --------
    >>> from rfimlib import paper
    >>> paper.Finding([True, False], 1, "It holds in 1 case of 2.").verdict
    'only in part'
    """

    cases: ArrayLike
    value: float
    text: str

    @property
    def verdict(self) -> str:
        """Whether the claim "holds", holds "only in part" or "does not hold"."""
        if np.all(self.cases):
            return "holds"
        return "only in part" if np.any(self.cases) else "does not hold"


@dataclass(frozen=True)
class Evidence:
    """Every run uses the same populations, so that two rules can be compared system by system."""

    seed: int

    def curves(self, rule: Learning) -> Floats:
        """The final η by start, j (weak, strong), δ and system."""
        by_j = [ensemble(j, rule, self.seed).eta.values for j in (WEAK, STRONG)]
        return np.moveaxis(np.array(by_j), 2, 0)

    def systems(
        self,
        rule: Learning,
        market: tuple[float, float],
        n_systems: int = 100,
        max_periods: int = LONG,
        updating: str = "synchronous",
    ) -> xarray.Dataset:
        """One market (j, δ), by start and system."""
        return sweep(
            *market,
            rule=rule,
            start=STARTS,
            n_systems=n_systems,
            max_periods=max_periods,
            updating=updating,
            rng=self.seed,
            progress=False,
        )

    def runs(self, rule: Learning, periods: int = LONG) -> list[Run]:
        """One system at each point of figure 2, from each start."""
        return [
            simulate(Market(*point), rule, start, periods=periods, rng=self.seed)
            for point in PAPER_POINTS.values()
            for start in STARTS
        ]


Check = Callable[[Evidence], Finding]


@dataclass(frozen=True)
class Claim:
    """Something that the paper says.

    Attributes
    ----------
    section, text : str
    check : callable
        Decides it from our own runs.

    Examples
    --------
    >>> from rfimlib import paper
    >>> len(paper.CLAIMS), paper.CLAIMS[-1].section
    (36, '6')
    """

    section: str
    text: str
    check: Check


def claim(section: str, text: str) -> Callable[[Check], Claim]:
    return lambda check: Claim(section, text, check)


def alike(one: ArrayLike, other: ArrayLike) -> float:
    """The share of pairs that are `NEAR` each other."""
    return float(np.mean(np.abs(np.subtract(one, other)) <= NEAR))


def on_lines(runs: list[Run], nonbuyers: Callable[[Run], ArrayLike]) -> Finding:
    """Whether buyers' attractions have reached their surplus, and the others' the given line."""
    errors = np.array(
        [abs(r.attractions - np.where(r.buys, r.surplus, nonbuyers(r))).max() for r in runs]
    )
    exact = int(np.sum(errors < ROUNDING))
    return Finding(
        errors < ROUNDING,
        exact,
        f"True of every person, to nine decimals, in {exact} of {len(runs)} "
        f"runs of {LONG} periods: points (a) to (f), from each start.",
    )


def exceeds(more: Floats, fewer: Floats) -> Finding:
    """Whether one mean curve is never clearly below another, and somewhere clearly above it."""
    lead = (more - fewer).mean(axis=-1)
    ahead, behind = np.sum(lead > NEAR), np.sum(lead < -NEAR)
    return Finding(
        (lead >= -NEAR) & (ahead > 0),
        ahead,
        f"True at {ahead} of {lead.size} settings, by up to {max(lead.max(), 0):.2f} in mean η. "
        f"Reversed at {behind}; alike at the rest.",
    )
