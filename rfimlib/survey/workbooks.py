"""Rows from Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from rfimlib.survey.amounts import currency_in
from rfimlib.survey.cells import Cell, CellBudget, Number, Row, TooLargeError

_XLSX, _XLS = SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNZIPPED_BYTES = 50_000_000
_LONGEST_TEXT = 1000  # A workbook can repeat one long text in every cell at no cost in size.

Sheets = Iterator[tuple[str, Iterator[Row]]]


def workbook_sheets(data: bytes) -> dict[str, list[Row]]:
    budget = CellBudget()
    sheets = _xlsx_sheets(data) if data.startswith(_XLSX) else _xls_sheets(data)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
            return {name: list(budget.filled_rows(rows)) for name, rows in sheets}
    except (TooLargeError, ImportError):
        raise
    except Exception as error:  # The readers have no common error for a damaged file.
        raise ValueError(
            "source is not a readable Excel workbook: it may be damaged, locked with a password "
            "or of another format. Save it again as .xlsx or 'CSV UTF-8'."
        ) from error


def _cell(value: object, number_format: str, formula: str = "") -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)[:_LONGEST_TEXT].strip()
    # [$€-407] shows €, [$-407] shows nothing, and _€ is padding as wide as a €.
    visible = re.sub(r'\[\$|-\w+\]|_.|["\\]', "", number_format[:255])
    if "%" in visible:
        return f"{100 * value:g}%"
    return Number(float(value), currency_in(visible), formula)


def _xlsx_sheets(data: bytes) -> Sheets:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile stops at a member's declared size, so the declaration can be trusted.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise TooLargeError(f"unzips to more than {MAX_UNZIPPED_BYTES:,} bytes")
        # Programs that cannot compute formulas store 0 as the result and set this flag.
        stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")

    def cell(result: Any, typed: Any) -> Cell:
        formula = str(getattr(typed.value, "text", typed.value)) if typed.data_type == "f" else ""
        missing = result.value is None and result.data_type != "str"
        if formula and (missing or (stale and result.value == 0)):
            return formula[:_LONGEST_TEXT]
        return _cell(result.value, result.number_format or "", formula[:_LONGEST_TEXT])

    def rows(results: Any, typed: Any) -> Iterator[Row]:
        results.reset_dimensions()  # A wrong declared size would cut rows off.
        typed.reset_dimensions()
        for number, pair in enumerate(zip(results.rows, typed.rows, strict=True), 1):
            yield Row(number, list(map(cell, *pair)))

    with (
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as results,
        closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
    ):
        for sheet, typed in zip(results.worksheets, formulas.worksheets, strict=True):
            yield sheet.title, rows(sheet, typed)


def _xls_sheets(data: bytes) -> Sheets:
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

    with xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    ) as book:
        for sheet in book:
            numbered = enumerate(sheet.get_rows(), 1)
            yield sheet.name, (Row(number, list(map(cell, row))) for number, row in numbered)
