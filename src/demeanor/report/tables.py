"""The CSV files of a result."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from demeanor.core.faces import BOX, FaceTable
from demeanor.core.labels import CHANNELS, EMOTIONS
from demeanor.core.reading import Reading
from demeanor.core.result import Moment, Readings, Result
from demeanor.core.span import covered

_READING = ("emotion", "confidence", "uncertain", "valence", "arousal")
_CHANNELS = (*CHANNELS, "fused")
_READINGS = [
    *(f"{c}_{part}" for c in _CHANNELS for part in _READING),
    "words_polarity",
    "fused_state",
]
SUMMARY = [
    "file", "person", "name", "duration", "speech_seconds", *_READINGS,
    *(f"{channel}_coverage" for channel in _CHANNELS),
    *(f"share_{label}" for label in (*EMOTIONS, "uncertain")), "folder",
]  # fmt: skip


def cell(value: object) -> object:
    """A value as it is written. Text that a spreadsheet would run as a formula gets a quote."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return None if isinstance(value, float) and math.isnan(value) else value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(map(cell, row) for row in rows)


def _reading(reading: Reading | None) -> list[object]:
    return [getattr(reading, part, None) for part in _READING]


def _readings(readings: Readings) -> list[object]:
    cells = [value for channel in _CHANNELS for value in _reading(getattr(readings, channel))]
    return [
        *cells,
        readings.words and readings.words.polarity,
        readings.fused and readings.fused.state,
    ]


def write_segments(path: Path, result: Result) -> None:
    names = {person.id: person.name for person in result.people}
    header = [
        "start",
        "end",
        "person",
        "name",
        "text",
        "translation",
        "overlap",
        "irony",
        *_READINGS,
    ]
    rows = (
        [
            s.start,
            s.end,
            s.person,
            names[s.person],
            s.text,
            s.translation,
            s.overlap,
            s.irony,
            *_readings(s),
        ]
        for s in result.segments
    )
    write_csv(path, header, rows)


def write_timeline(path: Path, moments: Iterable[Moment]) -> None:
    rows = ([time, person, *_reading(reading)] for time, person, reading in moments)
    write_csv(path, ["time", "person", *_READING], rows)


def write_cues(path: Path, result: Result) -> None:
    write_csv(
        path,
        ["start", "end", "person", "cue"],
        ([c.start, c.end, c.person, c.cue] for c in result.cues),
    )


def write_faces(path: Path, faces: FaceTable) -> None:
    parts = (faces.rows(slice(at, at + 4096)) for at in range(0, len(faces), 4096))
    rows = (
        row
        for part in parts
        for row in zip(*(c.tolist() for c in part.columns.values()), strict=True)
    )
    write_csv(path, list(faces.columns), rows)


def read_faces(path: Path) -> FaceTable:
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    columns = dict(zip(header, np.array(rows, object).reshape(-1, len(header)).T, strict=True))
    for name, values in columns.items():
        if name in ("person", "emotion"):
            columns[name] = values.astype(str)
        elif name == "uncertain":
            columns[name] = values == "True"
        else:
            columns[name] = np.where(values == "", "nan", values).astype(
                int if name in BOX else float
            )
    return FaceTable(columns)


def summary_rows(result: Result, folder: str) -> Iterator[list[object]]:
    """A row per person; a file in which nobody was found still has one."""
    file = Path(result.source.path or "").name
    for person in result.people:
        speech = covered(s.span for s in result.segments if s.person == person.id and s.spoken)
        yield [
            file, person.id, person.name, result.source.duration, round(speech, 3), *_readings(person.summary),
            *(getattr(person.coverage, channel) for channel in _CHANNELS),
            *(person.shares.get(label, 0.0) if person.shares else None for label in (*EMOTIONS, "uncertain")),
            folder,
        ]  # fmt: skip
    if not result.people:
        yield [file, None, None, result.source.duration, *[None] * (len(SUMMARY) - 5), folder]
