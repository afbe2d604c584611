"""Lines from Excel workbooks."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from zipfile import ZipFile

from rfimlib._base.quiet import silenced
from rfimlib.survey.amounts import Cell, Number, currency_in

Lines = Iterator[Sequence[Cell]]
"""Tuples from a workbook. Lists from text, where a cell can slip into the next column."""
Sheet = Callable[[str | None], Lines]
"""Reads the rows afresh, given the decimal mark if that is known."""
_LONGEST_TEXT = 1000  # A workbook can repeat one long text in every cell at no cost in size.


@contextmanager
def readable() -> Iterator[None]:
    try:
        with silenced("openpyxl"):  # About styles and extensions.
            yield
    except Exception as error:  # The readers have no common error for a damaged file.
        raise ValueError(
            "the file is not a readable Excel workbook or zipped CSV: it may be damaged, locked "
            "with a password or of another format. Save it again as .xlsx or “CSV UTF-8”."
        ) from error


def _cell(value: object, number_format: str, formula: str = "") -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)[:_LONGEST_TEXT].strip()
    # [$€-407] shows €, [$-407] shows nothing, and _€ is padding as wide as a €.
    visible = re.sub(r'\[\$|-\w+\]|_.|["\\]', "", number_format[:255])
    if "%" in visible:
        return f"{100 * value:g}%"
    return Number(float(value), currency_in(visible), formula)


def xlsx_sheets(data: bytes) -> dict[str, Sheet]:
    from openpyxl import load_workbook

    def cell(result: Any, typed: Any) -> Cell:
        formula = str(getattr(typed.value, "text", typed.value)) if typed.data_type == "f" else ""
        missing = result.value is None and result.data_type != "str"
        if formula and (missing or (stale and result.value == 0)):
            return formula[:_LONGEST_TEXT]
        return _cell(result.value, result.number_format or "", formula[:_LONGEST_TEXT])

    def rows(name: str, _: object) -> Lines:
        with readable():
            for book in results, formulas:
                book[name].reset_dimensions()  # A wrong declared size would cut rows off.
            for pair in zip(results[name].rows, formulas[name].rows, strict=True):
                yield tuple(map(cell, *pair))

    with readable():
        results = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(data), read_only=True)
        # Programs that cannot compute formulas store 0 as the result and set this flag.
        stale = b'fullCalcOnLoad="1"' in ZipFile(io.BytesIO(data)).read("xl/workbook.xml")
    return {sheet.title: partial(rows, sheet.title) for sheet in results.worksheets}


def xls_sheets(data: bytes) -> dict[str, Sheet]:
    import xlrd

    def cell(stored: Any) -> Cell:
        if stored.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(stored.value, book.datemode))
        if stored.ctype == xlrd.XL_CELL_BOOLEAN:
            return str(bool(stored.value))
        if stored.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[stored.value])
        if not stored.value and stored.ctype != xlrd.XL_CELL_NUMBER:
            return "=…" if stored.ctype == xlrd.XL_CELL_TEXT else ""  # Only formulas leave "".
        style = book.format_map.get(book.xf_list[stored.xf_index].format_key)
        return _cell(stored.value, (style and style.format_str) or "")

    def rows(name: str, _: object) -> Lines:
        with readable():
            yield from (tuple(map(cell, row)) for row in book.sheet_by_name(name).get_rows())

    with readable():
        options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), **options)
    return {name: partial(rows, name) for name in book.sheet_names()}
