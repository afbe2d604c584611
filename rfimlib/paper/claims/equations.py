"""Sections 2 and 3: two equations, taken exactly as they are printed."""

import numpy as np

from rfimlib.paper.captions import CAPTIONS, Comparison
from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, claim
from rfimlib.paper.settings import PAPER_POINTS

_B = np.sqrt(2)


@claim("2", "Equation 9, as printed, gives the low equilibrium.")
def equation_9(runs: Evidence) -> Finding:
    markets = PAPER_POINTS["b"], PAPER_POINTS["e"]
    j, delta = np.transpose(markets)
    root = np.sqrt(1 - 4 * j * (delta + 2 * _B) / (9 * _B**2))
    printed = 9 * _B**2 / (2 * j) * (1 - root) - (delta + 2 * _B) / j
    found = [runs.systems(ev.MYOPIC, at).eta.values[ev.PESSIMISTIC].mean() for at in markets]
    return Finding(
        abs(printed - found) <= ev.NEAR,
        printed[1],
        f"At point (e) it gives {printed[1]:.3f}, and pessimistic myopic crowds end at "
        f"{found[1]:.3f}. Its first denominator should be 2j², not 2j, which is the same at j = 1.",
    )


@claim("3", "An s-learner learns from the payoff earned, which is 0 for a non-buyer (eqs. 11, 13).")
def equation_13(runs: Evidence) -> Finding:
    caption = next(c for c in CAPTIONS if c.rule == ev.WEIGHTED_S and c.point == "b")
    eta = runs.systems(ev.REINFORCED_S, PAPER_POINTS["b"]).eta.values[ev.RANDOM]
    literal = Comparison(caption, eta)
    return Finding(
        literal.fits,
        literal.mean,
        f"Then Δ would do nothing, and figure 7 would have η = {literal.mean:.3f} at point (b), "
        f"not {caption.eta}. The figures need the surplus that a non-buyer would have had.",
    )
