"""From a path or an upload to sheets of rows. The content, never the name, tells its kind."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from rfimlib._base import checks
from rfimlib.survey.amounts import readings
from rfimlib.survey.workbooks import Lines, Sheet, readable, xls_sheets, xlsx_sheets

Source = str | os.PathLike[str] | BinaryIO

MAX_BYTES, MAX_UNZIPPED_BYTES = 10_000_000, 50_000_000
TOO_LARGE = "the file {}, which is the limit. Copy the answers to a new file."
_DELIMITERS = "\t;|,"  # The comma is last, since it also occurs within numbers.
_ONE_COLUMN = "\x1f"  # A delimiter that nobody types.
_TEXT_FILE = re.compile(r"(?!__MACOSX).*\.(csv|tsv|txt)$", re.IGNORECASE)
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)


def sheets_of(source: Source, encoding: str | None = None) -> dict[str, Sheet]:
    """By name. A zip's files are its sheets, and a text file is one sheet without a name."""
    data = _read_bytes(source)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return xls_sheets(data)
    if not data.startswith(b"PK\x03\x04"):
        return {"": partial(_text_rows, data, encoding)}
    with readable():
        archive = zipfile.ZipFile(io.BytesIO(data))
    # zipfile stops at a member's declared size, so the declaration can be trusted.
    if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
        raise ValueError(TOO_LARGE.format(f"unzips to more than {MAX_UNZIPPED_BYTES:,} bytes"))
    with readable():
        texts = {name: archive.read(name) for name in filter(_TEXT_FILE.match, archive.namelist())}
    return {n: partial(_text_rows, raw, encoding) for n, raw in texts.items()} or xlsx_sheets(data)


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _read_bytes(file)
    if not hasattr(source, "read") or not isinstance(source.read(0), bytes):
        raise TypeError(f"source must be a path or a binary file, got {checks.shown(source)}")
    if hasattr(source, "seekable") and source.seekable():
        source.seek(0)  # A file may be read once for its columns and again for its answers.
    data = bytearray()
    while chunk := source.read(MAX_BYTES + 1 - len(data)):
        data += chunk
    if len(data) > MAX_BYTES:
        raise ValueError(TOO_LARGE.format(f"is larger than {MAX_BYTES:,} bytes"))
    return bytes(data)


def _decoded(data: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    allowed = ["utf_8", "utf_16", "cp1252"] if encoding is None else [str(encoding)]
    # Every encoding that fits is let through, since its own favourite can garble valid UTF-8.
    fits = from_bytes(data, cp_isolation=allowed, threshold=float("inf"))
    text = min(fits, key=lambda fit: "utf_8" not in fit.could_be_from_charset, default=None)
    if text is None and encoding is not None:
        raise ValueError(f"encoding must be the name of the file's own, got {encoding!r}")
    if text is None or "\0" in str(text):
        raise ValueError("the file is not text or a workbook. Save it as .xlsx or “CSV UTF-8”.")
    return str(text).removeprefix("\ufeff")


def _text_rows(data: bytes, encoding: str | None, decimal: str | None) -> Lines:
    text = _decoded(data, encoding)
    declared = _SEP_LINE.match(text)
    text = text[declared.end() :] if declared else text
    return _split(text, declared[1] if declared else _delimiter(text[:200_000], decimal), True)


def _split(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    lines, done = io.StringIO(text, newline=""), 0
    try:
        for fields in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
            yield list(map(str.strip, fields))
            done += 1
    except csv.Error:
        raise ValueError(f"row {done + 1} has a stray quotation mark, or is too long.") from None


def _delimiter(text: str, decimal: str | None) -> str:
    """The first delimiter that sets numbers apart in about as many rows as any other does."""
    samples = {
        delimiter: list(islice(filter(any, _split(text, delimiter)), 200))
        for delimiter in _DELIMITERS + _ONE_COLUMN
    }
    scores = {
        key: sum((len(row) > 1 or key == _ONE_COLUMN) and any(map(readings, row)) for row in rows)
        for key, rows in samples.items()
    }
    good = (key for key, score in scores.items() if 2 * score >= max(1, *scores.values()))
    best = next(good, max(_DELIMITERS, key=text.count))
    if best not in ("," + _ONE_COLUMN) or not scores[_ONE_COLUMN]:
        return best
    # Whether a line such as 12,5 is two cells. The line above the numbers usually tells.
    lines = [row[0] for row in samples[_ONE_COLUMN]]
    start = next(k for k, line in enumerate(lines) if readings(line))
    doubtful = next((line for line in lines[start:] if "," in line), None)
    if doubtful is None or (start and "," not in lines[start - 1]):
        return _ONE_COLUMN
    if start and re.search(",(?! )", lines[start - 1]):  # Prose has a space after a comma.
        return ","
    if decimal is None:
        raise ValueError(
            f"“{doubtful[:60]}” is one number if the decimal mark is a comma, and two columns if "
            "it is a point. Choose the decimal mark."
        )
    return "," if decimal == "." else _ONE_COLUMN
