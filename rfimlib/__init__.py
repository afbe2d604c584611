"""How crowds choose: the mean-field random field Ising model, with agents who learn."""

from rfimlib._base.version import __version__
from rfimlib.learning.hysteresis import Loop, hysteresis
from rfimlib.learning.prediction import predict, predict_curve
from rfimlib.learning.rules import RULES, Imitation, Learning, Mixture, preset
from rfimlib.learning.run import Run
from rfimlib.learning.simulation import simulate
from rfimlib.learning.sweeping import repeat_sweep, sweep
from rfimlib.market import Market
from rfimlib.money import MoneyMarket, TippingPrices
from rfimlib.survey import read_willingness_to_pay, survey_columns
from rfimlib.tastes import TASTE_NAMES
from rfimlib.theory.avalanche import Avalanches, avalanches, borel
from rfimlib.theory.boundaries import PhaseBoundaries, critical_j, phase_boundaries
from rfimlib.theory.demand import Branch, demand_curve
from rfimlib.theory.equilibrium import Equilibrium, equilibria
from rfimlib.theory.quantal import quantal_equilibria

__all__ = [
    "RULES",
    "TASTE_NAMES",
    "Avalanches",
    "Branch",
    "Equilibrium",
    "Imitation",
    "Learning",
    "Loop",
    "Market",
    "Mixture",
    "MoneyMarket",
    "PhaseBoundaries",
    "Run",
    "TippingPrices",
    "__version__",
    "avalanches",
    "borel",
    "critical_j",
    "demand_curve",
    "equilibria",
    "hysteresis",
    "phase_boundaries",
    "predict",
    "predict_curve",
    "preset",
    "quantal_equilibria",
    "read_willingness_to_pay",
    "repeat_sweep",
    "simulate",
    "survey_columns",
    "sweep",
]
