"""report.html: one file that opens offline and asks the network for nothing."""

import math
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, Template

from demeanor.core.faces import BOX
from demeanor.core.reading import Reading
from demeanor.core.result import FLAGGED, Body, Person, Result, Segment
from demeanor.core.span import clock_time
from demeanor.report import figures
from demeanor.report.colours import COLOURS

TITLE_END = "· Demeanor</title>"  # by which we know our own pages
_SAMPLE_SECONDS = 5  # the length that a sample of someone's speech should have


@cache
def template(name: str, package: str = "demeanor.report") -> Template:
    """From a package's assets, which may build on the report's."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(p, "assets") for p in (package, "demeanor.report")]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {
        "clock": lambda seconds: clock_time(round(seconds))[:-2],
        "percent": "{:.0%}".format,
        "base64": lambda content: b64encode(content).decode(),
    }
    return environment.get_template(name)


def _brief(reading: Reading | None) -> list[object] | None:
    if reading is None:
        return None
    return [
        reading.emotion,
        round(reading.confidence, 2),
        int(reading.uncertain),
        round(reading.valence, 2),
        round(reading.arousal, 2),
    ]


def _remarks(segment: Segment) -> Iterator[str]:
    if segment.translation:
        yield f"In English: {segment.translation}"
    if segment.overlap:
        yield "Overlapping speech"
    if (segment.irony or 0) >= FLAGGED:
        yield f"May be ironic: {segment.irony_evidence}"
    if (segment.wordplay or 0) >= FLAGGED:
        yield "May be wordplay"
    if segment.unfamiliar or segment.expression:
        kind = "Unfamiliar expression" if segment.unfamiliar else "Expression"
        yield f"{kind} {segment.expression or ''}".strip()


def _data(result: Result) -> dict[str, Any]:
    """What the page's script draws, kept small because hours of it must open quickly."""
    faces = {person.id: result.faces.of_person(person.id) for person in result.people}
    return {
        "source": result.source.model_dump(exclude={"path"}),
        "step": 1 / result.options.fps,
        "colours": COLOURS,
        "people": [{"id": person.id, "label": person.label} for person in result.people],
        "segments": [
            [
                s.start,
                s.end,
                s.person,
                s.text,
                " · ".join(_remarks(s)),
                s.fused and s.fused.state,
                *map(_brief, (s.fused, s.face, s.voice, s.words)),
            ]
            for s in result.segments
        ],
        "sensors": {
            name: [None if math.isnan(v) else round(v, 2) for v in result.sensors[name].tolist()]
            for name in ("time", *Body.model_fields)
            if name in result.sensors.columns
        },
        "cues": [[c.start, c.end, c.person, c.cue] for c in result.cues if c.cue != "blink"],
        "faces": {
            person: {name: table[name].tolist() for name in ("time", *BOX, "emotion")}
            | {"uncertain": table["uncertain"].astype(int).tolist()}
            for person, table in faces.items()
            if len(table)
        },
    }


def _sample(result: Result, person: Person) -> Segment | None:
    """A stretch in which they speak alone, to recognize them by."""
    return min(
        (s for s in result.segments if s.person == person.id and s.spoken),
        key=lambda s: (s.overlap, s.text is None, abs(s.span.duration - _SAMPLE_SECONDS)),
        default=None,
    )


def _encoded(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        while piece := file.read(3 << 18):
            yield b64encode(piece).decode()


def context(result: Result) -> dict[str, Any]:
    """What report.html is filled with, apart from its preview."""
    return {
        "result": result,
        "title": Path(result.source.path).name if result.source.path else "Text",
        "data": _data(result),
        "colours": COLOURS,
        "samples": {person.id: _sample(result, person) for person in result.people},
        "figures": figures,
    }


def write_page(path: Path, result: Result, preview: Path | None) -> None:
    filled = template("report.html").stream(context(result), preview=preview and _encoded(preview))
    filled.dump(str(path), "utf-8")
