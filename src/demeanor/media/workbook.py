"""The cells of an xlsx workbook, as the text that its author saw."""

import io
import zipfile
from collections.abc import Iterator
from datetime import time, timedelta
from pathlib import Path
from typing import Any

from demeanor.core.errors import InputError
from demeanor.core.limits import MAX_HOURS, MAX_TEXT_BYTES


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


def sheets(path: Path) -> Iterator[Iterator[tuple[int, list[str]]]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * MAX_TEXT_BYTES:
                raise InputError(path, "too large a workbook: save the table as CSV")
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(path, "not a readable xlsx workbook") from error
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # which some programs state wrongly
        yield ((line, [*map(_shown, row)]) for line, row in enumerate(sheet.iter_rows(), 1))
