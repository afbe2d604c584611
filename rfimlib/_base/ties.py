"""The one test for a tie. Round numbers often sum to 0, and rounding must not break that."""

import sys
from typing import Any

TIE = 4 * sys.float_info.epsilon


def tie_width(scale: Any, taste: Any, multiple: float = 1.0) -> Any:
    """A surplus within this of 0 is 0, where `scale` is |δ| + j. The kernel compiles it too."""
    return multiple * TIE * (scale + abs(taste))
