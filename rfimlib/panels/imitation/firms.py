"""Three firms that imitate the best: what the Bertrand and Cournot panels share."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from rfimlib import imitation as im
from rfimlib.figures.parts import Span, Spec
from rfimlib.imitation.arithmetic import Number
from rfimlib.panels.imitation import game_plots
from rfimlib.panels.imitation.exact import gain

Tests = tuple[Number, Number]


def both_tests(game: im.SymmetricGame, state: Sequence[int]) -> Tests:
    rule = im.imitate_the_best
    return im.expected_improvement(game, rule, state), im.average_payoff_change(game, rule, state)


@lru_cache(maxsize=8)
def everywhere(game: im.SymmetricGame) -> Mapping[tuple[Any, ...], Tests]:
    return {state: both_tests(game, state) for state in game.table()}


def tests_plot(game: im.SymmetricGame, state: Sequence[int], x: Span, y: Span) -> Spec:
    values = np.array(list(everywhere(game).values()), float)
    return game_plots.criteria(values, np.array(both_tests(game, state), float), x, y)


def tests_sentence(game: im.SymmetricGame, state: Sequence[int]) -> str:
    one, everybody = map(gain, both_tests(game, state))
    failures = sum(min(tests) < 0 for tests in everywhere(game).values())
    record = f"fails a test at {failures} of the" if failures else "passes both tests at all"
    return (
        f"The expected improvement is {one}, and the change in average profit {everybody}. "
        f"The rule {record} {game.n_states} states."
    )


def tests_data(game: im.SymmetricGame) -> list[dict[str, Any]]:
    return [
        {
            "state": " ".join(map(str, state)),
            "expected_improvement": float(one),
            "average_payoff_change": float(everybody),
        }
        for state, (one, everybody) in everywhere(game).items()
    ]


def tests_source(state: Sequence[int]) -> str:
    return (
        "tests = im.expected_improvement, im.average_payoff_change\n"
        f"result = [float(test(game, im.imitate_the_best, {state})) for test in tests]"
    )
