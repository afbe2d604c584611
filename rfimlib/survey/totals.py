"""A total or an average beneath the answers would pass for one more person."""

import math
import re

from rfimlib.checks import shown
from rfimlib.survey.cells import Number, Row, text_of

_LABEL = re.compile(
    r"(grand |sub-?|class |overall )?(totals?|totale|sum|summe|gesamt|somme|average|avg|mean|median"
    r"|mittelwert|durchschnitt|moyenne|promedio|count|minimum|maximum|std|stdev)"
    r"( (price|wtp|amount|of .*)| ?\(.*\))?\W*",
    re.IGNORECASE,
)
_FORMULA = re.compile(r"\b(SUM|SUBTOTAL|AVERAGE|MEDIAN|COUNTA?|MIN|MAX|STDEV[.SP]*)\(", re.I)
_WITHIN_ROW = re.compile(r"\$?[A-Z]+\$?(\d+):\$?[A-Z]+\$?\1\b")
_FIX = "Delete the row or, if it is an answer, {}."


def refuse_totals(rows: list[Row], column: int, values: list[float]) -> None:
    for row in rows:
        cell, label = row.at(column), text_of(row.at(row.filled()[0]))
        if _LABEL.fullmatch(label[:60]):
            problem = f"is labelled {shown(label)}, like a total or an average."
            raise row.error(column, f"{problem} {_FIX.format('change the label')}")
        if isinstance(cell, Number) and _sums_up_rows(cell.formula):
            problem = f"is a total or an average, {shown(cell.formula)}."
            raise row.error(column, f"{problem} {_FIX.format('type the number')}")
    if len(rows) > 2 and _ends_in_total(rows, values):
        problem = "equals the total or the average of the rows above."
        raise rows[-1].error(column, f"{problem} {_FIX.format('move it up')}")


def _sums_up_rows(formula: str) -> bool:
    return bool(_FORMULA.search(formula)) and ":" in _WITHIN_ROW.sub("", formula)


def _ends_in_total(rows: list[Row], values: list[float]) -> bool:
    """An answer often equals the mean by chance, so the row must also stand apart."""
    *answers, last = values
    total = math.fsum(answers)
    is_sum = math.isclose(last, total, abs_tol=0.005) and last > max(answers)
    is_mean = abs(last - total / len(answers)) <= 0.0051
    gap = rows[-1].number - rows[-2].number > rows[-2].number - rows[-3].number
    unnamed = rows[-1].filled()[0] > max(row.filled()[0] for row in rows[:-1])
    return (is_sum and len(answers) >= 5) or ((is_sum or is_mean) and (gap or unnamed))
