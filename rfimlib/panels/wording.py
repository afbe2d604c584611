"""Results as sentences, and calls as Python."""

import math
from dataclasses import MISSING, fields, is_dataclass

from rfimlib.learning.rules import Mixture
from rfimlib.learning.run import Run

_NOTICEABLE = 0.02
"""A finite crowd often has a second equilibrium a few people away. It is not news."""


def percent(share: float) -> str:
    """Only nobody is 0%, and only everybody 100%."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def signed(value: float, decimals: int = 2) -> str:
    """A number with a true minus sign, and none on zero."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def outcome(run: Run) -> str:
    """What happened, and whether it is an equilibrium in the paper's sense."""
    if run.settling_time is None:
        return (
            f"The crowd has not settled after {counted(len(run.eta) - 1, 'period')}. "
            f"On average {percent(run.final_eta)} buy, give or take "
            f"{100 * run.fluctuation:.1f} points."
        )
    when = f"after {counted(run.settling_time, 'period')}" if run.settling_time else "at once"
    text = f"The crowd settles {when} with {percent(run.final_eta)} buying. "
    if run.at_equilibrium:
        text += "This is an equilibrium: given the share who buy, nobody wants to switch."
    elif missing := int(run.missing_out.sum()):
        stay = counted(missing, "person stays", "people stay")
        text += f"This is not an equilibrium: {stay} out who would gain by buying."
    elif (run.surplus[run.buys] < 0).any():
        text += "This is not an equilibrium: some buy at a loss, with nobody else to copy."
    else:
        text += "Some who stay out would just break even by buying."
    if run.best.final_eta - run.final_eta > _NOTICEABLE:
        text += (
            f" At the best equilibrium {percent(run.best.final_eta)} buy, "
            f"and the mean payoff is {run.welfare_loss:.2g} higher."
        )
    return text


def source(value: object) -> str:
    """Python for a number, a word, a market or a rule, given `import rfimlib as rf`."""
    if isinstance(value, Mixture):
        pairs = zip(value.rules, value.shares, strict=True)
        lines = "".join(f"    ({source(rule)}, {share}),\n" for rule, share in pairs)
        return f"rf.Mixture([\n{lines}])"
    if is_dataclass(value):
        stated = {
            field.name: getattr(value, field.name)
            for field in fields(value)
            if field.init
            and (field.default is MISSING or field.default != getattr(value, field.name))
        }
        return f"rf.{type(value).__name__}({keywords(stated)})"
    return 'float("inf")' if value == math.inf else repr(value)


def keywords(arguments: dict[str, object]) -> str:
    return ", ".join(f"{name}={source(value)}" for name, value in arguments.items())
