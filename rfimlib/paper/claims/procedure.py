"""Section 4: updating and first beliefs."""

import numpy as np

from rfimlib._base.checks import Floats
from rfimlib.learning.plan import UPDATING
from rfimlib.learning.rules import Learning
from rfimlib.paper.claims import evidence as ev
from rfimlib.paper.claims.evidence import Evidence, Finding, alike, claim
from rfimlib.paper.settings import PAPER_POINTS, STRONG, TIPPING_DELTA


@claim("4.1", "People who move in turn end in much the same states as people who move together.")
def updating(runs: Evidence) -> Finding:
    def both_ways(rule: Learning, market: tuple[float, float], n_systems: int) -> Floats:
        return np.array([runs.systems(rule, market, n_systems, updating=u).eta for u in UPDATING])

    points = [PAPER_POINTS[point] for point in "bde"]
    share = np.mean([alike(*both_ways(rule, at, 20)) for rule in ev.PAPER_RULES for at in points])
    tipping = alike(*both_ways(ev.MYOPIC, (STRONG, TIPPING_DELTA), 100)[:, ev.RANDOM])
    return Finding(
        share >= ev.ALMOST_ALL,
        float(share),
        f"{share:.1%} of paired runs end alike: five rules, points (b), (d) and (e), three starts, "
        f"20 systems. For myopic crowds with a random start at the tipping point, {tipping:.0%}.",
    )


@claim("4.2", "The optimistic and pessimistic starts bound where a random start ends.")
def bounds(runs: Evidence) -> Finding:
    eta = np.stack([runs.curves(rule) for rule in ev.PAPER_RULES], axis=1)
    inside = (eta[ev.PESSIMISTIC] <= eta[ev.RANDOM]) & (eta[ev.RANDOM] <= eta[ev.OPTIMISTIC])
    return Finding(inside, inside.sum(), f"True in {inside.sum():,} of {inside.size:,} runs.")
