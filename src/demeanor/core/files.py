"""Checking a file before it is read, and writing one so that nobody sees a part of it."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from demeanor.core.errors import InputError

PathLike = str | os.PathLike[str]


def readable(given: PathLike) -> Path:
    path = Path(given)
    if not path.is_file():
        raise InputError(path, "a folder, not a file" if path.is_dir() else "no such file")
    if not os.access(path, os.R_OK):
        raise InputError(path, "no permission to read it")
    if not path.stat().st_size:
        raise InputError(path, "the file is empty")
    return path


def check_ours(path: Path, sign: str) -> None:
    """Refuse to replace a file that does not have our sign near its start."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        if sign.encode() not in file.read(4096):
            raise InputError(path, "is not Demeanor's and would be replaced: choose another --out")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
