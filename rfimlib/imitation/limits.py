"""Sizes past which work on imitation is refused."""

MAX_PLAYERS = 10_000_000
MAX_ACTIONS = 1_000
MAX_SAMPLES = 1_000
MAX_GRID = 101
MAX_STATES = 100_000
"""States, or observations on a grid, that one call visits."""
MAX_PLAYER_STATES = 200_000_000
"""States times players."""
MAX_CHAIN_STATES = 2_000
MAX_STEPS = 100_000_000
"""Multiplications to add up independent choices. One of long integers counts as several."""
MAX_RESPONSES = 200_000
"""Combinations of an agent's own result with those of its role models."""
MAX_GAMES = 100
"""Games in a class that is searched for a rule."""
MAX_PATTERNS = 100_000
"""Patterns of choice times next states, in the search for a payoff increasing rule."""
MAX_RECORD = 10_000_000
"""Entries in one table, such as periods times actions."""
MAX_MATCHED, MIN_FIELD = 100, 20
"""Players: the most for random matching, and the fewest for playing against the shares."""
MAX_MATCHES = 500_000
"""Own actions times states of the others, under random matching."""
MAX_CACHED = 1_000_000
"""Payoffs that a game caches."""


class TooLargeError(ValueError):
    """A size past its limit."""


def within(what: str, size: int, limit: int, advice: str = "") -> None:
    """Refuse a size past its limit."""
    if size > limit:
        amount = f"{size:,}" if size < 10**15 else "more than 10^15"
        raise TooLargeError(f"{what} must be at most {limit:,}, got {amount}{advice}")
