"""A panel's state as part of a web address.

Format 1 is `v=1&panel.control=value&…`, with every control written out, so a link keeps its
meaning when a default changes. People store links: a later format must still read this one.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from rfimlib._base import checks
from rfimlib.panels.controls import Control

FORMAT = "1"
_LONGEST = 20_000


def write(key: str, values: Mapping[str, Any]) -> dict[str, str]:
    return {"v": FORMAT} | {f"{key}.{name}": str(value) for name, value in values.items()}


def read(query: str, key: str, controls: Mapping[str, Control]) -> tuple[dict[str, Any], list[str]]:
    """The values that a link gives this panel, and a sentence for each that cannot be used."""
    if len(query) > _LONGEST:
        return {}, [f"This link is over {_LONGEST:,} characters long, so it was not used."]
    pairs = parse_qsl(query.removeprefix("?"), keep_blank_values=True)
    if (found := dict(pairs).get("v", FORMAT)) != FORMAT:
        return {}, [
            f"This link has format {checks.shown(found)}, and this version of rfimlib reads "
            f"format {FORMAT}, so its settings were not used."
        ]
    values: dict[str, Any] = {}
    problems = []
    for field, text in pairs:
        panel, dot, name = field.partition(".")
        if not dot and field in controls:
            problems.append(f"In this link, {field} was not used: write {key}.{field}.")
        elif panel != key:
            continue
        elif name not in controls:
            problems.append(f"This link sets {checks.shown(name)}, which is not a control here.")
        else:
            try:
                value = controls[name].parse(text)
                if values.setdefault(name, value) != value:
                    problems.append(f"This link sets {name} twice. Showing {values[name]}.")
            except (TypeError, ValueError) as error:
                problems.append(f"In this link, {error}. Showing the default instead.")
    return values, problems
