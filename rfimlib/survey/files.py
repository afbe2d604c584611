"""From a path or an upload to rows. The content, never the name, tells the kind of file."""

import os
from pathlib import Path
from typing import BinaryIO

from rfimlib import checks
from rfimlib.survey.amounts import MARKS, readings
from rfimlib.survey.cells import Row, TooLargeError, plain
from rfimlib.survey.text import text_rows
from rfimlib.survey.workbooks import SIGNATURES, workbook_sheets

Source = str | os.PathLike[str] | BinaryIO

MAX_BYTES = 10_000_000


def read_rows(source: Source, sheet: str | None, decimal: str | None, encoding: str) -> list[Row]:
    """The rows that are not empty."""
    checks.instance("encoding", encoding, str)
    if decimal is not None:
        checks.one_of("decimal", decimal, MARKS)
    if sheet is not None:
        checks.instance("sheet", sheet, str)
    data = _read_bytes(source)
    if data.startswith(SIGNATURES):
        return _choose_sheet(workbook_sheets(data), sheet)
    if sheet is not None:
        raise ValueError(f"sheet must be left out for a text file, got {checks.shown(sheet)}")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ValueError(f"encoding must name a codec, got {checks.shown(encoding)}") from None
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        raise ValueError(
            f"line {line}: {data[error.start : error.end]!r} is not {encoding} text. Save the file "
            "as 'CSV UTF-8' or .xlsx, or give its encoding, such as encoding='cp1252' or 'utf-16'."
        ) from None
    return text_rows(text.removeprefix("\ufeff"), decimal)


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _read_bytes(file)
    if not hasattr(source, "read") or not isinstance(source.read(0), bytes):
        raise TypeError(f"source must be a path or a binary file, got {checks.shown(source)}")
    if hasattr(source, "seekable") and source.seekable():
        source.seek(0)  # An upload is read once for its columns and again for its answers.
    data = bytearray()
    while chunk := source.read(MAX_BYTES + 1 - len(data)):
        data += chunk
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"is larger than {MAX_BYTES:,} bytes")
    return bytes(data)


def _choose_sheet(sheets: dict[str, list[Row]], sheet: str | None) -> list[Row]:
    if sheet is not None:
        alike = [name for name in sheets if plain(name) == plain(sheet)]
        return sheets[alike[0] if len(alike) == 1 else checks.one_of("sheet", sheet, sheets)]
    with_numbers = [
        name
        for name, rows in sheets.items()
        if any(readings(cell) for row in rows for cell in row.cells)
    ]
    if len(with_numbers) > 1:
        raise ValueError(
            f"several sheets hold numbers: {', '.join(map(checks.shown, with_numbers))}. "
            "Choose one with sheet=, or save it as a file of its own."
        )
    return sheets[with_numbers[0]] if with_numbers else max(sheets.values(), key=len, default=[])
