"""Distributions of willingness to pay with a given mean and standard deviation σ.

The triangle is eq. 8 in money. The skewed one is log-normal, with s² = ln(1 + σ²/mean²).
"""

import math
from collections.abc import Callable
from typing import Any

from rfimlib._base import checks

SHAPES: dict[str, Callable[[float, float], dict[str, float]]] = {
    "norm": lambda mean, spread: {"loc": mean, "scale": spread},
    "triang": lambda mean, spread: {
        "c": 0,
        "loc": mean - spread * 2**0.5,
        "scale": spread * 18**0.5,
    },
    "uniform": lambda mean, spread: {"loc": mean - spread * 3**0.5, "scale": spread * 12**0.5},
    "lognorm": lambda mean, spread: {
        "s": math.sqrt(math.log1p((spread / mean) ** 2)),
        "scale": mean / math.hypot(1, spread / mean),
    },
}
"""For each name in scipy.stats, its parameters."""


def money_distribution(shape: str, mean: float, spread: float) -> Any:
    """The frozen scipy.stats distribution of a shape, mean and standard deviation.

    Parameters
    ----------
    shape : {"norm", "triang", "uniform", "lognorm"}
    mean, spread : float
        Both above 0.

    Examples
    --------
    >>> skewed = rf.money_distribution("lognorm", mean=20, spread=5)
    >>> round(float(skewed.mean()), 6), round(float(skewed.std()), 6)
    (20.0, 5.0)
    """
    from scipy import stats

    parameters = SHAPES[checks.one_of("shape", shape, SHAPES)]
    mean = checks.number("mean", mean, 0, open_low=True)
    spread = checks.number("spread", spread, 0, open_low=True)
    return getattr(stats, shape)(**parameters(mean, spread))
