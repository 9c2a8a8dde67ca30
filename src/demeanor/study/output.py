"""The output folder of a study: a folder per input, and summary.csv over all that it holds."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from demeanor.api import source_path
from demeanor.core.errors import InputError
from demeanor.core.files import replacing
from demeanor.report.folder import RESULT, read_json
from demeanor.report.tables import SUMMARY, summary_rows, write_csv

SUMMARY_FILE = "summary.csv"


def _is_of(folder: Path, file: Path) -> bool:
    try:
        return read_json(folder).source.path == source_path(file)
    except InputError:
        return False


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self._summary = folder, folder / SUMMARY_FILE
        if folder.exists() and not folder.is_dir():
            raise InputError(folder, "a file, where a folder for the results is needed")
        if self._summary.exists():
            with self._summary.open("rb") as file:
                header = file.readline(4096)
            if b"fused_emotion" not in header:
                raise InputError(
                    self._summary, "is not Demeanor's and would be replaced: choose another --out"
                )

    def place(self, file: Path) -> Path:
        """The folder for a file's result: its name, numbered if that is taken by anything else."""
        name = file.name.encode(errors="replace").decode()
        folders = (self.folder / (f"{name} ({n})" if n > 1 else name) for n in count(1))
        return next(folder for folder in folders if not folder.exists() or _is_of(folder, file))

    def summarize(self) -> None:
        def rows() -> Iterator[list[object]]:
            for path in sorted(self.folder.glob(f"*/{RESULT}")):
                with suppress(InputError):  # another program's file of that name
                    yield from summary_rows(read_json(path.parent), path.parent.name)

        with replacing(self._summary) as scratch:
            write_csv(scratch, SUMMARY, rows())
