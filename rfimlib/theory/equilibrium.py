"""Equilibria: the solutions of η = P(x ≥ −δ − jη), eq. 7.

One is stable if a small push either way returns: where j·f(−δ − jη) < 1, and never at a fold.
For an array of tastes the push is one agent.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import starmap

from rfimlib._base.checks import flag, instance
from rfimlib._base.tables import Columns, Results
from rfimlib.market import Market


@dataclass(frozen=True)
class Equilibrium(Columns):
    """A share of buyers that reproduces itself.

    Attributes
    ----------
    eta : float
    stable : bool
        Whether a small push either way returns. A fold is unstable, and the cusp at j_B stable.
    continuum : bool
        True for both ends of a whole range of equilibria, as uniform tastes have at j_B.

    Examples
    --------
    >>> rf.equilibria(rf.Market(j=1, delta=1))
    (Equilibrium(eta=1.0, stable=True, continuum=False),)
    """

    eta: float
    stable: bool
    continuum: bool = False


def equilibria(market: Market, *, count_self: bool = True) -> Results[Equilibrium]:
    """Every solution of η = P(x ≥ −δ − jη), in ascending order.

    For an array of tastes they are the k/N at which exactly k agents have a surplus of at least 0,
    and stability is against a push of one agent.

    Parameters
    ----------
    market : Market
    count_self : bool
        False makes each agent of an array count only the others (eq. 1), as in `simulate`.
        It makes no difference to a distribution, whose crowd is infinite.

    Returns
    -------
    tuple of Equilibrium
        It has `to_dataframe()`.

    Examples
    --------
    >>> [(round(e.eta, 3), e.stable) for e in rf.equilibria(rf.Market(j=4, delta=-2))]
    [(0.067, True), (0.644, False), (1.0, True)]
    """
    crowd, count_self = instance("market", market, Market).crowd, flag("count_self", count_self)
    return Results(starmap(Equilibrium, crowd.roots(market.j, market.delta, count_self)))
