"""A result's folder: writing it without harm to what is there, and reading it back."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from demeanor.core.errors import InputError
from demeanor.core.result import Moment, Result
from demeanor.report import tables
from demeanor.report.page import write_page

RESULT, REPORT, FACES, PEOPLE = "result.json", "report.html", "faces.csv", "people"
MOVIE, PICTURE, OVERLAY = "preview.mp4", "preview.jpg", "overlay.mp4"


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` once all of them are written."""
    made = [parent for parent in folder.parents if not parent.exists()]
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".demeanor-", dir=folder.parent) as name:
            stage = Path(name) / "result"
            stage.mkdir()
            yield stage
            if not folder.exists():
                stage.rename(folder)
                return
            # Files of the user's own stay; ours that belong to the old result do not.
            for old in (
                *(folder / name for name in (MOVIE, PICTURE, OVERLAY)),
                *folder.glob(f"{PEOPLE}/P*.jpg"),
            ):
                if not (stage / old.relative_to(folder)).exists():
                    old.unlink(missing_ok=True)
            for path in sorted(stage.rglob("*.*"), key=lambda path: path.name == RESULT):
                (target := folder / path.relative_to(stage)).parent.mkdir(exist_ok=True)
                path.replace(target)
    finally:
        for parent in made:
            if not any(parent.iterdir()):
                parent.rmdir()


def keep_media(folder: Path, stage: Path) -> None:
    for name in MOVIE, PICTURE, OVERLAY:
        if (folder / name).exists():
            shutil.copy(folder / name, stage)


def write_result(folder: Path, result: Result, moments: Iterable[Moment]) -> None:
    """Write every file. The page takes in the preview, if the folder holds one."""
    for person, picture in result.thumbnails.items():
        (folder / PEOPLE).mkdir(exist_ok=True)
        (folder / PEOPLE / f"{person}.jpg").write_bytes(picture)
    tables.write_faces(folder / FACES, result.faces)
    tables.write_segments(folder / "segments.csv", result)
    tables.write_timeline(folder / "timeline.csv", moments)
    tables.write_cues(folder / "cues.csv", result)
    preview = next((folder / name for name in (MOVIE, PICTURE) if (folder / name).exists()), None)
    write_page(folder / REPORT, result, preview)
    (folder / RESULT).write_text(result.model_dump_json(indent=1), encoding="utf-8")


def read_json(folder: Path) -> Result:
    """A stored result without its face table and thumbnails."""
    try:
        return Result.model_validate_json((folder / RESULT).read_bytes())
    except OSError as error:
        raise InputError(folder, f"holds no {RESULT}") from error
    except ValidationError as error:
        raise InputError(
            folder / RESULT, "not a result that this version of Demeanor can read"
        ) from error


def read_result(folder: Path) -> Result:
    result = read_json(folder)
    try:
        faces = tables.read_faces(folder / FACES)
    except (OSError, ValueError) as error:
        raise InputError(folder / FACES, "missing, or changed since Demeanor wrote it") from error
    pictures = {path.stem: path.read_bytes() for path in folder.glob(f"{PEOPLE}/P*.jpg")}
    return result.model_copy(update={"faces": faces, "thumbnails": pictures})
