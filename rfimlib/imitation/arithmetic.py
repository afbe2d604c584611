"""Numbers that stay exact when they can, and the width of a tie when they cannot."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import fsum, gcd
from numbers import Rational
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rfimlib._base import checks
from rfimlib._base.checks import LARGEST, shown
from rfimlib.imitation.limits import MAX_GRID

Number: TypeAlias = Fraction | float
Key = TypeVar("Key")

ZERO, ONE = Fraction(0), Fraction(1)
ROUNDING = 1e-12
"""Floats are equal within this share of the larger payoff bound."""
SUM_TOLERANCE = 1e-9
"""How far from 1 floating-point probabilities may sum."""


class Bounds(NamedTuple):
    """The paper's [α, ω]."""

    low: Number
    high: Number

    @property
    def slack(self) -> float:
        return ROUNDING * max(abs(float(self.low)), abs(float(self.high)))

    def tied(self, x: Number, y: Number) -> bool:
        if type(x) is float or type(y) is float:
            return abs(float(x) - float(y)) <= self.slack
        return x == y

    def gap(self, x: Number, y: Number) -> Number:
        """x − y, without rounding noise at a tie."""
        return self.denoised(x - y, 1)

    def denoised(self, change: Number, moving: Number) -> Number:
        """A change in payoff, made 0 if rounding explains it when only a share `moving` moves."""
        return 0.0 if type(change) is float and abs(change) <= self.slack * moving else change

    def admit(self, name: str, payoff: Number) -> Number:
        """The payoff, which must lie within the bounds."""
        if self.low <= payoff <= self.high:
            return payoff
        for end in self:
            if self.tied(payoff, end):
                return float(end)
        raise ValueError(f"{name} must lie within bounds [{self.low}, {self.high}], got {payoff}")


def real(name: str, value: object, low: float = -LARGEST, high: float = LARGEST) -> Number:
    """A Fraction for an integer, Fraction or Decimal; a float for any other real number."""
    if isinstance(value, Decimal):
        value = Fraction(value) if value.is_finite() else float(value)
    if type(value) in (Fraction, int) and isinstance(value, Fraction | int):
        # Integer comparisons: this runs for every payoff, and comparing with a float is slow.
        top, bottom = value.numerator, value.denominator
        if int(low) * bottom <= top <= int(high) * bottom:
            return Fraction(value) if isinstance(value, int) else value
    approximate = checks.number(name, value, low, high)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return approximate


def as_written(value: Number) -> Fraction:
    """The shortest decimal that rounds to a float: 0.1 is 1/10."""
    return Fraction(repr(value)) if isinstance(value, float) else value


def total(values: Iterable[Number]) -> Number:
    terms = iter(values)
    return sum(terms, next(terms, ZERO))


def weighted_sum(terms: Iterable[tuple[int, Number]], divisor: int = 1) -> Number:
    """Σ weight·value / divisor. Fractions are reduced once, which is most of their cost."""
    top, bottom, inexact = 0, 1, []
    for weight, value in terms:
        if isinstance(value, float):
            inexact.append(weight / divisor * value)
            continue
        numerator, denominator = value.as_integer_ratio()
        if bottom % denominator:
            scale = denominator // gcd(bottom, denominator)
            top, bottom = top * scale, bottom * scale
        top += weight * numerator * (bottom // denominator)
    exact = Fraction(top, bottom * divisor)
    return fsum([*inexact, exact]) if inexact else exact


def ordered(name: str, values: Any, what: str) -> Iterable[Any]:
    """Values that come in an order of the caller's choosing."""
    if not isinstance(values, Iterable) or isinstance(values, set | frozenset | Mapping):
        raise TypeError(f"{name} must be {what}, got {shown(values)}")
    return values


def two(name: str, value: Any, what: str) -> tuple[Any, Any]:
    """The two parts of a pair."""
    items = ordered(name, value, f"a pair {what}")
    try:
        first, second = items
    except ValueError:
        raise ValueError(f"{name} must be a pair {what}, got {shown(value)}") from None
    return first, second


def read_bounds(bounds: object) -> Bounds:
    low, high = (real("bounds", end) for end in two("bounds", bounds, "(lowest, highest)"))
    if low > high:
        raise ValueError(f"bounds must be (lowest, highest) in that order, got ({low}, {high})")
    return Bounds(low, high)


def hull(payoffs: Iterable[Number]) -> Bounds:
    values = list(payoffs)
    return Bounds(min(values), max(values))


def read_grid(grid: Any, bounds: object) -> tuple[Fraction, ...]:
    """Exact payoffs from α to ω: `grid` evenly spaced ones, or those listed and the two ends."""
    low, high = map(as_written, read_bounds(bounds))
    if low == high:
        raise ValueError(f"bounds must differ, got ({low}, {high})")
    if not isinstance(grid, Iterable):
        steps = checks.whole("grid", grid, 2, MAX_GRID) - 1
        return tuple(low + (high - low) * step / steps for step in range(steps + 1))
    points = {low, high}
    for index, point in enumerate(grid):
        if index == MAX_GRID:
            raise ValueError(f"grid must hold at most {MAX_GRID} payoffs, got {shown(grid)}")
        points.add(as_written(Bounds(low, high).admit("grid", real("grid", point))))
    return tuple(sorted(point for point in points if low <= point <= high))


def distribution(name: str, chances: Mapping[Key, object]) -> dict[Key, Number]:
    """The positive entries of a mapping to probabilities, which must sum to 1."""
    read = {key: real(f"each probability in {name}", chance) for key, chance in chances.items()}
    mass = total(read.values())
    inexact = isinstance(mass, float)
    for chance in read.values():
        if chance < (-ROUNDING if inexact else 0):
            raise ValueError(f"each probability in {name} must be from 0 to 1, got {chance}")
    if abs(float(mass) - 1) > SUM_TOLERANCE if inexact else mass != 1:
        raise ValueError(f"the probabilities in {name} must sum to 1, got {mass}")
    return {key: chance / mass if inexact else chance for key, chance in read.items() if chance > 0}
