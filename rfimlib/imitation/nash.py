"""Pure Nash states: no player gains by changing action alone."""

from functools import cache

from rfimlib._base import checks
from rfimlib.imitation.arithmetic import Number
from rfimlib.imitation.games import SymmetricGame
from rfimlib.imitation.states import Profile, State, moved


def nash_states(game: SymmetricGame) -> list[Profile]:
    """Every pure Nash equilibrium, once, with its actions in the game's order."""
    states = checks.instance("game", game, SymmetricGame).states()
    tied = game.bounds.tied

    @cache
    def best_against(others: State) -> Number:
        return max(game.payoff_after(others, None, action) for action in range(len(game.actions)))

    return [
        game.actions.profile(state)
        for state in states
        if all(
            tied(payoff, best_against(moved(state, action, None)))
            for action, payoff in game.payoffs_at(state).items()
        )
    ]
