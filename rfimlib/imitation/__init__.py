"""Learning by imitation, after Ania (2000), "Learning by Imitation when Playing the Field".

Equation, theorem and example numbers are the paper's. Integers, Fractions and Decimals give exact
results, as Fractions. A float among the payoffs or probabilities gives a float.
"""

from rfimlib.imitation.arithmetic import Bounds
from rfimlib.imitation.bandits import Bandit, TwoPopulationGame, gamble
from rfimlib.imitation.chain import Chain, absorbing_states, markov_chain, next_states
from rfimlib.imitation.classes import AllGames, SwitchingRule
from rfimlib.imitation.criteria import (
    average_payoff_change,
    expected_improvement,
    switching_chances,
)
from rfimlib.imitation.dynamics import (
    Path,
    Run,
    replicator,
    replicator_two_populations,
    simulate,
    simulate_two_populations,
)
from rfimlib.imitation.examples import bertrand, cournot, example_3_2, market
from rfimlib.imitation.games import SymmetricGame, nash_states
from rfimlib.imitation.moves import Rule
from rfimlib.imitation.proportionality import BanditVerdict, check_bandit_rule
from rfimlib.imitation.rules import (
    cautious,
    dominant_rule,
    imitate_if_better,
    imitate_the_best,
    never_switch,
    proportional_imitation,
    proportional_imitation_at,
    proportional_observation,
    sequential_observation,
    swap,
    switch_at_minimum,
    switch_if_all_at_minimum,
)
from rfimlib.imitation.search import (
    Dilemma,
    Existence,
    decide_payoff_increasing,
    dilemmas,
    find_improving_rule,
)
from rfimlib.imitation.verdicts import (
    Counterexample,
    Verdict,
    check_degenerate,
    check_improving,
    check_payoff_increasing,
    check_trivial,
    defeating_game,
)

__all__ = [
    "AllGames",
    "Bandit",
    "BanditVerdict",
    "Bounds",
    "Chain",
    "Counterexample",
    "Dilemma",
    "Existence",
    "Path",
    "Rule",
    "Run",
    "SwitchingRule",
    "SymmetricGame",
    "TwoPopulationGame",
    "Verdict",
    "absorbing_states",
    "average_payoff_change",
    "bertrand",
    "cautious",
    "check_bandit_rule",
    "check_degenerate",
    "check_improving",
    "check_payoff_increasing",
    "check_trivial",
    "cournot",
    "decide_payoff_increasing",
    "defeating_game",
    "dilemmas",
    "dominant_rule",
    "example_3_2",
    "expected_improvement",
    "find_improving_rule",
    "gamble",
    "imitate_if_better",
    "imitate_the_best",
    "market",
    "markov_chain",
    "nash_states",
    "never_switch",
    "next_states",
    "proportional_imitation",
    "proportional_imitation_at",
    "proportional_observation",
    "replicator",
    "replicator_two_populations",
    "sequential_observation",
    "simulate",
    "simulate_two_populations",
    "swap",
    "switch_at_minimum",
    "switch_if_all_at_minimum",
    "switching_chances",
]
