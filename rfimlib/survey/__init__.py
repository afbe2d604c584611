"""Willingness to pay, from a survey in a text file or an Excel workbook."""

from pathlib import Path

import numpy as np

from rfimlib import checks
from rfimlib.survey.amounts import read_amounts
from rfimlib.survey.files import Source, read_rows
from rfimlib.survey.table import find_table
from rfimlib.survey.totals import refuse_totals

__all__ = ["SAMPLE", "read_willingness_to_pay", "survey_columns"]

SAMPLE = Path(__file__).with_name("sample.csv")
"""A synthetic survey of 120 people. The answers are in its column "price"."""


def read_willingness_to_pay(
    source: Source,
    column: str | None = None,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> checks.Floats:
    """One column of a CSV, TSV, .xlsx or .xls file, in the file's order and units.

    `source` is a path or a binary file. `column` (a heading), `sheet` (a name) and `decimal`
    ("." or ",") are needed only where the file leaves a doubt. A doubt or a bad answer raises
    ValueError with the row, the value and the fix. Only empty rows are skipped.
    """
    if column is not None:
        checks.instance("column", column, str)
    table = find_table(read_rows(source, sheet, decimal, encoding), column)
    index = table.choose(column)
    table.refuse_ragged_rows(index)
    values = read_amounts(table.rows, index, table.name(index), decimal)
    refuse_totals(table.rows, index, values)
    return np.array(values, dtype=np.float64)


def survey_columns(
    source: Source, *, sheet: str | None = None, decimal: str | None = None, encoding: str = "utf-8"
) -> tuple[str, ...]:
    """The names of the columns that hold numbers, as `read_willingness_to_pay` takes them."""
    table = find_table(read_rows(source, sheet, decimal, encoding), None)
    return tuple(dict.fromkeys(map(table.name, table.numeric)))
