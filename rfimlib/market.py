"""A market in reduced units: buying is worth δ + x + jη (eq. 5), and not buying 0."""

from dataclasses import dataclass, field

from rfimlib._base.checks import number
from rfimlib.tastes import Population, Tastes, TastesLike, as_tastes
from rfimlib.tastes.from_scipy import portable


@dataclass(frozen=True)
class Market:
    """Social influence `j`, mean willingness to pay less the price `delta`, and the tastes.

    `tastes` stays the name or the distribution given, or a read-only copy of the array.
    `crowd` is the same thing with the methods that the library needs.
    """

    j: float
    delta: float
    tastes: TastesLike = field(default="triangular", compare=False)
    crowd: Tastes = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "j", number("j", self.j, low=0))
        object.__setattr__(self, "delta", number("delta", self.delta))
        object.__setattr__(self, "crowd", as_tastes(self.tastes))
        if isinstance(self.crowd, Population):
            object.__setattr__(self, "tastes", self.crowd.values)

    def __reduce__(self) -> tuple[object, ...]:
        return Market, (self.j, self.delta, portable(self.tastes))
