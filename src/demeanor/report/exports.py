"""A stored result in other tools' formats."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from demeanor.core.errors import DemeanorError, InputError, needs_extra
from demeanor.core.faces import POSE
from demeanor.core.files import replacing
from demeanor.core.result import Result
from demeanor.report import tables, tiers
from demeanor.report.emotionml import write_emotionml

SHEET_ROWS = 1_048_575  # under the header
Writer = Callable[[Path], object]


def frames(result: Result) -> dict[str, Any]:
    with needs_extra("export"):
        from pandas import DataFrame

    return {n: DataFrame(list(rows), columns=h) for n, (h, rows) in tables.every(result).items()}


def _write_xlsx(path: Path, result: Result) -> None:
    """A sheet per table, and further ones for a table that is longer than a sheet."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def cell(value: object) -> object:
        return tables.cell(ILLEGAL_CHARACTERS_RE.sub(" ", value) if type(value) is str else value)

    book = Workbook(write_only=True)
    for name, (header, all_rows) in tables.every(result).items():
        rows = iter(all_rows)
        first = list(islice(rows, 1))
        while first or name not in book:
            sheet = book.create_sheet(name)
            sheet.freeze_panes = "A2"
            for row in chain([header], first, islice(rows, SHEET_ROWS - 1)):
                sheet.append([*map(cell, row)])
            first = list(islice(rows, 1))
    book.save(path)


def _write_openface(path: Path, result: Result) -> None:
    """`frame` counts readings, from 1, and `face_id` counts people, from 0."""
    faces = result.faces
    measured = [name for name in faces.header if name in POSE or name.startswith("AU")]
    columns = {
        "frame": np.unique(faces["time"], return_inverse=True)[1] + 1,
        "face_id": np.array([int(person[1:]) - 1 for person in faces["person"]]),
        "timestamp": faces["time"],
        "confidence": faces.columns.get("quality", faces["time"]),
        "success": np.ones(len(faces), int),
        **{name: faces[name] for name in measured},
    }
    tables.write_csv(path, list(columns), zip(*(c.tolist() for c in columns.values()), strict=True))


_ONE_FILE: dict[str, tuple[str, Callable[[Path, Result], None]]] = {
    "xlsx": ("xlsx", _write_xlsx),
    "eaf": ("eaf", tiers.write_eaf),
    "textgrid": ("TextGrid", tiers.write_textgrid),
    "vtt": ("vtt", tiers.write_vtt),
    "srt": ("srt", tiers.write_srt),
    "emotionml": ("emotionml", write_emotionml),
    "openface": ("openface.csv", _write_openface),
}
FORMATS = (*_ONE_FILE, "parquet", "acoustics")
_TIMED = ("eaf", "textgrid", "vtt", "srt")
_OTHER_NAMES = {"elan": "eaf", "praat": "textgrid", "webvtt": "vtt", "excel": "xlsx"}


def _writers(result: Result, name: str) -> Iterator[tuple[str, Writer]]:
    """With the end of each file's name."""
    if name == "parquet":
        with needs_extra("export"):
            import_module("pyarrow")
        yield from ((f"{n}.parquet", frame.to_parquet) for n, frame in frames(result).items())
    elif name == "acoustics":
        yield "acoustics.csv", lambda path: tables.write_csv(path, *tables.acoustics(result))
    elif name not in _ONE_FILE:
        raise DemeanorError(f"{name!r} is not one of the formats: {', '.join(FORMATS)}")
    elif name in _TIMED and not result.source.duration:
        raise InputError(result.source.path or "the text", f"has no times, which {name} needs")
    else:
        yield _ONE_FILE[name][0], lambda path: _ONE_FILE[name][1](path, result)


def formats_for(result: Result) -> list[str]:
    """Those that this result, and this install, allow."""
    unfit = [*_TIMED * (not result.source.duration), *["parquet"] * (not find_spec("pyarrow"))]
    return [name for name in FORMATS if name not in unfit]


def export(
    result: Result, formats: Sequence[str], folder: Path, stem: str, *, replace: bool = False
) -> list[Path]:
    """Write the files. One that exists may have been edited since, so it needs `replace`."""
    names = (name.strip().lstrip(".").lower() for given in formats for name in given.split(","))
    files = {
        folder / f"{stem}.{ending}": write
        for name in names
        for ending, write in _writers(result, _OTHER_NAMES.get(name, name))
    }
    if not replace and (there := [path for path in files if path.exists()]):
        raise InputError(there[0], "exists: choose another --out, or replace it with --force")
    for path, write in files.items():
        with replacing(path) as scratch:
            write(scratch)
    return list(files)
