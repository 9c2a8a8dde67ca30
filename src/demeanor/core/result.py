"""The result of an analysis. `result.json` and its JSON Schema are both made from these types."""

from typing import Any, Literal

from pydantic import ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from demeanor.core.faces import FaceTable
from demeanor.core.labels import Emotion
from demeanor.core.options import Options
from demeanor.core.reading import FusedReading, Reading, Record, Seconds, Share, WordsReading
from demeanor.core.span import Span

Kind = Literal["video", "sound", "picture", "text", "transcript"]
CueName = Literal[
    "agreeing", "disagreeing", "angry", "unsure", "thinking", "concentrating", "interested", "blink"
]


Moment = tuple[float, str, FusedReading | None]  # a time, a person, and their reading then


class Source(Record):
    path: str | None = Field(description="Null for text that was passed directly.")
    kind: Kind
    duration: Seconds = Field(0.0, description="0 for pictures and plain text.")
    width: int | None = Field(None, description="In displayed pixels.")
    height: int | None = None
    language: str | None = Field(None, description="The code of the language most spoken.")


class Readings(Record):
    """A channel with nothing to read is null."""

    face: Reading | None = None
    voice: Reading | None = None
    words: WordsReading | None = None
    fused: FusedReading | None = None


class Timed(Record):
    start: Seconds
    end: Seconds
    person: str = Field(description="The id of one of `people`.")

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Segment(Readings, Timed):
    """One person's stretch of about six seconds, speaking or silent."""

    text: str | None = Field(None, description="What they say; null if nothing is made out.")
    translation: str | None = Field(None, description="The English from which `words` is read.")
    irony: Share | None = Field(None, description="0.5 or more counts as ironic.")
    overlap: bool = Field(False, description="Someone else speaks at the same time.")

    @property
    def spoken(self) -> bool:
        return self.text is not None or self.voice is not None


class Cue(Timed):
    """A movement that observers often take to mean `cue`."""

    cue: CueName


class Coverage(Record):
    """The share of the recording in which each channel could be read."""

    face: Share
    voice: Share
    words: Share
    fused: Share


class Person(Record):
    id: str = Field(description="P1, P2 and so on, in order of appearance.")
    name: str | None = None
    summary: Readings
    shares: dict[Emotion | Literal["uncertain"], Share] = Field(
        description="How their time divides among the fused emotions."
    )
    coverage: Coverage

    @property
    def label(self) -> str:
        return self.name or self.id


class Result(Record):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    schema_version: Literal[1] = 1
    source: Source
    options: Options
    versions: dict[str, str] = Field(description="Of Demeanor, and of each of its models.")
    notes: list[str] = Field(description="What was skipped or broke, and why.")
    people: list[Person]
    segments: list[Segment]
    cues: list[Cue]

    # Stored beside result.json: the table as faces.csv, each person's JPEG under people/.
    faces: SkipJsonSchema[FaceTable] = Field(default_factory=FaceTable, exclude=True, repr=False)
    thumbnails: SkipJsonSchema[dict[str, bytes]] = Field({}, exclude=True, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")
