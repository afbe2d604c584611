"""A market from a distribution with a mean and a spread in money."""

from dataclasses import replace
from functools import lru_cache

import rfimlib as rf
from rfimlib.money_distributions import SHAPES, money_distribution
from rfimlib.panels import market_controls as market
from rfimlib.panels.controls import Choice, Number
from rfimlib.panels.own_market.money_panel import PRICE, SOCIAL_VALUE, Customers, MoneyPanel
from rfimlib.panels.own_market.scales import LARGEST_VALUE, Scale
from rfimlib.panels.panel import Values
from rfimlib.panels.view import Unusable
from rfimlib.panels.wording import keywords

_SMALLEST = 0.001
_LEAST_SPREAD, _MOST_SPREAD = 1e-4, 100
"""As multiples of the mean."""
_SHAPES = {"norm": "bell", "triang": "triangle", "uniform": "flat", "lognorm": "skewed"}


@lru_cache(maxsize=2)
def _customers(shape: str, scale: Scale) -> Customers:
    distribution = money_distribution(shape, scale.mean, scale.spread)
    critical = rf.MoneyMarket(distribution, price=0, social_value=0).critical_social_value
    parameters = keywords(dict(SHAPES[shape](scale.mean, scale.spread)))
    return Customers(
        distribution,
        scale,
        f"Tipping needs a social value above {scale.rulers['social_value'].text(critical)}.",
        "from scipy import stats\n\nimport rfimlib as rf\n\n"
        f"willingness_to_pay = stats.{shape}({parameters})",
    )


class OwnDistribution(MoneyPanel):
    key = "own-distribution"
    controls = (
        Choice("shape", "Shape of willingness to pay", "norm", _SHAPES),
        Number("mean", "Its mean", 20.0, 0, LARGEST_VALUE),
        Number(
            "spread", "Its spread", 5.0, 0, LARGEST_VALUE, symbol="σ", help="Standard deviation"
        ),
        replace(SOCIAL_VALUE, default=20.0),
        replace(PRICE, default=30.0),
        market.SEED,
    )

    def scale(self, values: Values) -> Scale:
        mean, spread = values.mean, values.spread
        if min(mean, spread) < _SMALLEST or not _LEAST_SPREAD <= spread / mean <= _MOST_SPREAD:
            raise Unusable(
                f"The mean and the spread must be at least {_SMALLEST}, and the spread from "
                f"{_LEAST_SPREAD} to {_MOST_SPREAD} times the mean. They are {mean:,g} and "
                f"{spread:,g}."
            )
        return Scale(mean, spread)

    def customers(self, values: Values) -> Customers:
        return _customers(values.shape, self.scale(values))
