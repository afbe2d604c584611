"""The values of η in the captions of figures 4, 7 and 8.

Each comes from one system of 1,000 agents, so it is judged against the spread between systems.
The paper does not say from which start; these are the starts that fit.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib._base.limits import MAX_RUNS
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning.rules import Learning, preset
from rfimlib.learning.sweeping import sweep
from rfimlib.paper.settings import PAPER_POINTS

MOST_DEVIATIONS = 3


@dataclass(frozen=True)
class Caption:
    """A value of η that a caption reports.

    Attributes
    ----------
    figure : int
    rule : Learning
    point : str
        Its letter in figure 2.
    start : str
    eta : float

    Examples
    --------
    >>> from rfimlib import paper
    >>> paper.CAPTIONS[1].figure, paper.CAPTIONS[1].eta
    (4, 0.403)
    """

    figure: int
    rule: Learning
    point: str
    start: str
    eta: float

    @property
    def is_exact(self) -> bool:
        """Whether it says that nobody buys, or everybody."""
        return self.eta in (0, 1)


def _captions(figure: int, rule: Learning, *etas: float) -> list[Caption]:
    """Point (e) comes twice: at its low outcome, then at its high one."""
    low = "pessimistic" if rule.estimates == "fraction" else "random"
    starts = [*["random"] * 4, low, "optimistic", "random"]
    return [Caption(figure, rule, *row) for row in zip("abcdeef", starts, etas, strict=True)]


CAPTIONS = (
    *_captions(4, preset("myopic"), 1, 0.403, 0, 1, 0.07, 1, 0),
    *_captions(7, preset("weighted belief"), 1, 0.403, 0, 1, 0.078, 1, 0),
    *_captions(7, preset("weighted belief", "fraction"), 1, 0.382, 0, 0.62, 0.03, 1, 0),
    *_captions(8, preset("reinforcement"), 0.52, 0.203, 0, 0.095, 0.022, 1, 0),
    *_captions(8, preset("reinforcement", "fraction"), 0.985, 0.374, 0, 0.294, 0.03, 1, 0),
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """A caption beside our own systems.

    Attributes
    ----------
    caption : Caption
    eta : ndarray
        Where each of our systems ends.

    Examples
    --------
    >>> from rfimlib import paper
    >>> round(paper.compare_captions(rng=0)[1].mean, 1)
    0.4
    """

    caption: Caption
    eta: Floats

    @property
    def mean(self) -> float:
        """The mean over systems."""
        return float(self.eta.mean())

    @property
    def spread(self) -> float:
        """The standard deviation between systems."""
        return float(self.eta.std(ddof=1))

    @property
    def matches(self) -> int:
        """How many systems end exactly at the caption's value."""
        return int(np.sum(self.eta == self.caption.eta))

    @property
    def deviations(self) -> float:
        """How many standard deviations the caption lies from our mean."""
        gap = abs(self.caption.eta - self.mean)
        return gap / self.spread if self.spread else np.inf if gap else 0.0

    @property
    def fits(self) -> bool:
        """A caption of exactly 0 or 1 must be met exactly, by most systems."""
        if self.caption.is_exact:
            return self.matches > len(self.eta) / 2
        return self.deviations <= MOST_DEVIATIONS


def compare_captions(n_systems: int = 100, rng: Rng = None) -> tuple[Comparison, ...]:
    """Each of `CAPTIONS` beside an ensemble at its setting.

    Parameters
    ----------
    n_systems, rng
        As in `sweep`.

    Examples
    --------
    >>> from rfimlib import paper
    >>> len(paper.compare_captions(n_systems=10))
    35
    """
    n_systems, seed = checks.whole("n_systems", n_systems, 2, MAX_RUNS), seed_from(rng)

    def compare(caption: Caption) -> Comparison:
        (j, delta), rule, start = PAPER_POINTS[caption.point], caption.rule, caption.start
        runs = sweep(
            j, delta, rule=rule, start=start, n_systems=n_systems, rng=seed, progress=False
        )
        return Comparison(caption, runs.eta.values)

    return tuple(map(compare, CAPTIONS))
