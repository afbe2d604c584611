"""Numbers from cells. A column has one decimal mark and one currency."""

import re

from rfimlib.checks import LARGEST, shown
from rfimlib.survey.cells import Cell, Number, Row

MARKS = (".", ",")
_LONGEST = 64

_SPELLINGS = {
    "$": "usd us$ dollar dollars",
    "€": "eur euro euros",
    "£": "gbp pound pounds",
    "¥": "jpy cny yen yuan ￥ 円 元",
    "₹": "inr rs rs. rupees",
    "CHF": "fr. sfr.",
    "kr": "kr. sek nok dkk",
    "zł": "pln",
    "Kč": "czk",
    "R$": "brl",
    "A$": "aud",
    "C$": "cad ca$",
    **dict.fromkeys(["¢", "₩", "₽", "₺", "₪", "₫", "₱", "₦", "₴", "฿", "MXN", "NZD", "ZAR"], ""),
}
_CURRENCIES = {
    spelling.casefold(): sign
    for sign, others in _SPELLINGS.items()
    for spelling in [sign, *others.split()]
}
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_CURRENCY_WORD = re.compile(rf"(?<![a-z])(?:{_CURRENCY})(?![a-z])")
_AMOUNT = re.compile(
    rf"'?(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>-?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?(?:e[-+]?\d+)?)(?:[.,]-?)? ?(?P<after>{_CURRENCY})?"
)
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}' ])\d{{3}}(\2\d{{3}})*"  # Ungrouped, or in threes,
        rf"|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"  # or in the Indian twos and three.
        rf"([{mark}]\d+)?(e[-+]?\d+)?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_TYPOGRAPHY = str.maketrans("−–’．，\u00a0\u202f\u2009", "--'.,   ")


def currency_in(text: str) -> str:
    """The sign of the first currency that a heading or a number format names, or ""."""
    found = _CURRENCY_WORD.search(text.casefold())
    return _CURRENCIES[found[0]] if found else ""


def readings(cell: Cell) -> dict[str, Number]:
    """What a cell is worth under each decimal mark that makes it a number."""
    if isinstance(cell, Number):
        return dict.fromkeys(MARKS, cell) if abs(cell.value) <= LARGEST else {}
    if not 0 < len(cell) <= _LONGEST:
        return {}
    text = cell.translate(_TYPOGRAPHY).casefold()
    if text[0] + text[-1] == "()":  # An accountant's minus sign.
        text = "-" + text[1:-1]
    parts = _AMOUNT.fullmatch(text)
    if not parts or (parts["sign"] and parts["late_sign"]) or (parts["before"] and parts["after"]):
        return {}
    currency = _CURRENCIES.get(parts["before"] or parts["after"], "")
    found = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            digits = re.sub(rf"[^\de+{mark}-]", "", parts["digits"]).replace(mark, ".")
            value = float(parts["sign"] + parts["late_sign"] + digits)
            if abs(value) <= LARGEST:
                found[mark] = Number(value, currency)
    return found


def read_amounts(rows: list[Row], column: int, heading: str, decimal: str | None) -> list[float]:
    """One number for each row, or an error that names the row."""
    answers = [(row, readings(row.at(column))) for row in rows]
    for row, found in answers:
        if not found:
            raise _bad_answer(row, column, first=row is rows[0])
    mark = decimal or _decimal_mark(answers, column)
    currency, named_in = currency_in(heading), f"the heading {shown(heading)}"
    for row, found in answers:
        if mark not in found:
            raise row.error(
                column, f"is not a number with decimal={mark!r}. Retype it or change the mark."
            )
        own = found[mark].currency
        if own and not currency:
            currency, named_in = own, row.place()
        elif own not in ("", currency):
            raise row.error(
                column, f"is in {own}, but {named_in} is in {currency}. Convert to one currency."
            )
    return [found[mark].value for _, found in answers]


def _decimal_mark(answers: list[tuple[Row, dict[str, Number]]], column: int) -> str:
    """The mark shown by answers that can be read in one way only."""
    witnesses: dict[str, Row] = {}
    for row, found in answers:
        if len(found) == 1:
            witnesses.setdefault(next(iter(found)), row)
    if len(witnesses) == 2:
        earlier, later = witnesses.values()
        raise later.error(
            column,
            f"has another decimal mark than {shown(earlier.at(column))} in {earlier.place()}. "
            "Use one mark throughout.",
        )
    if witnesses:
        return next(iter(witnesses))
    for row, found in answers:
        if found["."] != found[","]:
            raise row.error(
                column,
                f"is ambiguous: {found['.'].value:g} with decimal='.', but {found[','].value:g} "
                "with decimal=','. Choose the decimal mark.",
            )
    return "."


def _bad_answer(row: Row, column: int, first: bool) -> ValueError:
    cell = row.at(column)
    if not cell:
        problem = "is blank in a row that has other content. Fill it in or delete the row."
    elif isinstance(cell, str) and cell.startswith("="):
        problem = "is a formula with no result. Recalculate and save the file in a spreadsheet."
    else:
        problem = "is not a number. Type the amount, such as 12.50, or delete the row."
    if first:
        problem += " If it is not an answer, leave just one row of headings above the answers."
    return row.error(column, problem)
