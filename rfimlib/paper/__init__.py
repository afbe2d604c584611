"""What Semeshenko, Gordon and Nadal (2008) report, set beside our own runs. Numbers only."""

from rfimlib.paper.captions import CAPTIONS, Caption, Comparison, compare_captions
from rfimlib.paper.claims import CLAIMS, check_claims
from rfimlib.paper.claims.evidence import Claim, Finding

__all__ = [
    "CAPTIONS",
    "CLAIMS",
    "Caption",
    "Claim",
    "Comparison",
    "Finding",
    "check_claims",
    "compare_captions",
]
