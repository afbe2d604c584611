"""The tastes x of eq. 4: a name, a scipy.stats distribution, or an array of agents."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, Protocol, TypeAlias

from numpy.typing import ArrayLike

from rfimlib._base.checks import one_of, shown
from rfimlib.tastes.distribution import Distribution
from rfimlib.tastes.from_scipy import ScipyTastes, is_scipy_distribution
from rfimlib.tastes.named import NAMED
from rfimlib.tastes.population import Population

__all__ = ["TASTE_NAMES", "Distribution", "Population", "Tastes", "TastesLike", "as_tastes"]

TASTE_NAMES = tuple(NAMED)


class ScipyDistribution(Protocol):
    def support(self) -> Any: ...


Tastes: TypeAlias = Distribution | Population
TastesLike: TypeAlias = str | Tastes | ScipyDistribution | ArrayLike

# A distribution passed again, as under a slider, keeps the table of its density.
_from_scipy = lru_cache(maxsize=16)(ScipyTastes)


def as_tastes(tastes: TastesLike) -> Tastes:
    """Check tastes and give them one interface. They are used as given, never rescaled."""
    if isinstance(tastes, Distribution | Population):
        return tastes
    if isinstance(tastes, str):
        return NAMED[one_of("tastes", tastes, TASTE_NAMES)]
    if is_scipy_distribution(tastes):
        return _from_scipy(tastes)
    if isinstance(tastes, Collection):
        return Population.of(tastes)
    raise TypeError(
        f"tastes must be one of {', '.join(map(repr, TASTE_NAMES))}, a frozen continuous "
        f"scipy.stats distribution or an array of numbers, got {shown(tastes)}"
    )
