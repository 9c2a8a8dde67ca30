"""The queue of uploaded recordings. Each job is a folder, so that all of it survives a restart."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Condition, Thread
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from demeanor.core.errors import InputError
from demeanor.core.files import replacing
from demeanor.core.options import Options
from demeanor.report.folder import sweep
from demeanor.study.task import Task
from demeanor.study.worker import Worker

_RECORD = "job.json"
_UPLOADING = ".uploading-"


class Job(BaseModel):
    id: str
    name: str = Field(description="The file's name, as it was uploaded.")
    created: float = Field(description="Seconds since 1970.")
    options: Options
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = Field(0, description="From 0 to 1.")
    seconds_left: float | None = None
    error: str | None = None

    @property
    def file_name(self) -> str:
        """A name that any file system takes, and that keeps the suffix."""
        return "upload-" + re.sub(r"[^\w.() -]", "_", self.name)[-50:].rstrip(". ")


class Jobs:
    """`settings` are arguments of `Analyzer` that hold for every job."""

    def __init__(self, folder: Path, settings: dict[str, Any]) -> None:
        self.folder, self.settings = folder.absolute(), settings
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._lock = FileLock(folder / ".lock", thread_local=False)
        try:
            self._lock.acquire(timeout=0)
        except Timeout as error:
            raise InputError(folder, "another server is using this folder") from error
        for leftover in folder.glob(f"{_UPLOADING}*"):
            shutil.rmtree(leftover)
        self._jobs: dict[str, Job] = {}
        for path in folder.glob(f"*/{_RECORD}"):
            with suppress(ValidationError):
                if (job := Job.model_validate_json(path.read_bytes())).id == path.parent.name:
                    self._jobs[job.id] = job
                    sweep(path.parent)
        self._changed, self._worker, self._closed = Condition(), Worker(), False
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()

    def all(self) -> list[Job]:
        with self._changed:
            return sorted(self._jobs.values(), key=lambda job: job.created)

    def get(self, id_: str) -> Job | None:
        return self._jobs.get(id_)

    def result_folder(self, job: Job) -> Path:
        return self.folder / job.id / "result"

    @contextmanager
    def adding(self, name: str, options: Options) -> Iterator[tuple[Job, Path]]:
        """Yield where to write the upload. The job exists only once the block has succeeded."""
        job = Job(id=uuid.uuid4().hex, name=name, created=time.time(), options=options)
        (scratch := self.folder / f"{_UPLOADING}{job.id}").mkdir()
        try:
            yield job, scratch / job.file_name
            self._save(job, scratch)
            scratch.rename(self.folder / job.id)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        with self._changed:
            self._jobs[job.id] = job
            self._changed.notify_all()

    def cancel(self, job: Job) -> None:
        with self._changed:
            if job.state in ("queued", "running"):
                if job.state == "running":
                    self._worker.stop()
                    self._worker = Worker()
                job.state, job.seconds_left = "cancelled", None
                self._save(job)
                sweep(self.folder / job.id)

    def retry(self, job: Job) -> None:
        with self._changed:
            if job.state in ("failed", "cancelled"):
                job.state, job.progress, job.error = "queued", 0, None
                self._save(job)
                self._changed.notify_all()

    def delete(self, job: Job) -> None:
        with self._changed:
            self.cancel(job)
            if self._jobs.pop(job.id, None):  # renamed first, so that a kill leaves no half of it
                shutil.rmtree((self.folder / job.id).rename(self.folder / f"{_UPLOADING}{job.id}"))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._worker.stop()
            self._changed.notify_all()
        self._thread.join()
        self._lock.release()

    def _save(self, job: Job, folder: Path | None = None) -> None:
        path = (folder or self.folder / job.id) / _RECORD
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.write(job.model_dump_json())
            file.flush()
            os.fsync(file.fileno())

    def _work(self) -> None:
        while True:
            with self._changed:
                while (
                    not (queued := [j for j in self.all() if j.state == "queued"])
                    and not self._closed
                ):
                    self._changed.wait()
                if self._closed:
                    return
                # Running is never saved: after a restart the job is simply queued again.
                job, worker = queued[0], self._worker
                job.state = "running"
            self._run(job, worker)

    def _run(self, job: Job, worker: Worker) -> None:
        file, started = self.folder / job.id / job.file_name, time.monotonic()

        def progress(what: str, done: float, total: float | None) -> None:
            if what == file.name and total and job.state == "running":
                job.progress = share = round(min(done / total, 0.99), 3)
                spent = time.monotonic() - started
                job.seconds_left = round(spent * (1 - share) / share) if share > 0.02 else None

        settings = self.settings | job.options.model_dump()
        task = Task(file=file, folder=self.result_folder(job), settings=settings)
        outcome = worker.perform(task, progress)
        with self._changed:
            if worker is self._worker and not self._closed:
                job.state, job.seconds_left = "failed" if outcome.error else "done", None
                job.progress, job.error = (
                    1,
                    outcome.error and outcome.error.replace(str(file), job.name),
                )
                with suppress(OSError):  # a full disk: it runs again after a restart
                    self._save(job)
