"""What every kind of file is read into: rows of cells."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rfimlib.checks import shown

MAX_CELLS = 2_000_000


class Number(NamedTuple):
    """A number that a workbook stores as one."""

    value: float
    currency: str = ""
    formula: str = ""


Cell = str | Number
"""Dates, booleans and formulas without a result are text, and an empty cell is ""."""


class Row(NamedTuple):
    """`number` is the row in a spreadsheet. `line`, for text files only, is that in an editor."""

    number: int
    cells: list[Cell]
    line: int | None = None

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    def place(self) -> str:
        line = "" if self.line in (None, self.number) else f" (line {self.line})"
        return f"row {self.number}{line}"

    def error(self, column: int, problem: str) -> ValueError:
        value = shown(text_of(self.at(column)))
        return ValueError(f"{self.place()}, {column_name(column)}: {value} {problem}")


class CellBudget:
    """Counts a file's cells, empty ones too, since a small workbook can span billions."""

    def __init__(self) -> None:
        self.left = MAX_CELLS

    def filled_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.left -= len(row.cells) or 1
            if self.left < 0:
                raise TooLargeError(f"spans more than {MAX_CELLS:,} cells")
            if any(row.cells):
                yield row


class TooLargeError(ValueError):
    def __str__(self) -> str:
        return f"source {self.args[0]}, which is the limit. Copy the answers to a new file."


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell.currency}{cell.value:.15g}"


def column_name(column: int) -> str:
    """Column 0 is "column A", and column 26 is "column AA"."""
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"column {letters}"


def plain(name: str) -> str:
    """A name without its letter case, spaces and underscores."""
    return "".join(name.replace("_", " ").casefold().split())
