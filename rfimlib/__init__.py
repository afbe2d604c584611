"""How crowds choose: the mean-field random field Ising model, with agents who learn."""

from rfimlib.avalanche import Avalanches, avalanches, borel
from rfimlib.boundaries import PhaseBoundaries, critical_j, phase_boundaries
from rfimlib.demand import Branch, demand_curve
from rfimlib.equilibrium import Equilibrium, equilibria
from rfimlib.market import Market
from rfimlib.memory import Loop, hysteresis
from rfimlib.money import MoneyMarket, TippingPrices
from rfimlib.prediction import predict, predict_curve
from rfimlib.quantal import quantal_equilibria
from rfimlib.rules import RULES, Imitation, Learning, Mixture, preset
from rfimlib.run import Run
from rfimlib.simulation import simulate
from rfimlib.survey import read_willingness_to_pay, survey_columns
from rfimlib.sweeping import repeat_sweep, sweep
from rfimlib.tastes import TASTE_NAMES
from rfimlib.version import __version__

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
