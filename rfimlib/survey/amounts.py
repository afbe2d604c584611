"""What one cell holds: an amount, a range of amounts, no answer, or something else."""

import re
from typing import NamedTuple

from rfimlib._base.checks import LARGEST

MARKS = (".", ",")
NO_ANSWER = frozenset(["", "na", "n/a", "nan", ".", "-", "–", "—"])

_SPELLINGS = (
    "usd us$ $ dollar dollars, cad c$ ca$ $ dollar dollars, aud a$ $ dollar dollars, nzd $, mxn $, "
    "eur € euro euros, gbp £ pound pounds, jpy ¥ ￥ yen 円, cny ¥ ￥ yuan 元, inr ₹ rs rs. rupees, "
    "chf fr. sfr., sek kr kr., nok kr kr., dkk kr kr., pln zł, czk kč, brl r$, zar, krw ₩, rub ₽, "
    "try ₺, ils ₪, vnd ₫, php ₱, ngn ₦, uah ₴, thb ฿, ¢"
)
CURRENCIES = [frozenset(names.split()) for names in _SPELLINGS.split(",")]
"""The ways to write each currency. Some signs serve several."""
_CURRENCY = "|".join(map(re.escape, sorted(set().union(*CURRENCIES), key=len, reverse=True)))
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
_END = rf" ?(?:{_CURRENCY})? ?\d[\d.,]* ?(?:{_CURRENCY})? ?"
_RANGE = re.compile(
    rf"(between)?{_END}(-|to|and){_END}|([<>≤≥]|under|over|up to|\w+ than){_END}|{_END}(\+|or \w+)"
)
_LONGEST = 64


class Number(NamedTuple):
    """An amount. A workbook's cell may be one, and may have a formula behind it."""

    value: float
    currency: str = ""
    formula: str = ""

    def __str__(self) -> str:
        return f"{self.currency}{self.value:.15g}"


Cell = str | Number
"""Dates, booleans and formulas without a result are text, and an empty cell is ""."""


def currency_in(number_format: str) -> str:
    found = _CURRENCY_WORD.search(number_format.casefold())
    return found[0] if found else ""


def is_range(cell: Cell) -> bool:
    return bool(_RANGE.fullmatch(str(cell)[:_LONGEST].translate(_TYPOGRAPHY).casefold()))


def readings(cell: Cell) -> dict[str, Number]:
    """What a cell is worth under each decimal mark that makes it a number."""
    if isinstance(cell, Number):
        return dict.fromkeys(MARKS, cell) if abs(cell.value) <= LARGEST else {}
    text = cell.translate(_TYPOGRAPHY).casefold() if len(cell) <= _LONGEST else ""
    if text[:1] + text[-1:] == "()":  # An accountant's minus sign.
        text = "-" + text[1:-1]
    parts = _AMOUNT.fullmatch(text)
    if not parts or (parts["sign"] and parts["late_sign"]) or (parts["before"] and parts["after"]):
        return {}
    found = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            digits = re.sub(rf"[^\de+{mark}-]", "", parts["digits"]).replace(mark, ".")
            value = float(parts["sign"] + parts["late_sign"] + digits)
            if abs(value) <= LARGEST:
                found[mark] = Number(value, parts["before"] or parts["after"] or "")
    return found
