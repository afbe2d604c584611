"""Asking a rule what the players do next, and checking its answer."""

from collections.abc import Mapping
from typing import TypeAlias

from rfimlib._base.checks import shown
from rfimlib.imitation.arithmetic import Bounds, Number, distribution
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.rules import Outcome, Rule, Tally, TallyRule
from rfimlib.imitation.states import Actions, State, spelled_out

Move: TypeAlias = dict[int, Number]
"""The positive probability of each next action, by its index."""
Moves: TypeAlias = list[Move]
"""One move for each group of a state, in order."""


def read_rule(rule: Rule) -> Rule:
    if not callable(rule):
        raise TypeError(f"rule must be a function rule(own, others, bounds), got {shown(rule)}")
    return rule


def ask(rule: Rule, own: Outcome, seen: Tally, bounds: Bounds, actions: Actions) -> Move:
    if isinstance(rule, TallyRule):
        return {actions.positions[a]: p for a, p in rule.choose(own, seen, bounds).items()}
    answer = rule(own, spelled_out(seen), bounds)
    try:
        if not isinstance(answer, Mapping):
            raise TypeError(f"rule must return {{action: probability}}, got {shown(answer)}")
        name = "the rule's answer"
        return distribution(name, {actions.position(name, a): p for a, p in answer.items()})
    except (TypeError, ValueError) as error:
        raise type(error)(f"{error} (after playing {shown(own[0])} for {own[1]})") from None


def moves_at(game: SymmetricGame, rule: Rule, state: State, bounds: Bounds) -> Moves:
    """Players who take the same action see the same thing, so the rule is asked once for each."""
    payoffs = game.payoffs_at(state)
    everyone = [((game.actions[action], payoffs[action]), count) for action, count in state]
    moves = []
    for place, (own, count) in enumerate(everyone):
        others = everyone.copy()
        others[place : place + 1] = [(own, count - 1)] if count > 1 else []
        moves.append(ask(rule, own, others, bounds, game.actions))
    return moves
