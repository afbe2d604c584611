"""Equilibria: the solutions of η = P(x ≥ −δ − jη), eq. 7.

One is stable if a small push either way returns: where j·f(−δ − jη) < 1, and never at a fold.
For an array of tastes the push is one agent.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from rfimlib._base.checks import Floats, flag, instance
from rfimlib.market import Market
from rfimlib.tastes import Population, Tastes
from rfimlib.tastes.arcs import Arcs
from rfimlib.tastes.distribution import Density
from rfimlib.tastes.population import doubt, gains
from rfimlib.tastes.roots import Flags


@dataclass(frozen=True)
class Equilibrium:
    """A share of buyers that reproduces itself. `continuum` marks both ends of a range of them."""

    eta: float
    stable: bool
    continuum: bool = False


def equilibria(market: Market, *, count_self: bool = True) -> tuple[Equilibrium, ...]:
    """Every share of buyers that reproduces itself, in ascending order.

    Parameters
    ----------
    market : Market
    count_self : bool
        False makes each agent of an array count only the others (eq. 1), as in `simulate`.
        It makes no difference to a distribution, whose crowd is infinite.

    Examples
    --------
    >>> import rfimlib as rf
    >>> [(round(e.eta, 3), e.stable) for e in rf.equilibria(rf.Market(j=4, delta=-2))]
    [(0.067, True), (0.644, False), (1.0, True)]
    """
    crowd, count_self = instance("market", market, Market).crowd, flag("count_self", count_self)
    if isinstance(crowd, Population):
        return _of_population(crowd, market.j, market.delta, count_self)
    return equilibria_of_density(crowd, market.j, market.delta)


def equilibria_of_density(crowd: Density, j: float, delta: float) -> tuple[Equilibrium, ...]:
    """The roots inside arcs, where the sign changes, and those at knots, where it is 0."""
    arcs, deltas = Arcs.of(crowd, j), np.array([delta])
    signs = arcs.signs(deltas)[0]
    found: list[tuple[float, Equilibrium]] = []
    for stable in (True, False):
        crossed = np.flatnonzero(np.diff(signs) == (2 if stable else -2))
        for arc, eta in zip(crossed, arcs.solve(deltas, crossed, stable), strict=True):
            found.append((arc + 0.5, Equilibrium(float(eta), stable)))
    for _, run in groupby(enumerate(np.flatnonzero(signs == 0)), lambda pair: pair[1] - pair[0]):
        knots = [int(knot) for _, knot in run]
        first, last = knots[0], knots[-1]
        if (arcs.steepness[first:last] == 0).any():
            found += [(k, Equilibrium(float(arcs.eta[k]), False, True)) for k in (first, last)]
        else:
            # Knots that rounding cannot tell apart are one root.
            ends = arcs.eta[[first, last]].tolist()
            eta = next((end for end in ends if end in (0, 1)), sum(ends) / 2)
            found.append((first, Equilibrium(eta, bool(signs[first - 1] < 0 < signs[last + 1]))))
    return tuple(equilibrium for _, equilibrium in sorted(found, key=lambda pair: -pair[0]))


def _of_population(
    crowd: Population, j: float, delta: float, count_self: bool
) -> tuple[Equilibrium, ...]:
    n = len(crowd.values)
    if n == 1 and not count_self:
        raise ValueError("tastes must hold at least 2 agents when count_self is False, got 1")

    def buys(buyers: int) -> Flags:
        """By rank, each agent's choice if it sees the keener ones and so many more buy."""
        seen = np.arange(buyers, n + buyers).clip(0, n - (not count_self))
        return gains(crowd.ranked, j, delta, seen / (n - (not count_self)))

    def rest(stays: Flags, joins: Flags) -> Flags:
        return np.asarray(np.append(True, stays) & np.append(~joins, True))

    holds, returns = rest(buys(count_self), buys(0)), rest(buys(count_self - 1), buys(1))
    return tuple(map(Equilibrium, crowd.shares[holds].tolist(), returns[holds].tolist()))


def extreme_equilibrium(crowd: Tastes, j: float, delta: Floats, highest: bool) -> Floats:
    """The lowest or the highest equilibrium, stable or not, for an array of δ."""
    deltas = np.asarray(delta, dtype=float).ravel()
    if isinstance(crowd, Population):
        return _extreme_of_population(crowd, j, deltas, highest).reshape(np.shape(delta))
    arcs = Arcs.of(crowd, j)
    signs = arcs.signs(deltas)
    if highest:
        knot = np.argmax(signs >= 0, axis=1)
    else:
        knot = len(arcs.z) - 1 - np.argmax(signs[:, ::-1] <= 0, axis=1)
    eta: Floats = arcs.eta[knot]
    between = signs[np.arange(len(knot)), knot] != 0
    eta[between] = arcs.solve(deltas[between], knot[between] - int(highest), stable=True)
    return eta.reshape(np.shape(delta))


def _extreme_of_population(crowd: Population, j: float, delta: Floats, highest: bool) -> Floats:
    """Walk from η = 0 or η = 1 to the first agent who does not follow."""
    x, eta, barrier = crowd.queue(j, up=not highest)
    drive = -delta if highest else delta
    margin = doubt(x, j)
    stop = np.searchsorted(np.maximum.accumulate(barrier + margin), drive)
    latest = np.searchsorted(np.maximum.accumulate(barrier - margin), drive, side="right")
    for i in np.flatnonzero(stop < latest):
        unsure = slice(stop[i], latest[i])
        stops = gains(x[unsure], j, delta[i], eta[unsure]) == highest
        stop[i] += np.argmax(np.append(stops, True))
    return eta[stop]
