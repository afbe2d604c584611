"""Symmetric games: their payoffs, a rule's switches, and the two criteria."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfimlib import imitation as im
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, axis, chart, dots, line
from rfimlib.panels.imitation.bandit_plots import ACTION_COLOURS

GAME_COLOURS = dict(zip(("G1", "G2", "G3", "G4"), theme.SERIES, strict=False))
_SEEN_COLOURS = theme.SERIES[5], theme.SERIES[0]
_PAIR = -0.13, 0.13


def spelled(state: Sequence[object]) -> str:
    return "".join(map(str, state))


def _state_axis(names: Sequence[str]) -> Spec:
    return axis("state", (-0.6, len(names) - 0.4), dict(enumerate(names)))


def _stems(x: Sequence[float], y: Sequence[Any], name: str, colour: str) -> Spec:
    """Dots on stalks, since a bar of height 0 cannot be seen."""
    trace = dots(x, y, name, colour, 11)
    stalks = {"array": np.maximum(-trace["y"], 0), "arrayminus": np.maximum(trace["y"], 0)}
    return trace | {"error_y": stalks | {"color": colour, "thickness": 2.5, "width": 0}}


def trap(found: im.Counterexample | None, bounds: Span) -> Spec:
    """A two-action game that defeats a rule, with the state where it does."""
    y = axis("payoff", (bounds[0] - 0.4, bounds[1] + 0.4))
    if found is None or not isinstance(found.game, im.SymmetricGame):
        note = parts.label(0, sum(bounds) / 2 + 0.5, "For this test, there is none.")
        return chart("The game that defeats it", _state_axis([""]), y, [], [note])
    table = found.game.table()
    at = list(table).index(found.state)
    edges, heights = at + np.array([-0.4, 0.4, 0.4, -0.4]), np.repeat(y["range"], 2)
    traces = [parts.area(edges, heights, "the start", theme.HERE) | {"opacity": 0.2}]
    for action, shift, colour in zip(found.game.actions, _PAIR, ACTION_COLOURS, strict=True):
        paid = {x + shift: row[action] for x, row in enumerate(table.values()) if action in row}
        traces.append(_stems(list(paid), list(paid.values()), f"{action} players", colour))
    return chart("The game that defeats it", _state_axis(list(map(spelled, table))), y, traces)


def switching(chances: Mapping[int, Sequence[float]], state: str) -> Spec:
    """An L player's chance of switching after earning 0, 1, 2, ..., for two payoffs of R."""
    traces = []
    for (seen, curve), shift, colour in zip(chances.items(), _PAIR, _SEEN_COLOURS, strict=True):
        places = [earned + shift for earned in range(len(curve))]
        traces.append(_stems(places, curve, f"R earned {seen}", colour))
    x = axis("what L earned", (-0.5, len(curve) - 0.5), {x: str(x) for x in range(len(curve))})
    return chart(f"Your rule, at {state}", x, parts.share_axis("chance that L switches"), traces)


def common_payoffs(games: Sequence[im.SymmetricGame]) -> Spec:
    """Some of example 3.2's games, in which everybody is paid alike."""
    states = list(games[0].table())
    traces = [line([-1, len(states)], [0, 0], color=theme.SOFT, width=1)]
    for game in games:
        places = np.arange(len(states)) + 0.16 * list(GAME_COLOURS).index(game.name) - 0.24
        paid = [row[state[0]] for state, row in game.table().items()]
        traces.append(_stems(list(places), paid, game.name, GAME_COLOURS[game.name]))
    x, y = _state_axis(list(map(spelled, states))), axis("everybody's payoff", (-2.4, 2.4))
    return chart("The games that you might be in", x, y, traces)


def criteria(values: ArrayLike, now: ArrayLike, x_span: Span, y_span: Span) -> Spec:
    """Eq. 1 against eq. 2, with a row of `values` for each state."""
    points = np.unique(np.asarray(values, float), axis=0)
    (x, y), loses = points.T, (points < 0).any(axis=1)
    zero = parts.joined([x_span, [0, 0]]), parts.joined([[0, 0], y_span])
    traces = [
        line(*zero, color=theme.SOFT, width=1),
        dots(x[~loses], y[~loses], "no loss", theme.INK, 5),
        dots(x[loses], y[loses], "a loss", theme.MISSING_OUT, 6, "diamond"),
        parts.here(*np.asarray(now, float)),
    ]
    one, everybody = axis("gain if one firm copies", x_span), axis("gain if all copy", y_span)
    return chart("Both tests, at every state", one, everybody, traces)
