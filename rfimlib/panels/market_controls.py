"""The controls that the market's panels share. `dataclasses.replace` gives one another default."""

from rfimlib.learning.kernel.records import STARTS
from rfimlib.learning.plan import UPDATING
from rfimlib.learning.rules import Imitation, Learning
from rfimlib.panels.axes import DELTA_SPAN, J_SPAN
from rfimlib.panels.controls import Choice, Seed, Slider, Steps, counts, intensities
from rfimlib.tastes import DEFAULT_AGENTS, TASTE_NAMES

J = Slider(
    "j",
    "Social influence",
    4.0,
    *J_SPAN,
    0.01,
    symbol="j",
    help="How much more the good is worth when everybody has it than when nobody does",
)
DELTA = Slider(
    "delta",
    "Value minus price",
    -2.0,
    *DELTA_SPAN,
    0.01,
    symbol="δ",
    help="The average person's private value less the price. A discount raises it",
)
LEARNING_RATE = Slider(
    "learning_rate",
    "Learning rate",
    Learning.learning_rate,
    0.05,
    1,
    0.05,
    symbol="μ",
    help="The weight of the latest period against all earlier ones",
)
NONBUYER_WEIGHT = Slider(
    "nonbuyer_weight",
    "Non-buyers' weight",
    Learning.nonbuyer_weight,
    0,
    2,
    0.05,
    symbol="Δ",
    help="How much of what they missed non-buyers take in. Above 1 it is regret",
)
ESTIMATES = Choice(
    "estimates",
    "People estimate",
    Learning.estimates,
    {"surplus": "their surplus, s", "fraction": "the share, η"},
    help="s-learners know only their payoffs. η-learners know the formula and guess the crowd",
)
START = Choice(
    "start",
    "First beliefs",
    "random",
    {start: start for start in STARTS},
    help="What people expect before they have any experience",
)
N_AGENTS = Steps(
    "n_agents", "People", DEFAULT_AGENTS, counts(10, 30, 100, 300, 1000, 3000, 10_000), symbol="N"
)
SEED = Seed("seed", "New population", 0, help="Draw other people from the same distribution")
TASTES = Choice(
    "tastes",
    "Tastes",
    TASTE_NAMES[0],
    {name: name for name in TASTE_NAMES},
    help="How tastes are spread. Each has mean 0 and variance 1",
)
INTENSITY = Steps(
    "intensity",
    "Sureness of choice",
    Learning.intensity,
    intensities(0.5, 1, 1.5, 2, 3, 4, 5, 7, 10, 20),
    symbol="β",
    help="At ∞ people always follow their attraction. Lower values add noise",
)
UPDATES = Choice(
    "updating",
    "People move",
    UPDATING[0],
    dict(zip(UPDATING, ["together", "in turn"], strict=True)),
)
IMITATION_RATE = Slider(
    "imitation_rate",
    "Readiness to copy",
    Imitation.rate,
    0.1,
    2,
    0.1,
    symbol="θ",
    help="An imitator copies with probability θ times the gap in payoffs",
)
