"""What the panels of chapters 1 and 2 have in common."""

from collections.abc import Sequence

import numpy as np

import rfimlib as rf
from rfimlib._base.checks import Floats
from rfimlib.best_reply import response
from rfimlib.panels.wording import percent, source

GENTLE = rf.Market(j=2, delta=-1)
"""Chapter 1's market: round numbers, and a single equilibrium."""
_SHARES = np.linspace(0, 1, 201)


def response_curve(market: rf.Market) -> tuple[Floats, Floats]:
    return _SHARES, response(market, _SHARES)


def opening(market: rf.Market, name: str = "") -> str:
    """The first lines of a panel's Python, with one name from `best_reply` if it needs one."""
    helper = f"from rfimlib.best_reply import {name}\n" if name else ""
    return f"import rfimlib as rf\n{helper}\nmarket = {source(market)}\n"


def listed(found: Sequence[rf.Equilibrium]) -> str:
    """The equilibria in a sentence."""
    if len(found) == 1:
        return f"There is one equilibrium: {percent(found[0].eta)} buy."
    *most, last = [f"{percent(e.eta)} ({'stable' if e.stable else 'unstable'})" for e in found]
    return f"The equilibria are {', '.join(most)} and {last}."
