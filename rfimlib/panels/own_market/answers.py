"""A survey's answers as the customers of a panel."""

from functools import cache

from rfimlib._base.checks import Floats
from rfimlib.panels.own_market.money_panel import Customers
from rfimlib.panels.own_market.scales import LARGEST_VALUE, Scale
from rfimlib.panels.wording import counted, keywords
from rfimlib.survey import SAMPLE, read_willingness_to_pay
from rfimlib.survey.answers import Survey

MOST_ANSWERS = 10_000
_FINEST = 1e-6


def _customers(answers: Floats, origin: str, remarks: str, code: str) -> Customers:
    if len(answers) > MOST_ANSWERS:
        raise ValueError(
            f"it has {len(answers):,} answers, and this page takes {MOST_ANSWERS:,}. "
            "Upload a random sample of them."
        )
    if (largest := abs(answers).max()) > LARGEST_VALUE:
        raise ValueError(
            f"it has an answer of size {largest:,.15g}, and this page takes up to "
            f"{LARGEST_VALUE:,.0f}. Give the amounts in thousands or millions."
        )
    scale = Scale(float(answers.mean()), float(answers.std()))
    if scale.spread < _FINEST * max(largest, 1):
        raise ValueError("its answers are all alike. A market needs at least two different ones.")
    figures = answers.min(), answers.max(), scale.mean, scale.spread
    low, high, mean, spread = map(scale.rulers["price"].text, figures)
    return Customers(
        answers,
        scale,
        f"{origin} has {len(answers):,} answers from {low} to {high}, with mean {mean} and "
        f"spread {spread}.{remarks}",
        f"import rfimlib as rf\n{code}",
    )


@cache
def sample() -> Customers:
    code = "from rfimlib.survey import SAMPLE\n\n"
    code += "willingness_to_pay = rf.read_willingness_to_pay(SAMPLE)"
    return _customers(read_willingness_to_pay(SAMPLE), "The synthetic sample", "", code)


def uploaded(name: str, survey: Survey, choices: dict[str, object], left_out: str) -> Customers:
    """Raises ValueError with what the reader has to mend. `choices` are the library's arguments."""
    remarks = f" Left out: {left_out}." * bool(left_out)
    if survey.missing:
        remarks += f" {counted(len(survey.missing), 'person', 'people')} gave no answer: "
        remarks += f"{survey.missing}."
    stated = keywords({key: value for key, value in choices.items() if value})
    code = f"\nwillingness_to_pay = rf.read_willingness_to_pay({name!r}, {stated})"
    return _customers(survey.answers, f"“{survey.column}” in “{name}”", remarks, code)
