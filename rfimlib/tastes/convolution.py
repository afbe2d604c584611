"""Tastes plus logistic noise of scale 1/β. With L the logistic function, their sum has

    S_β(z) = E[L(β(x − z))],    f_β(z) = β·E[L′(β(x − z))].

For a distribution these are integrals over t = β(x − z), on panels that resolve both L and S.
For an array they are sums over the agents, with crowded stretches replaced by a few weights.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np

from rfimlib._base.checks import Flags, Floats, Ints
from rfimlib._base.ties import TIE
from rfimlib.tastes.density_table import UNSEEN_MASS
from rfimlib.tastes.quadrature import NODES, gauss

if TYPE_CHECKING:
    from rfimlib.tastes.distribution import Distribution
    from rfimlib.tastes.population import Population

REACH = 40.0
"""Beyond this t the logistic function is 0 or 1 within rounding."""

_SIDE = np.array([1.5, 3.5, 6, 9, 13, 18, 24, 31, REACH])
_KERNEL_PANELS = np.r_[-_SIDE[::-1], 0, _SIDE]


def logistic(t: Floats) -> Floats:
    """1/(1 + exp(−t))."""
    with np.errstate(over="ignore"):
        return cast(Floats, 1 / (1 + np.exp(-t)))


def logistic_slope(t: Floats) -> Floats:
    """The derivative of `logistic`."""
    small = np.exp(-np.abs(t))
    return cast(Floats, small / (1 + small) ** 2)


class Convolution(ABC):
    """S_β and f_β. The `sources` are ascending places, which matter to any z within reach."""

    def __init__(self, intensity: float, sources: Floats, location: float) -> None:
        self.intensity, self.location = intensity, location
        self.sources = np.append(sources, np.inf)

    def at(self, z: Floats, density: bool) -> Floats:
        """S_β, or f_β, at centred z, in parts so that memory stays bounded."""
        flat, reach = z.ravel(), REACH / self.intensity
        first = np.searchsorted(self.sources, flat - reach)
        most = (np.searchsorted(self.sources[:-1], flat + reach, "right") - first).max(initial=0)
        result, step = np.empty(z.size), max(10_000 // (most + 20), 1)
        for start in range(0, z.size, step):
            part = slice(start, start + step)
            near = np.minimum(first[part, None] + np.arange(most + 1), len(self.sources) - 1)
            t = self.intensity * (self.sources[near] - flat[part, None])
            result[part] = self._summed(flat[part], near, t, density)
        return np.clip(result, 0, np.inf if density else 1).reshape(z.shape)

    @abstractmethod
    def _summed(self, z: Floats, near: Ints, t: Floats, density: bool) -> Floats:
        """A row of `near` indexes the sources in reach of one z, and ends on one beyond it."""


class PopulationConvolution(Convolution):
    def __init__(self, crowd: Population, intensity: float) -> None:
        location = float(crowd.quantile(0.5))
        # Centring would round the tastes of a crowd that is not far from 0.
        location *= crowd.support[1] - crowd.support[0] < abs(location) / 2
        sources, counts = _condensed(crowd.ascending - location, 1 / intensity)
        super().__init__(intensity, sources, location)
        self.weights = np.append(counts, 0) / len(crowd.values)
        self.beyond = np.append(np.cumsum(counts[::-1])[::-1], 0) / len(crowd.values)

    def _summed(self, z: Floats, near: Ints, t: Floats, density: bool) -> Floats:
        kernel = logistic_slope(t[:, :-1]) * self.intensity if density else logistic(t[:, :-1])
        total: Floats = np.vecdot(kernel, self.weights[near[:, :-1]])
        return total if density else total + self.beyond[near[:, -1]]


def _condensed(x: Floats, width: float) -> tuple[Floats, Floats]:
    """Ascending places and counts. Many agents within `width` become 10 with the same moments."""
    x, counts = np.unique(x, return_counts=True)
    first = np.flatnonzero(np.append(True, np.diff(np.floor(x / width)) != 0))
    sizes = np.diff(np.append(first, len(x)))
    low, high = x[first], x[first + sizes - 1]
    crowded = (sizes > 2 * len(NODES)) & (high - low > 1e-4 * abs(low))
    if not crowded.any():
        return x, counts.astype(float)
    replaced, sizes = np.repeat(crowded, sizes), sizes[crowded]
    middle, half = (high + low)[crowded] / 2, (high - low)[crowded] / 2
    u = (x[replaced] - np.repeat(middle, sizes)) / np.repeat(half, sizes)
    moments, power = [], counts[replaced].astype(float)
    for _ in NODES:
        moments.append(np.add.reduceat(power, np.cumsum(sizes) - sizes))
        power *= u
    weights = np.linalg.solve(np.vander(NODES, increasing=True).T, moments).T
    places = np.append(x[~replaced], middle[:, None] + half[:, None] * NODES)
    order = np.argsort(places)
    return places[order], np.append(counts[~replaced], weights)[order]


class DistributionConvolution(Convolution):
    def __init__(self, crowd: Distribution, intensity: float) -> None:
        super().__init__(intensity, _panels(crowd), crowd.location)
        self.crowd = crowd

    def _summed(self, z: Floats, near: Ints, t: Floats, density: bool) -> Floats:
        edges = np.hstack([np.tile(_KERNEL_PANELS, (len(z), 1)), np.clip(t, -REACH, REACH)])
        edges.sort()
        t, weights = (v.reshape(len(z), -1) for v in gauss(edges[:, :-1], edges[:, 1:]))
        x = z[:, None] + t / self.intensity
        weights *= logistic_slope(t)
        weights /= weights.sum(axis=1, keepdims=True)
        share = self.crowd.centred_survival(x)
        if not density:
            return np.asarray(np.vecdot(weights, share))
        # Summing f misses the mass at a pole. By parts it is exact, but rounding grows with β.
        direct = np.vecdot(weights, self.crowd.centred_density(x))
        by_parts = -self.intensity * np.vecdot(weights * np.tanh(t / 2), share)
        noise = 100 * TIE * self.intensity
        return np.asarray(np.clip(direct, by_parts - noise, by_parts + noise))


@lru_cache(maxsize=16)
def _panels(crowd: Distribution) -> Floats:
    """Few edges, between which S is close to a polynomial: the density table, thinned."""
    fine = np.unique(crowd.table.z[1:-1])
    fine_share = crowd.centred_survival(fine)
    fit = np.linalg.inv(np.polynomial.legendre.legvander(NODES, len(NODES) - 1))

    def smooth(left: Ints, right: Ints) -> Flags:
        terms = fit @ crowd.centred_survival(gauss(fine[left], fine[right])[0]).T
        errors = (
            abs(terms[-2:]).sum(axis=0)
            + abs(terms.sum(axis=0) - fine_share[right])
            + abs(terms[::2].sum(axis=0) - terms[1::2].sum(axis=0) - fine_share[left])
        )
        slope = (fine_share[left] - fine_share[right]) / (fine[right] - fine[left])
        return np.asarray(errors < 100 * (UNSEEN_MASS + slope * abs(np.spacing(fine[left]))))

    kept, idle, turn = np.arange(len(fine)), 0, 0
    while idle < 2 and len(kept) > 3:
        inner = np.arange(1 + turn % 2, len(kept) - 1, 2)
        spare = inner[smooth(kept[inner - 1], kept[inner + 1])]
        kept, idle, turn = np.delete(kept, spare), 0 if spare.size else idle + 1, turn + 1
    return fine[kept]
