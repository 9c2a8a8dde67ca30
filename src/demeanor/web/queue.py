"""The API of the queue: uploading, following, cancelling and deleting."""

import os
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from starlette.requests import HTTPConnection

from demeanor.core.limits import MAX_UPLOAD_BYTES
from demeanor.core.options import Options
from demeanor.web.jobs import Job, Jobs


class Problem(BaseModel):
    detail: str


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem} for status in statuses}


def _jobs(connection: HTTPConnection) -> Jobs:
    return connection.app.state.jobs


TheJobs = Annotated[Jobs, Depends(_jobs)]


def _job(job_id: str, jobs: TheJobs) -> Job:
    if (job := jobs.get(job_id)) is None:
        raise HTTPException(404, "there is no such job")
    return job


TheJob = Annotated[Job, Depends(_job)]
router = APIRouter(prefix="/api/jobs", tags=["jobs"], responses=problems(400, 404, 422))
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.post(
    "", status_code=202, responses=problems(413, 415, 507),
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)  # fmt: skip
async def upload(
    request: Request,
    jobs: TheJobs,
    name: Annotated[str, Query(min_length=1, max_length=255, description="The file's name.")],
    fps: float = 5.0,
    language: str | None = None,
    speakers: int | None = None,
) -> Job:
    """Queue a file, sent as the request's body. Once this answers, the job survives a restart."""
    shared = {key: value for key, value in jobs.settings.items() if key in Options.model_fields}
    options = Options.checked(**shared, fps=fps, language=language or None, speakers=speakers)
    too_large = HTTPException(413, f"larger than {MAX_UPLOAD_BYTES // 10**9} GB, the limit")
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as curl --data-binary does")
    if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
        raise too_large
    with jobs.adding(name, options) as (job, path), path.open("wb") as file:
        async for piece in request.stream():
            if file.tell() + len(piece) > MAX_UPLOAD_BYTES:
                raise too_large
            await run_in_threadpool(file.write, piece)
        file.flush()
        await run_in_threadpool(os.fsync, file.fileno())
    return job


@router.get("")
def list_jobs(jobs: TheJobs) -> list[Job]:
    """Oldest first, which is the order in which they run."""
    return jobs.all()


@router.get("/{job_id}")
def get_job(job: TheJob) -> Job:
    return job


@router.post("/{job_id}/cancel")
def cancel(job: TheJob, jobs: TheJobs) -> Job:
    jobs.cancel(job)
    return job


@router.post("/{job_id}/retry")
def retry(job: TheJob, jobs: TheJobs) -> Job:
    """Queue a failed or cancelled job again."""
    jobs.retry(job)
    return job


@router.delete("/{job_id}", status_code=204)
def delete(job: TheJob, jobs: TheJobs) -> None:
    """Delete the recording with all that came from it."""
    jobs.delete(job)
