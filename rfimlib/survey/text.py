"""Rows from delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from rfimlib.checks import shown
from rfimlib.survey.amounts import readings
from rfimlib.survey.cells import CellBudget, Row, text_of

_DELIMITERS = "\t;|,"  # The comma is last, since it also occurs within numbers.
_ONE_COLUMN = "\x1f"  # A delimiter that nobody types.
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLED_ROWS = 1000


def text_rows(text: str, decimal: str | None) -> list[Row]:
    declared = _SEP_LINE.match(text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else _delimiter(text, decimal)
    return list(_rows(text, delimiter, strict=True, first_line=2 if declared else 1))


def _rows(text: str, delimiter: str, strict: bool = False, first_line: int = 1) -> Iterator[Row]:
    def records() -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        number, line = 1, first_line
        try:
            for fields in reader:
                yield Row(number, [field.strip() for field in fields], line)
                number, line = number + 1, first_line + reader.line_num
        except csv.Error as error:
            raise ValueError(
                f"{Row(number, [], line).place()} cannot be split into cells ({error}). "
                "Close or remove its quotation marks."
            ) from None

    return CellBudget().filled_rows(records())


def _delimiter(text: str, decimal: str | None) -> str:
    """The first delimiter that sets numbers apart in about as many rows as any other does."""
    samples = {
        delimiter: list(islice(_rows(text, delimiter), _SAMPLED_ROWS))
        for delimiter in _DELIMITERS + _ONE_COLUMN
    }
    scores = {
        delimiter: sum(
            (len(row.cells) > 1 or delimiter == _ONE_COLUMN) and any(map(readings, row.cells))
            for row in rows
        )
        for delimiter, rows in samples.items()
    }
    best = next(key for key, score in scores.items() if 2 * score >= max(scores.values()))
    if best in ("," + _ONE_COLUMN) and scores[_ONE_COLUMN]:
        return "," if _commas_split(samples[_ONE_COLUMN], decimal) else _ONE_COLUMN
    return best


def _commas_split(lines: list[Row], decimal: str | None) -> bool:
    """Whether a line such as 12,5 is two cells. The line above the numbers usually tells."""
    start = next(k for k, line in enumerate(lines) if readings(line.at(0)))
    above = text_of(lines[start - 1].at(0)) if start else None
    with_comma = [line for line in lines[start:] if "," in text_of(line.at(0))]
    if not with_comma or (above is not None and "," not in above):
        return False
    if above is not None and re.search(",(?! )", above):  # Prose has a space after a comma.
        return True
    if decimal is None:
        raise ValueError(
            f"{with_comma[0].place()}: {shown(with_comma[0].at(0))} is ambiguous: one number with "
            "decimal=',', but two columns with decimal='.'. Choose the decimal mark."
        )
    return decimal == "."
