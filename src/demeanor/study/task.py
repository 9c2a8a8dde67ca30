"""One file's analysis as plain data, so that any process or machine can carry it out."""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from demeanor.core.errors import DemeanorError, InputError, one_line
from demeanor.core.progress import Progress, silent
from demeanor.core.reading import Record

if TYPE_CHECKING:
    from demeanor.api import Analyzer


class Outcome(Record):
    error: str | None = None  # one line
    fatal: bool = False  # the next file would fare no better


class Task(Record):
    """`settings` are arguments of `Analyzer`, and `extras` those of its `analyze`."""

    file: Path
    folder: Path
    settings: dict[str, Any] = {}
    extras: dict[str, Any] = {}

    def line(self) -> str:
        """As ASCII JSON, which keeps any file name, and means the same in any working folder."""
        return json.dumps(self.model_dump(), default=lambda path: str(path.absolute()))

    def analyzer(self) -> "Analyzer":
        return _analyzer(json.dumps(self.settings, default=str))

    def stamp(self) -> str:
        """A digest of all that the result depends on."""

        def state(path: Path) -> list[object]:
            files = sorted(path.rglob("*")) if path.is_dir() else [path]
            return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]

        toolkit, extras = self.analyzer().toolkit, dict(self.extras)
        for name in {"transcript", "profile", "sensors"} & set(extras):
            extras[name] = state(Path(extras[name]))
        facts = [state(self.file), toolkit.options.model_dump(), toolkit.versions(), extras]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def is_done(self) -> bool:
        from demeanor.report.folder import REPORT, RESULT, STAMP

        with suppress(OSError):
            whole = all((self.folder / name).exists() for name in (RESULT, REPORT))
            return whole and (self.folder / STAMP).read_bytes() == self.stamp().encode()
        return False

    def perform(self, progress: Progress = silent) -> Outcome:
        from demeanor.core.files import readable
        from demeanor.report.folder import STAMP

        try:
            if self.file.is_dir():
                raise InputError(self.file, "holds no video, sound, pictures or text")
            readable(self.file)
            analyzer, stamp = self.analyzer(), self.stamp()
            analyzer.progress = progress
            analyzer.analyze(self.file, out=self.folder, **self.extras)
            (self.folder / STAMP).write_bytes(stamp.encode())
        except (DemeanorError, OSError) as error:
            return Outcome(error=one_line(error), fatal=not isinstance(error, InputError))
        except Exception as error:  # a fault of ours, which should still cost this file only
            return Outcome(error=f"{self.file}: failed unexpectedly: {error!r}")
        return Outcome()


@lru_cache(1)
def _analyzer(settings: str) -> "Analyzer":
    from demeanor.api import Analyzer

    return Analyzer(**json.loads(settings))
