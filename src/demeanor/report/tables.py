"""A result as tables, and those as CSV files."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.faces import BOX
from demeanor.core.files import check_ours, replacing
from demeanor.core.labels import CHANNELS, EMOTIONS
from demeanor.core.result import Balance, Body, Readings, Result, VocalRange
from demeanor.core.span import covered
from demeanor.core.table import Table

Rows = tuple[list[str], Iterable[Sequence[Any]]]  # with their header

_READING = ("emotion", "confidence", "uncertain", "valence", "arousal", "intensity")
_CHANNELS = (*CHANNELS, "fused")
READINGS = [
    *(f"{channel}_{part}" for channel in _CHANNELS for part in _READING),
    "words_polarity", "fused_state", "fused_state_confidence",
]  # fmt: skip
SHARES: tuple[Any, ...] = (*EMOTIONS, "uncertain")
_SEGMENT = (
    "text", "translation", "overlap", "irony", "irony_words", "irony_behaviour", "irony_evidence",
    "wordplay", "intent", "unfamiliar", "expression",
)  # fmt: skip
SUMMARY = [
    "file", "person", "name", "duration", "speech_seconds", *READINGS,
    *(f"{channel}_coverage" for channel in _CHANNELS), *(f"share_{label}" for label in SHARES),
    "face_dominant", "face_lesser", "irony_share",
    *(f"vocal_{name}" for name in VocalRange.model_fields),
    *(f"balance_{name}" for name in Balance.model_fields), "folder",
]  # fmt: skip


def cell(value: object) -> object:
    """A value as it is written. Text that a spreadsheet would run as a formula gets a quote."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return None if isinstance(value, float) and math.isnan(value) else value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(cell, header))
        writer.writerows(map(cell, row) for row in rows)


def replace_tables(tables: Mapping[Path, Rows]) -> None:
    """Write each whole or not at all, and never over a file that starts with other columns."""
    for path, (header, _) in tables.items():
        check_ours(path, ",".join(header[:3]))
    for path, table in tables.items():
        with replacing(path) as scratch:
            write_csv(scratch, *table)


def _fields(record: object, names: Iterable[str]) -> list[Any]:
    return [getattr(record, name, None) for name in names]


def reading_cells(readings: Readings) -> list[Any]:
    parts = (column.partition("_") for column in READINGS)
    return [getattr(getattr(readings, channel), name, None) for channel, _, name in parts]


def segments(result: Result) -> Rows:
    names = {person.id: person.name for person in result.people}
    body = list(Body.model_fields) if len(result.sensors) else []
    before = _READING if result.profiles else ()
    header = ["start", "end", "person", "name", *_SEGMENT, *READINGS, *body]
    return [*header, *(f"unadapted_fused_{name}" for name in before)], (
        [s.start, s.end, s.person, names[s.person], *_fields(s, _SEGMENT), *reading_cells(s),
         *_fields(s.body, body), *_fields((s.unadapted or s).fused, before)]
        for s in result.segments
    )  # fmt: skip


def acoustics(result: Result) -> Rows:
    names = "pitch", "pitch_low", "pitch_high", "loudness", "voicing", "rate"
    return ["start", "end", "person", *names, *(f"mfcc_{n}" for n in range(13))], (
        [s.start, s.end, s.person, *_fields(s.acoustics, names), *s.acoustics.mfcc]
        for s in result.segments
        if s.acoustics
    )


def cues(result: Result) -> Rows:
    header = ["start", "end", "person", "cue"]
    return header, (_fields(cue, header) for cue in result.cues)


def summary_rows(result: Result, folder: str) -> Iterator[list[Any]]:
    """A row per person; a file in which nobody was found still has one."""
    file = Path(result.source.path or "").name
    for person in result.people:
        speech = covered(s.span for s in result.of_person(person.id) if s.spoken)
        dominant, *lesser = person.face_shares or [None]
        yield [
            file, person.id, person.name, result.source.duration, round(speech, 3),
            *reading_cells(person.summary), *_fields(person.coverage, _CHANNELS),
            *(person.shares.get(label, 0.0) if person.shares else None for label in SHARES),
            dominant, " ".join(map(str, lesser)), person.irony,
            *_fields(person.vocal_range, VocalRange.model_fields),
            *_fields(person.balance, Balance.model_fields), folder,
        ]  # fmt: skip
    if not result.people:
        yield [file, None, None, result.source.duration, *[None] * (len(SUMMARY) - 5), folder]


def of_table(table: Table) -> Rows:
    return table.header, table.records()


def every(result: Result) -> dict[str, Rows]:
    """Each table by its name."""
    timed = {name: of_table(getattr(result, name)) for name in ("faces", "timeline")}
    sensors = {"sensors": of_table(result.sensors)} if len(result.sensors) else {}
    return {
        "summary": (SUMMARY[:-1], (row[:-1] for row in summary_rows(result, ""))),
        "segments": segments(result), **timed, "cues": cues(result),
        "acoustics": acoustics(result), **sensors,
    }  # fmt: skip


def read_columns(path: Path) -> dict[str, Array]:
    """The columns of a timed table that we wrote."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    columns = dict(
        zip(header, np.array(rows, object).reshape(len(rows), len(header)).T, strict=True)
    )
    for name, values in columns.items():
        if name.endswith(("person", "emotion")):
            columns[name] = values.astype(str)
        elif name == "uncertain":
            columns[name] = values == "True"
        else:
            numbers = np.where(values == "", "nan", values)
            columns[name] = numbers.astype(int if name in BOX else float)
    return columns
