"""Searches over many brackets at once, which need neither smoothness nor a scale."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from rfimlib._base.checks import Flags, Floats, Ints

Curve: TypeAlias = Callable[[Floats], Floats]

_MAGNITUDE = np.int64(2**63 - 1)


def _reordered(bits: Ints) -> Ints:
    """Turns the bits of floats into integers in the same order, and back."""
    return bits ^ ((bits >> 63) & _MAGNITUDE)


def bisect(
    holds: Callable[[Floats], Flags], low: Floats, high: Floats, batch: int = 128
) -> tuple[Floats, Floats]:
    """Neighbouring floats between which `holds` turns from true, at `low`, to false, at `high`.

    `holds` gets a row of points for each bracket, about `batch` in all. Brackets are cut by their
    count of floats, so 64 halvings are enough at any scale.
    """
    left, right = _reordered(low.view(np.int64)), _reordered(high.view(np.int64))
    cuts = np.arange(1, max(batch // max(len(low), 1), 2), dtype=np.uint64)
    rows, parts = np.arange(len(low)), np.uint64(len(cuts) + 1)
    points = np.empty((len(low), len(cuts) + 2), np.int64)
    passed = np.zeros((len(low), len(cuts) + 1), bool)
    # Unsigned, because a bracket around 0 can hold more than 2⁶³ floats.
    while ((width := (right - left).view(np.uint64)[:, None]) > 1).any():
        steps = np.minimum(np.maximum(width // parts, 1) * cuts, np.maximum(width, 1) - 1)
        points[:, 0], points[:, -1] = left, right
        points[:, 1:-1] = left[:, None] + steps.view(np.int64)
        passed[:, :-1] = holds(_reordered(points[:, 1:-1]).view(np.float64)) | (steps == 0)
        first = passed.argmin(axis=1)
        left, right = points[rows, first], points[rows, first + 1]
    return _reordered(left).view(np.float64), _reordered(right).view(np.float64)


def maximise(height: Curve, low: Floats, best: Floats, high: Floats) -> Floats:
    """Where `height`, which has one peak in each bracket, is highest; `best` is a first guess."""
    rows, side = np.arange(len(low)), np.linspace(0, 1, 5)
    for _ in range(28):
        below = low[:, None] + (best - low)[:, None] * side[:-1]
        points = np.hstack([below, best[:, None] + (high - best)[:, None] * side])
        heights = height(points)
        top = np.where(heights.max(axis=1) > heights[:, 4], heights.argmax(axis=1), 4)
        low, best, high = (points[rows, np.clip(top + step, 0, 8)] for step in (-1, 0, 1))
    return best
