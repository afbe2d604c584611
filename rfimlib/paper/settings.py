"""The markets of the paper's simulations (section 4.1 and figure 2)."""

import numpy as np

WEAK, STRONG = 1, 4
"""The paper's two values of j, either side of j_B."""

DELTAS = np.linspace(-4, 2, 41).round(2)

PAPER_POINTS = {
    "a": (WEAK, 1.1),
    "b": (WEAK, -0.5),
    "c": (WEAK, -3.1),
    "d": (STRONG, -1.5),
    "e": (STRONG, -2),
    "f": (STRONG, -3),
}

TIPPING_DELTA = -1.85
"""Not in the paper: at j = 4, myopic crowds with random first beliefs go either way here."""
