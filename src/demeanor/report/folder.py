"""A result's folder: writing it without harm to what is there, and reading it back."""

import errno
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from pydantic import ValidationError

from demeanor.core.errors import InputError
from demeanor.core.faces import FaceTable
from demeanor.core.result import Result
from demeanor.core.table import Table
from demeanor.report import tables
from demeanor.report.page import write_page

RESULT, REPORT, PEOPLE, SENSORS = "result.json", "report.html", "people", "sensors.csv"
MOVIE, PICTURE, OVERLAY = "preview.mp4", "preview.jpg", "overlay.mp4"
STAMP = ".done"  # what the result was made from, so that a study need not make it again
_SCRATCH = ".demeanor-"
_STARTING = 2.0  # seconds for which a new scratch folder may be about to get its lock
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def sweep(parent: Path) -> None:
    """Remove the scratch folders that killed runs have left. A live run holds its folder's lock."""
    for scratch in parent.glob(f"{_SCRATCH}*"):
        with suppress(Timeout, OSError):
            if not (stage := scratch / "result").exists():
                others = {path.name for path in scratch.iterdir()} - {"lock"}
                if others or time.time() - scratch.stat().st_mtime < _STARTING:
                    continue
            with FileLock(scratch / "lock", timeout=0):
                shutil.rmtree(stage, ignore_errors=True)
            shutil.rmtree(scratch)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` once all of them are written."""
    made = [parent for parent in folder.parents if not parent.exists()]
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            TemporaryDirectory(prefix=_SCRATCH, dir=folder.parent) as name,
            FileLock(Path(name, "lock")),
        ):
            stage = Path(name, "result")
            stage.mkdir()
            yield stage
            if not folder.exists():
                stage.rename(folder)
                return
            # Files of the user's own stay; ours that belong to the old result do not.
            ours = [folder / name for name in (MOVIE, PICTURE, OVERLAY, SENSORS)]
            (folder / STAMP).unlink(missing_ok=True)
            for old in *ours, *folder.glob(f"{PEOPLE}/P*.jpg"):
                if not (stage / old.relative_to(folder)).exists():
                    old.unlink(missing_ok=True)
            files = (path for path in stage.rglob("*") if path.is_file())
            for path in sorted(files, key=lambda path: (path.name == STAMP, path.name == RESULT)):
                (target := folder / path.relative_to(stage)).parent.mkdir(exist_ok=True)
                path.replace(target)
    except OSError as error:
        if error.errno in _NO_ROOM or _SCRATCH in str(error.filename):  # no name that a user knows
            raise OSError(error.errno, error.strerror, str(folder)) from error
        raise
    finally:
        for parent in made:
            with suppress(OSError):  # it holds something by now
                parent.rmdir()


def keep_media(folder: Path, stage: Path) -> None:
    for name in MOVIE, PICTURE, OVERLAY, STAMP:
        if (folder / name).exists():
            shutil.copy(folder / name, stage)


def preview_in(folder: Path) -> Path | None:
    return next((folder / name for name in (MOVIE, PICTURE) if (folder / name).exists()), None)


def write_result(folder: Path, result: Result) -> None:
    """Write every file. The page takes in the preview, if the folder holds one."""
    for person, picture in result.thumbnails.items():
        (folder / PEOPLE).mkdir(exist_ok=True)
        (folder / PEOPLE / f"{person}.jpg").write_bytes(picture)
    for name, table in tables.every(result).items():
        if name not in ("summary", "acoustics"):  # which result.json holds, and export writes
            tables.write_csv(folder / f"{name}.csv", *table)
    write_page(folder / REPORT, result, preview_in(folder))
    (folder / RESULT).write_text(result.model_dump_json(indent=1), encoding="utf-8")


def read_json(folder: Path) -> Result:
    """A stored result without its timed tables and thumbnails."""
    try:
        return Result.model_validate_json((folder / RESULT).read_bytes())
    except OSError as error:
        raise InputError(folder, f"holds no {RESULT}") from error
    except ValidationError as error:
        cause = "not a result that this version of Demeanor can read"
        raise InputError(folder / RESULT, cause) from error


def read_result(path: Path) -> Result:
    """From a result's folder, or from a file in it."""
    folder = path.parent if path.is_file() else path
    return with_tables(read_json(folder), folder)


def with_tables(result: Result, folder: Path) -> Result:
    """What `read_json` gave, with the timed tables and thumbnails that lie beside it."""
    timed = {}
    for name, kind in ("faces", FaceTable), ("timeline", Table), ("sensors", Table):
        try:
            if name != "sensors" or (folder / SENSORS).exists():
                timed[name] = kind(tables.read_columns(folder / f"{name}.csv"))
        except (OSError, ValueError) as error:
            cause = "missing, or changed since Demeanor wrote it"
            raise InputError(folder / f"{name}.csv", cause) from error
    pictures = {path.stem: path.read_bytes() for path in folder.glob(f"{PEOPLE}/P*.jpg")}
    return result.changed(**timed, thumbnails=pictures)


def results_in(path: Path) -> list[Path]:
    """The result that a path is or lies in, or those of the study that it is."""
    folder = path.parent if path.is_file() else path
    inner = [] if (folder / RESULT).exists() else sorted(folder.glob(f"*/{RESULT}"))
    return [file.parent for file in inner] or [folder]
