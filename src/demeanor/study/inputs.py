"""The files that some paths stand for."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from demeanor.media.text import TEXT_SUFFIXES
from demeanor.report.folder import REPORT, RESULT

_MEDIA = """
    3g2 3gp asf avi divx dv f4v flv m2ts m2v m4v mkv mov mp4 mpeg mpg mts mxf ogv ts vob webm wmv
    aac ac3 aif aifc aiff amr ape au caf dss flac m4a m4b mka mp2 mp3 oga ogg opus sph
    w64 wav weba wma wv
"""
_PICTURES = "avif bmp gif heic heif jfif jpeg jpg pgm png ppm tif tiff webp"
PICTURE_SUFFIXES = {f".{suffix}" for suffix in _PICTURES.split()}
SUFFIXES = {f".{suffix}" for suffix in _MEDIA.split()} | PICTURE_SUFFIXES | TEXT_SUFFIXES


def _within(folder: Path, suffixes: Collection[str]) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        if RESULT in files and REPORT in files:  # one of our own results
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(root, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in suffixes)


def find_inputs(
    paths: Iterable[Path], but: Collection[Path] = (), suffixes: Collection[str] = SUFFIXES
) -> list[Path]:
    """Each file once. A folder stands for the media and text under it, or for itself if none."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in (list(_within(path, suffixes)) if path.is_dir() else []) or [path]:
            found.setdefault(file.resolve(), file)
    return [file for resolved, file in found.items() if resolved not in but]
