"""The paper's qualitative claims, in its order, each with a check that decides its verdict."""

from __future__ import annotations

from rfimlib._base.streams import Rng, seed_from
from rfimlib.paper.claims import (
    discussion,
    equations,
    myopic,
    outlook,
    procedure,
    reinforcement,
    weighted,
)
from rfimlib.paper.claims.evidence import Claim, Evidence, Finding

CLAIMS = tuple(
    value
    for module in (equations, procedure, myopic, weighted, reinforcement, discussion, outlook)
    for value in vars(module).values()
    if isinstance(value, Claim)
)


def check_claims(rng: Rng = None) -> dict[Claim, Finding]:
    """Each of `CLAIMS` with its `Finding`, all from one set of populations.

    Parameters
    ----------
    rng
        As in `sweep`.

    Examples
    --------
    >>> from rfimlib import paper
    >>> sorted({finding.verdict for finding in paper.check_claims(rng=0).values()})
    ['does not hold', 'holds', 'only in part']
    """
    evidence = Evidence(seed_from(rng))
    return {claim: claim.check(evidence) for claim in CLAIMS}
