"""A study's design: which events each recording holds, and who takes part in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from demeanor.core.errors import InputError
from demeanor.core.reading import Record
from demeanor.media.table import Row, folded, read_table

FILE = {"file": ["file name", "recording", "video", "path", "media"]}
PERSON = {"person": ["speaker"]}
TIMES = {
    "start": ["begin", "onset", "from", "start time", "begin time"],
    "end": ["stop", "offset", "to", "end time", "stop time"],
}
_LABELS = ["label", "event", "question", "stimulus", "condition", "picture"]


class Event(Record):
    start: float
    end: float
    label: str
    traits: dict[str, str] = {}  # the table's other columns


class Participant(Record):
    person: str | None = None  # by id or name; None for the recording's obvious subject
    profile: Path | None = None
    traits: dict[str, str] = {}


class Design(Record):
    """Of one recording."""

    events: list[Event] = []
    participants: list[Participant] = []


def _parts(name: str) -> tuple[str, ...]:
    path = PurePosixPath(folded(name).replace("\\", "/"))
    return tuple(part for part in path.parts if part != "..")


class Names:
    """Finds a file as a table names it: in any case, with any folders, with or without suffix."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files, self.unknown = files, list[str]()
        self._index: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for file in files:
            for parts in {_parts(str(f.absolute())) for f in (file, file.parent / file.stem)}:
                for start in range(len(parts)):
                    self._index[parts[start:]].append(file)

    def __call__(self, row: Row) -> Sequence[Path]:
        """A table without a column of files speaks of every file."""
        return self.named(row.text("file"), row) if "file" in row.cells else self._files

    def named(self, name: str, row: Row) -> Sequence[Path]:
        parts = _parts(name)
        # A path from another machine ends as ours does, but starts elsewhere.
        starts = range(len(parts)) if parts[:1] == ("/",) or ":" in name[:2] else [0]
        found = next((f for at in starts if (f := self._index.get(parts[at:]))), [])
        if len(found) > 1:
            raise row.error(f"{name} could be {found[0]} or {found[1]}: give more of its path")
        if not found and name not in self.unknown:
            self.unknown.append(name)
        return found


def _others(row: Row, *known: str) -> dict[str, str]:
    return {name: text for name, text in row.cells.items() if name not in ("file", *known)}


def event_rows(path: Path) -> Iterator[tuple[Row, Event]]:
    for row in read_table(path, FILE | TIMES | {name: [] for name in _LABELS}, list(TIMES)):
        if not (label := next((name for name in _LABELS if name in row.cells), None)):
            raise InputError(path, "has no column called label")
        span, traits = row.span(), _others(row, *TIMES, label)
        yield row, Event(start=span.start, end=span.end, label=row.text(label), traits=traits)


def _participant_rows(path: Path) -> Iterator[tuple[Row, Participant]]:
    for row in read_table(path, FILE | PERSON | {"profile": [], "group": []}, ["file"]):
        profile = row.cells.get("profile")
        yield row, Participant(
            person=row.cells.get("person") or None,
            profile=path.absolute().parent / profile.replace("\\", "/") if profile else None,
            traits=_others(row, "person", "profile"),
        )  # fmt: skip


def read_designs(
    files: Sequence[Path], events: Path | None, participants: Path | None
) -> tuple[dict[Path, Design], list[str]]:
    """Each file's design, in which only the given tables are set, and what did not match."""
    parts: dict[Path, dict[str, list[object]]] = {file: {} for file in files}
    warnings = []
    for field, path, rows in (
        ("events", events, event_rows),
        ("participants", participants, _participant_rows),
    ):
        if path is None:
            continue
        names = Names(files)
        for part in parts.values():
            part[field] = []
        for row, item in rows(path):
            for file in names(row):
                parts[file][field].append(item)
        if not any(part[field] for part in parts.values()):
            raise InputError(
                path, f"names none of the inputs: its first file is {names.unknown[0]}"
            )
        if unknown := names.unknown:
            warnings.append(f"{path}: {len(unknown)} file(s) are no inputs, such as {unknown[0]}")
        if left := [file for file, part in parts.items() if not part[field]]:
            warnings.append(f"{path}: {len(left)} input(s) have no row, such as {left[0]}")
    return {file: Design.model_validate(part) for file, part in parts.items()}, warnings
