"""A market in reduced units: buying is worth δ + x + jη (eq. 5), and not buying 0."""

from __future__ import annotations

from dataclasses import dataclass, field

from rfimlib._base.checks import number
from rfimlib.tastes import Tastes, TastesLike, as_tastes
from rfimlib.tastes.from_scipy import portable


@dataclass(frozen=True)
class Market:
    """A market in which buying is worth δ + x + jη, where η is the share who buy.

    Attributes
    ----------
    j : float
        Social influence, at least 0.
    delta : float
        δ, the mean willingness to pay less the price.
    tastes : str, scipy.stats distribution or array
        The x, used as given and never rescaled. A name is one of `TASTE_NAMES`, each with mean 0
        and variance 1: the paper's triangle on [−√2, 2√2], three textbook shapes, and equal
        Gaussians at ±0.9. A distribution is any continuous one of SciPy's, frozen; a circular one
        is laid out on the line. An array is exactly those agents, and is copied.
    crowd
        The tastes behind one interface: `share_at_least(z)`, `quantile(p)`, `support` and `label`,
        with `density(x)` for a distribution and `values` for an array.

    Examples
    --------
    >>> from dataclasses import replace
    >>> replace(rf.Market(j=4, delta=-2), delta=-1)
    Market(j=4.0, delta=-1.0, tastes='triangular')
    """

    j: float
    delta: float
    tastes: TastesLike = field(default="triangular", compare=False)
    crowd: Tastes = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "j", number("j", self.j, low=0))
        object.__setattr__(self, "delta", number("delta", self.delta))
        object.__setattr__(self, "crowd", as_tastes(self.tastes))
        if self.crowd.values is not None:
            object.__setattr__(self, "tastes", self.crowd.values)

    def __reduce__(self) -> tuple[object, ...]:
        return Market, (self.j, self.delta, portable(self.tastes))
