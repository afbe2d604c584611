"""The paper's qualitative claims, in its order, each with a check that decides its verdict."""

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
    """Run every check on one set of populations."""
    evidence = Evidence(seed_from(rng))
    return {claim: claim.check(evidence) for claim in CLAIMS}
