"""The API of a finished job: its result and files, its people, and corrections."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from demeanor.api import load, save
from demeanor.core.labels import Emotion
from demeanor.core.profile import Profile
from demeanor.core.result import Person, Result, Timed
from demeanor.pipeline import editing
from demeanor.pipeline.subject import Roll
from demeanor.report import exports
from demeanor.report.folder import read_json
from demeanor.study import moments
from demeanor.study.adapting import Example, adapt
from demeanor.web.queue import TheJob, TheJobs, problems

_editing = Lock()
_BINARY: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {}}}}
router = APIRouter(
    prefix="/api/jobs/{job_id}", tags=["results"], responses=problems(400, 404, 409, 422)
)


def _folder(job: TheJob, jobs: TheJobs) -> Path:
    if job.state != "done":
        raise HTTPException(409, f"the job is {job.state}, so it has no result")
    return jobs.result_folder(job)


Folder = Annotated[Path, Depends(_folder)]


def downloads(folder: Path) -> list[str]:
    return sorted(p.name for p in folder.iterdir() if p.is_file() and not p.name.startswith("."))


@router.get("/result")
def result(folder: Folder) -> Result:
    return read_json(folder)


@router.get("/files/{name}", response_class=FileResponse, responses=_BINARY)
def file(name: str, folder: Folder) -> FileResponse:
    """One of the result's files, such as report.html, segments.csv or preview.mp4."""
    if name not in downloads(folder):
        raise HTTPException(404, "the result has no such file")
    return FileResponse(folder / name, filename=name)


@router.get("/export/{format_name}", response_class=Response, responses=_BINARY)
def export(format_name: str, folder: Folder, job: TheJob) -> Response:
    """In a format of `demeanor export`. Several files come as a zip archive."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        stem = job.file_name.removeprefix("upload-")
        paths = exports.export(load(folder), [format_name], Path(scratch), stem)
        name, content = paths[0].name, paths[0].read_bytes()
        if len(paths) > 1:
            with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
                for path in paths:
                    archive.write(path, path.name)
            name, content = f"{stem}.zip", buffer.getvalue()
    headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(name)}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


class Naming(BaseModel):
    person: str
    name: str = Field(max_length=200, description="Empty to take the name away.")


class Merging(BaseModel):
    person: str
    other: str = Field(description="Becomes part of `person`.")


class Correction(Timed):
    label: Emotion


def _edit(folder: Path, change: Callable[[Result], Result]) -> list[Person]:
    with _editing:
        save(changed := change(load(folder)), folder)
    return changed.people


@router.post("/name")
def name_person(naming: Naming, folder: Folder) -> list[Person]:
    return _edit(folder, lambda result: editing.rename(result, naming.person, naming.name))


@router.post("/merge")
def merge_people(merging: Merging, folder: Folder) -> list[Person]:
    def merged(result: Result) -> Result:
        changed = editing.merge(result, merging.person, merging.other)
        moments.follow_merge(folder, result, merging.person, merging.other)
        return changed

    return _edit(folder, merged)


@router.get("/corrections")
def corrections(folder: Folder) -> list[Correction]:
    return [
        Correction(start=e.span.start, end=e.span.end, person=e.person or "", label=e.emotion)
        for e in moments.corrections(folder, read_json(folder))
        if e.emotion
    ]


@router.post("/corrections")
def correct(correction: Correction, folder: Folder) -> list[Correction]:
    """Say what a moment really shows. It replaces an earlier correction of the same moment."""
    with _editing:
        stored, (start, end) = read_json(folder), (correction.start, correction.end)
        if not start < end <= stored.source.duration + 0.01:
            raise HTTPException(400, "that is no moment of this recording")
        new = Example(stored, correction.label, start, end, Roll.of(stored).find(correction.person))
        old = moments.corrections(folder, stored)
        kept = [e for e in old if (e.span, e.person) != (new.span, new.person)]
        moments.save_corrections(folder, [*kept, new])
    return corrections(folder)


@router.get("/profile/{person}")
def profile(person: str, folder: Folder) -> Profile:
    """A profile fitted to this person's corrections, for `demeanor analyze --profile`."""
    who = Roll.of(stored := load(folder)).find(person)
    return adapt([e for e in moments.corrections(folder, stored) if e.person == who])
