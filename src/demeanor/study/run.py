"""Analyzing many files into one folder, and skipping those that are done."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from demeanor.api import FOR_FILE
from demeanor.core.errors import DemeanorError
from demeanor.core.files import PathLike, readable
from demeanor.core.profile import Profile
from demeanor.core.progress import Progress, silent
from demeanor.core.result import source_path
from demeanor.pipeline.toolkit import MOST_WORKERS, cores
from demeanor.report.folder import sweep
from demeanor.study.design import Design, read_designs
from demeanor.study.inputs import find_inputs
from demeanor.study.output import Output
from demeanor.study.pool import outcomes
from demeanor.study.task import Task

_START = 200_000  # what any file costs, counted in bytes of its size


@dataclass
class Study:
    """How a run went."""

    folders: dict[Path, Path] = field(default_factory=dict)  # of each input that has a result
    skipped: int = 0  # of those, how many had it before
    failed: dict[Path, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class _Tally:
    """The progress of all tasks as one figure, in which each counts by the size of its file."""

    def __init__(self, tasks: Sequence[Task], progress: Progress) -> None:
        self._sizes = {task.folder: _size(task) for task in tasks}
        self._total, self._progress = sum(self._sizes.values()), progress
        self._name = f"{len(tasks)} files" if len(tasks) != 1 else tasks[0].file.name
        self._shares: dict[Path, float] = dict.fromkeys(self._sizes, 0)
        self._done = 0.0

    def hear(self, task: Task, what: str, done: float, total: float | None) -> None:
        if what != task.file.name:  # a download
            self._progress(what, done, total)
        elif total:
            share = min(done / total, 1)
            self._done += (share - self._shares[task.folder]) * self._sizes[task.folder]
            self._shares[task.folder] = share
            self._progress(self._name, self._done, self._total)


def _size(task: Task) -> int:
    return _START + (task.file.stat().st_size if task.file.is_file() else 0)


def _extras(given: dict[str, Any], design: Design) -> dict[str, Any]:
    """A participant's own profile goes before the one for everyone."""
    profiled = [participant for participant in design.participants if participant.profile]
    if len(profiled) > 1:
        raise DemeanorError("the participants table gives one recording several profiles")
    if profiled:
        given = given | {"profile": profiled[0].profile}
        given |= {"subject": profiled[0].person} if profiled[0].person else {}
    if "profile" in given:
        Profile.load(Path(given["profile"]))  # refused before the work
    return given


def analyze_study(
    inputs: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    events: PathLike | None = None,
    participants: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Study:
    """Analyze files and folders into `out`, with any arguments of `Analyzer` and its `analyze`.

    `events` and `participants` are tables. `scheduler` is the address of a Dask cluster to use
    instead of `workers` processes here.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    output = Output(Path(out))
    files = find_inputs(map(Path, paths), but=output.own_files())
    extras = {n: v for n in FOR_FILE if (v := options.pop(n, None)) is not None and v is not False}
    for name in {"transcript", "sensors"} & set(extras) if len(files) > 1 else ():
        raise DemeanorError(f"--{name} belongs to one recording, and there are several inputs")
    if "transcript" in extras:
        readable(extras["transcript"])
    given, warnings = read_designs(files, *(Path(t) if t else None for t in (events, participants)))
    stored = output.designs()
    designs = {
        path: stored.get(path, Design()).changed(**{n: getattr(d, n) for n in d.model_fields_set})
        for path, d in ((source_path(file), design) for file, design in given.items())
    }
    tasks = [
        Task(
            file=file,
            folder=place,
            settings=options,
            extras=_extras(extras, designs[source_path(file)]),
        )
        for file, place in zip(files, output.places(files), strict=True)
    ]
    done = {task.file: task.folder for task in tasks if task.is_done()}
    study = Study(done, len(done), warnings=warnings)
    todo = sorted((task for task in tasks if task.file not in done), key=_size, reverse=True)
    workers = max(1, min(workers or min(cores(), MOST_WORKERS), len(todo)))
    threads = {"threads": 1 if scheduler else options.get("threads") or max(1, cores() // workers)}
    todo = [task.changed(settings=options | threads) for task in todo]
    tally = _Tally(todo, progress)
    try:
        listeners = [partial(tally.hear, task) for task in todo]
        with closing(outcomes(todo, workers, scheduler, listeners)) as ended:
            for task, outcome in ended:
                tally.hear(task, task.file.name, 1, 1)
                if outcome.fatal:
                    raise DemeanorError(outcome.error)
                if outcome.error:
                    study.failed[task.file] = outcome.error
                else:
                    study.folders[task.file] = task.folder
    finally:
        sweep(output.folder)
        if study.folders:
            study.warnings += output.summarize(designs)
    study.folders = {file: study.folders[file] for file in files if file in study.folders}
    return study
