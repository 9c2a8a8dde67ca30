"""The cells of an xlsx workbook, as the text that its author saw."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import time, timedelta
from pathlib import Path
from typing import Any

from demeanor.core.errors import InputError
from demeanor.core.limits import MAX_HOURS, MAX_TEXT_BYTES

MOST_ROWS = 2**20


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    if isinstance(value, timedelta):
        # A spreadsheet takes a typed 1:30 for hours and minutes. Whoever typed it meant 90 s.
        typed = "s" not in cell.number_format.lower() or value >= timedelta(hours=MAX_HOURS)
        value = round(value.total_seconds() / (60 if typed else 1), 3)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its code raise
        raise InputError(path, "not a readable xlsx workbook") from error


def _rows(path: Path, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    with _parsing(path):
        sheet.reset_dimensions()  # which some programs state wrongly
        for line, row in enumerate(sheet.iter_rows(), 1):
            if line > MOST_ROWS:
                raise InputError(path, "has more rows than a workbook can")
            yield line, [*map(_shown, row)]


def sheets(path: Path) -> list[Iterator[tuple[int, list[str]]]]:
    from openpyxl import load_workbook

    with _parsing(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * MAX_TEXT_BYTES:
                raise InputError(path, "too large a workbook: save the table as CSV")
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        return [_rows(path, sheet) for sheet in book.worksheets]
