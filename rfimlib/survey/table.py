"""Finding the headings, the answers beneath them and the wanted column.

Only rows above the headings are passed over. So in doubt the higher row is the headings, or none
is: a heading taken for an answer raises an error, whereas the reverse would lose an answer.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, takewhile

from rfimlib.checks import shown
from rfimlib.survey.amounts import readings
from rfimlib.survey.cells import Row, column_name, plain, text_of

# Headings that nobody would give as an answer, in their plain form.
_PRICE_HEADING = re.compile(
    r"(max(imum)?)?(price|preis|prix|precio|wtp|willingnesstopay|amount|bid)"
    r"(,?(in)?(eur|euros|usd|dollars|gbp)|[(\[].*|\W*)|(\d+\.)?howmuch.+pay.*"
)
_OTHER_HEADINGS = {"name", "id", "timestamp"}

# Failed answers, which are never headings.
_FAILED_ANSWER = re.compile(
    r"""[\W_]+ | =.* | \#\S+[!?] | \#n/a | \W*\d[\W\d]*(\w+[\W\d]*)?
    | (about|around|approx|maybe|ca|up\ to|under|over)\W*\d.*
    | -?(n\.?/?a\.?|nan|inf|infinity|none|null|true|false|yes|no|free|nothing|unknown|idk|tbd)
    | no\ (idea|answer) | not\ sure | (i\ )?do(n.?t|\ not)\ know
    | (zero|one|two|three|four|five|ten|twelve|fifteen|(twen|thir|for|fif)ty)\b.{0,12}""",
    re.IGNORECASE | re.VERBOSE,
)
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}")


@dataclass(frozen=True)
class Table:
    header: Row | None
    rows: list[Row]
    numeric: list[int]
    """The columns that hold a number."""

    def name(self, column: int) -> str:
        heading = text_of(self.header.at(column)) if self.header else ""
        return " ".join(heading.split()) or column_name(column)

    def choose(self, wanted: str | None) -> int:
        columns = sorted({*self.numeric, *(self.header.filled() if self.header else [])})
        names = {column: plain(self.name(column)) for column in columns}
        # A price column without one readable answer must not lose to a column of ages.
        offered = [
            column
            for column in sorted(names.keys() - self.numeric)
            if _PRICE_HEADING.fullmatch(names[column])
        ] + self.numeric
        choices = ", ".join(shown(self.name(column)) for column in offered[:30])
        if wanted is None and len(offered) > 1:
            raise ValueError(f"several columns may hold the answers: {choices}. Choose a column.")
        key = names[offered[0]] if wanted is None else plain(wanted)
        matches = [column for column in columns if names[column] == key]
        if not matches:
            raise ValueError(f"column must be one of {choices}, got {shown(wanted)}")
        if len(matches) > 1 and self.header:
            raise self.header.error(
                matches[1], f"duplicates the heading of {column_name(matches[0])}. Rename one."
            )
        return matches[0]

    def refuse_ragged_rows(self, column: int) -> None:
        """In text, a lost or stray delimiter moves another cell into the column."""
        model = self.header or self.rows[0]
        if model.line is None:
            return
        width = max(model.filled()[-1], column if column < len(model.cells) else 0) + 1
        uniform = len({len(row.cells) for row in self.rows}) == 1
        for row in self.rows:
            if len(row.cells) == len(model.cells) or len(row.cells) == width:
                continue
            # Empty cells at the end of a row are harmless unless they may come from a shift.
            split = row.at(column + 1) and readings(f"{row.at(column)},{row.at(column + 1)}")
            padded = len(row.cells) > width and not any(row.cells[width:])
            if not (padded and (column == width - 1 or (uniform and not split))):
                raise ValueError(
                    f"{row.place()}: {shown(row.cells)} has {len(row.cells)} cell(s), but "
                    f"{model.place()} has {len(model.cells)}. Add what is missing, put quotation "
                    "marks around a value that holds the delimiter, or delete the row."
                )


def find_table(rows: list[Row], wanted: str | None) -> Table:
    numbers = [[k for k, cell in enumerate(row.cells) if readings(cell)] for row in rows]
    counts = Counter(column for columns in numbers for column in columns)
    most = max(counts.values(), default=0)
    main = {column for column, count in counts.items() if 2 * count >= most}
    first = next((k for k, columns in enumerate(numbers) if main.intersection(columns)), None)
    header = None if first is None else _header(rows[:first], rows[first], main, wanted)
    start = rows.index(header) + 1 if header else 0
    numeric = sorted({column for columns in numbers[start:] for column in columns})
    if not numeric:
        seen = f"{rows[-1].place()} is {shown(rows[-1].cells)}" if rows else "it is empty"
        raise ValueError(
            f"source holds no numbers: {seen}. Give each answer a row, and separate columns "
            "with commas, semicolons or tabs."
        )
    return Table(header, rows[start:], numeric)


def _header(above: list[Row], first: Row, main: set[int], wanted: str | None) -> Row | None:
    """The headings, given the first row with a number and the columns with most numbers."""

    def labels(row: Row) -> dict[int, str]:
        return {column: text_of(row.at(column)) for column in row.filled()}

    def is_no_answer(row: Row) -> bool:
        return not any(
            column in main and not is_price(text) and _FAILED_ANSWER.fullmatch(text[:40])
            for column, text in labels(row).items()
        )

    def is_price(text: str) -> bool:
        return bool(_PRICE_HEADING.fullmatch(plain(text[:200])))

    def is_known(row: Row) -> bool:
        return any(
            column in main and (is_price(text) or plain(text) == key)
            for column, text in labels(row).items()
        )

    key = None if wanted is None else plain(wanted)
    last, spanned = max(main), first.filled()
    above = list(takewhile(is_no_answer, above))
    # In a table of several columns, a title is a lone cell at the left.
    wide = [row for row in above if len(spanned) == 1 or row.filled()[-1] > spanned[0]]
    known = (row for row in wide + above if is_known(row))
    spanning = (
        row for row in wide if row.at(last) and not any(map(_DATE.match, labels(row).values()))
    )
    # Headings may be numbers themselves, as in "name, 2024".
    numbered = [first] if plain(text_of(first.at(spanned[0]))) in _OTHER_HEADINGS else []
    return next(chain(known, spanning, numbered), None)
