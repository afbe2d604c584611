"""Random games and random rules."""

import random
from fractions import Fraction
from itertools import combinations_with_replacement

from hypothesis import settings
from hypothesis import strategies as st

from rfimlib import imitation as im

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
seeds = st.integers(0, 2**32)
ACTIONS = [("L", "R"), ("low", "mid", "high"), (2, 0.5, 1)]


def random_game(seed, n, actions, top=2):
    draw = random.Random(seed)
    table = {
        state: {action: draw.randint(-top, top) for action in dict.fromkeys(state)}
        for state in combinations_with_replacement(actions, n)
    }
    return im.SymmetricGame(n, actions, table, bounds=(-top, top))


games = st.builds(random_game, seeds, st.integers(2, 4), st.sampled_from(ACTIONS))


def random_rule(seed, actions, restless=0.7, imitating=False):
    def rule(own, others, bounds):
        draw = random.Random(f"{seed} {own} {sorted(map(str, others))}")
        if draw.random() >= restless:
            return {own[0]: 1}
        seen = {action for action, _ in (own, *others)}
        odds = {a: draw.choice([0, 0, 1, 2, 5]) for a in actions if a in seen or not imitating}
        odds[own[0]] += not any(odds.values())
        return {action: Fraction(weight, sum(odds.values())) for action, weight in odds.items()}

    return rule


def in_floats(rule):
    return lambda *seen: {action: float(chance) for action, chance in rule(*seen).items()}


def alike(*rows, scale=1):
    """Three-player games in which everybody is paid the same, as in example 3.2."""
    states = ("LLL", "LLR", "LRR", "RRR")
    tables = [{s: x * scale for s, x in zip(states, row, strict=True)} for row in rows]
    return [im.SymmetricGame(3, "LR", table) for table in tables]


def bertrand(n=3):
    return im.bertrand(n, prices=range(9), cost=2, demand=lambda p: 10 - p)


def cournot():
    return im.cournot(3, quantities=range(7), cost=3, price=lambda total: 15 - total)


def lucky_bandit():
    risky = {1: Fraction(2, 5), 0: Fraction(3, 5)}
    return im.Bandit({"safe": Fraction(3, 10), "risky": risky}, bounds=(0, 1))


LIBRARY_RULES = [
    im.never_switch,
    im.imitate_if_better,
    im.proportional_imitation,
    im.proportional_imitation_at(Fraction(1, 2)),
    im.proportional_observation,
    im.sequential_observation(3),
    im.imitate_the_best,
    im.swap,
    im.switch_at_minimum,
    im.switch_if_all_at_minimum,
]
