"""Arithmetic that stays exact for exact inputs, with a tolerance for ties between floats."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import fsum, gcd
from numbers import Rational
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rfimlib._base import checks
from rfimlib._base.checks import LARGEST, shown

Number: TypeAlias = Fraction | float
Key = TypeVar("Key")

Row = Sequence[Fraction | int]

ZERO, ONE = Fraction(0), Fraction(1)
ROUNDING = 1e-12
"""Floats are equal within this share of the larger payoff bound."""
SUM_TOLERANCE = 1e-9
"""How far from 1 floating-point probabilities may sum."""


class Bounds(NamedTuple):
    """The lowest and highest possible payoff: the paper's [α, ω].

    A rule gets this pair as its third argument. Its methods compare exact numbers exactly, and
    floats within 10⁻¹² of the larger bound.

    Attributes
    ----------
    low : Fraction or float
        α.
    high : Fraction or float
        ω.

    Examples
    --------
    >>> bounds = im.Bounds(0, 1)
    >>> bounds.tied(0.1 + 0.2, 0.3), bounds.gap(0.1 + 0.2, 0.3)
    (True, 0.0)
    """

    low: Number
    high: Number

    @property
    def slack(self) -> float:
        """The largest difference between two floats that counts as a tie."""
        return ROUNDING * max(abs(float(self.low)), abs(float(self.high)))

    def tied(self, x: Number, y: Number) -> bool:
        """Whether two payoffs are equal, up to rounding if either is a float."""
        if type(x) is float or type(y) is float:
            return abs(float(x) - float(y)) <= self.slack
        return x == y

    def gap(self, x: Number, y: Number) -> Number:
        """x − y, without rounding noise at a tie."""
        return self.denoised(x - y, 1)

    def denoised(self, change: Number, moving: Number) -> Number:
        """A change in payoff, or 0 if it is within the rounding error of a share `moving`."""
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


def sum_by_key(pairs: Iterable[tuple[Key, Fraction]]) -> dict[Key, Fraction]:
    sums: dict[Key, Fraction] = {}
    for key, value in pairs:
        sums[key] = sums.get(key, ZERO) + value
    return sums


def weighted_sum(terms: Iterable[tuple[int, Number]], divisor: int = 1) -> Number:
    """Σ weight·value / divisor. Reducing a Fraction is slow, so it is done once, at the end."""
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
    """An iterable with a definite order: sets and mappings are refused."""
    if not isinstance(values, Iterable) or isinstance(values, set | frozenset | Mapping):
        raise TypeError(f"{name} must be {what}, got {shown(values)}")
    return values


def read_pair(name: str, value: Any, what: str) -> tuple[Any, Any]:
    """The two parts of a pair."""
    items = ordered(name, value, f"a pair {what}")
    try:
        first, second = items
    except ValueError:
        raise ValueError(f"{name} must be a pair {what}, got {shown(value)}") from None
    return first, second


def read_bounds(bounds: object) -> Bounds:
    low, high = (real("bounds", end) for end in read_pair("bounds", bounds, "(lowest, highest)"))
    if low > high:
        raise ValueError(f"bounds must be (lowest, highest) in that order, got ({low}, {high})")
    return Bounds(low, high)


def hull(payoffs: Iterable[Number]) -> Bounds:
    """The smallest interval that holds the payoffs."""
    values = list(payoffs)
    return Bounds(min(values), max(values))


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


def simplex(objective: Row, safe: Sequence[Row], budgets: Sequence[Row]) -> list[Fraction]:
    """The x ≥ 0 with the largest objective·x such that safe·x ≥ 0 and budgets·x ≤ 1.

    Whether a rule exists turns on an optimum of exactly 0, which a solver with tolerances cannot
    tell from 1e-9. So this is the simplex method in Fractions, with Bland's rule against cycling.
    The budgets must bound the objective. x = 0 is feasible, so there is no first phase.
    """
    rows = [[-Fraction(entry) for entry in row] + [ZERO] for row in safe]
    rows += [[*map(Fraction, row), ONE] for row in budgets]
    costs = [-Fraction(entry) for entry in objective] + [ZERO]
    size = len(objective)
    outside, basis = list(range(size)), list(range(size, size + len(rows)))
    while gainful := [column for column in range(size) if costs[column] < 0]:
        column = min(gainful, key=outside.__getitem__)
        *_, leaving = min(
            (row[-1] / row[column], basis[index], index)
            for index, row in enumerate(rows)
            if row[column] > 0
        )
        pivot = rows[leaving]
        scale, pivot[column] = pivot[column], ONE
        pivot[:] = [entry / scale for entry in pivot]
        for row in (*rows, costs):
            if row is not pivot and (factor := row[column]):
                row[column] = ZERO
                row[:] = [entry - factor * step for entry, step in zip(row, pivot, strict=True)]
        outside[column], basis[leaving] = basis[leaving], outside[column]
    values = {variable: row[-1] for variable, row in zip(basis, rows, strict=True)}
    return [values.get(variable, ZERO) for variable in range(size)]
