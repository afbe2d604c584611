"""A survey's answers as the customers of a panel."""

import io
from functools import cache

from rfimlib.checks import Floats, shown
from rfimlib.panels.own_market.money_panel import Customers
from rfimlib.panels.own_market.scales import LARGEST_VALUE, Scale
from rfimlib.panels.own_market.upload import File
from rfimlib.panels.wording import keywords
from rfimlib.survey import SAMPLE, read_willingness_to_pay

MOST_ANSWERS = 10_000
_FINEST = 1e-6


def _customers(answers: Floats, origin: str, imported: str, arguments: str) -> Customers:
    if len(answers) > MOST_ANSWERS:
        raise ValueError(
            f"it has {len(answers):,} answers, and this page takes {MOST_ANSWERS:,}. "
            "Upload a random sample of them, or use the Python library."
        )
    if (largest := abs(answers).max()) > LARGEST_VALUE:
        raise ValueError(
            f"it has an answer of size {largest:,.15g}, and this page takes up to "
            f"{LARGEST_VALUE:,.0f}. Give the amounts in thousands or millions."
        )
    scale = Scale(float(answers.mean()), float(answers.std()))
    if scale.spread < _FINEST * max(largest, 1):
        raise ValueError("its answers are all alike. A market needs at least two different ones.")
    mean, spread = map(scale.rulers["price"].text, (scale.mean, scale.spread))
    return Customers(
        answers,
        scale,
        f"{origin} has {len(answers):,} answers, with mean {mean} and spread {spread}.",
        f"import rfimlib as rf\nfrom rfimlib.survey import {imported}read_willingness_to_pay\n\n"
        f"willingness_to_pay = read_willingness_to_pay({arguments})",
    )


@cache
def sample() -> Customers:
    answers = read_willingness_to_pay(SAMPLE)
    return _customers(answers, "The synthetic sample", "SAMPLE, ", "SAMPLE")


def uploaded(file: File, column: str | None, decimal: str | None) -> Customers:
    """Raises ValueError with what the reader has to mend."""
    answers = read_willingness_to_pay(io.BytesIO(file.content), column, decimal=decimal)
    origin = f"{shown(column)} in {shown(file.name)}" if column else shown(file.name)
    arguments = f"{file.name!r}, {keywords({'column': column, 'decimal': decimal})}"
    return _customers(answers, origin, "", arguments)
