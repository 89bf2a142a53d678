"""The sheets of an XLSX workbook, as rows of the text that Excel shows."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import openpyxl

from eiplgrader.errors import InputError
from eiplgrader.formats.tables import MAX_FILE_BYTES, Row


def read_sheets(path: Path, data: bytes) -> dict[str, Iterator[Row]]:
    with _explaining(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > MAX_FILE_BYTES:
        cause = f"unpacked, the workbook is over the limit of {MAX_FILE_BYTES / 1e6:g} MB"
        raise InputError(path, None, cause)
    with _explaining(path):
        sheets = _open(data, computed=False).worksheets
    computed = cache(partial(_open, data, computed=True))
    return {
        sheet.title: _rows(path, sheet, computed)
        for sheet in sheets
        if sheet.sheet_state == "visible"
    }


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise InputError(path, None, f"not a readable .xlsx workbook ({error})") from error


def _open(data: bytes, *, computed: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about styles, which play no part here
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
    for sheet in book.worksheets:
        # Some programs record too small a size, and the rows past it would be lost.
        sheet.reset_dimensions()
    return book


def _rows(path: Path, sheet: Any, computed: Callable[[], Any]) -> Iterator[Row]:
    results = None
    with _explaining(path):
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if results is None and any(cell.data_type == "f" for cell in cells):
                results = computed()[sheet.title].iter_rows(min_row=line)
            if results is not None:
                # An answer that starts with "=" is a formula with no result: keep what was typed.
                cells = [
                    cell if result.value is None or result.data_type == "e" else result
                    for cell, result in zip(cells, next(results), strict=True)
                ]
            # A workbook stores no empty cell, so a row with one cell is not a broken one.
            yield Row(line, [*map(_shown, cells), ""])


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return re.sub("(_x000D_|\r)\n?", "\n", str(value))
