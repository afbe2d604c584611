"""Silencing another library's warnings for the length of a call."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


@contextmanager
def silenced(modules: str) -> Iterator[None]:
    """Ignore warnings from the modules that match a pattern.

    `catch_warnings` restores the filters that it found, so two threads that overlap in it leave
    one's filter on for good. This adds one filter and takes that one away.
    """
    filters: Any = warnings.filters
    own = "ignore", None, Warning, re.compile(modules), 0
    filters.insert(0, own)
    try:
        yield
    finally:
        with suppress(ValueError):  # the filters were reset meanwhile
            filters.remove(own)
