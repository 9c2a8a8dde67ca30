"""The result of an analysis. `result.json` and its JSON Schema are both made from these types."""

from html import escape
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from demeanor.core.faces import FaceTable
from demeanor.core.labels import CHANNELS, Channel, Emotion, Intent
from demeanor.core.options import Options
from demeanor.core.profile import Profile
from demeanor.core.reading import (
    FusedReading,
    Measure,
    Reading,
    Record,
    Seconds,
    Share,
    Signed,
    WordsReading,
)
from demeanor.core.span import Span, clock_time
from demeanor.core.table import Table

Kind = Literal["video", "sound", "picture", "text", "transcript"]
CueName = Literal[
    "agreeing", "disagreeing", "angry", "unsure", "thinking", "concentrating", "interested", "blink"
]
STEP = 0.5  # seconds between the rows of the timeline
FLAGGED = 0.5  # from here on, a score of irony, wordplay or unfamiliarity counts


def source_path(path: Path) -> str:
    """How a result names its file. Bytes of the name that are not text become question marks."""
    return str(path.resolve()).encode(errors="replace").decode()


class Source(Record):
    path: str | None = Field(description="Null for text that was passed directly.")
    kind: Kind
    duration: Seconds = Field(0.0, description="0 for pictures and plain text.")
    width: int | None = Field(None, description="In displayed pixels.")
    height: int | None = None
    language: str | None = Field(None, description="The code of the language most spoken.")

    @classmethod
    def recorded(cls, path: str | None, duration: float, size: tuple[int, int] | None) -> Self:
        width, height = size or (None, None)
        kind: Kind = "video" if size else "sound"
        return cls(path=path, kind=kind, duration=duration, width=width, height=height)


class Readings(Record):
    """A channel with nothing to read is null."""

    face: Reading | None = None
    voice: Reading | None = None
    words: WordsReading | None = None
    fused: FusedReading | None = None

    @property
    def channels(self) -> dict[Channel, Reading]:
        return {name: reading for name in CHANNELS if (reading := getattr(self, name))}


class Timed(Record):
    start: Seconds
    end: Seconds
    person: str = Field(description="The id of one of `people`.")

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Acoustics(Record):
    pitch: Measure | None = Field(description="The median, in hertz; null without a voiced sound.")
    pitch_low: Measure | None = Field(description="Its 10th percentile.")
    pitch_high: Measure | None = Field(description="Its 90th percentile.")
    loudness: Measure = Field(description="Mean power, in decibels below full scale.")
    voicing: Share = Field(description="The share of the time with a pitch.")
    rate: Measure | None = Field(description="Words a second.")
    mfcc: list[Measure] = Field(description="The means of 13 cepstral coefficients.")


class Body(Record):
    """Means of the sensors' signals. A signal that is missing or unusable is null."""

    heart_rate: Measure | None = None
    skin_conductance: Measure | None = None
    stress: Share | None = None


class Segment(Readings, Timed):
    """One person's stretch of about six seconds, speaking or silent."""

    text: str | None = Field(None, description="What they say; null if nothing is made out.")
    translation: str | None = Field(None, description="The English from which `words` is read.")
    overlap: bool = Field(False, description="Someone else speaks at the same time.")
    irony: Share | None = Field(None, description="The larger kind; 0.5 or more counts as ironic.")
    irony_words: Share | None = Field(None, description="Irony in the wording.")
    irony_behaviour: Share | None = Field(None, description="Face or voice against the words.")
    irony_evidence: str | None = Field(None, description="Why it counts as ironic, if it does.")
    wordplay: Share | None = Field(None, description="0.5 or more counts as a pun.")
    intent: Intent | None = None
    unfamiliar: bool = Field(False, description="The expression is unlike any trained class.")
    expression: str | None = Field(
        None, description="U1, U2 and so on for a recurring unfamiliar one, or a profile's class."
    )
    acoustics: Acoustics | None = None
    body: Body | None = None
    unadapted: Readings | None = Field(None, description="As read without the person's profile.")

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


class VocalRange(Record):
    pitch: Measure = Field(description="The median, in hertz.")
    span: Measure = Field(description="Semitones from the low to the high end of their speech.")
    typical_of: Literal["male", "between", "female"] = Field(
        description="The adult voices that this pitch is typical of. It is not the person's sex."
    )


class Balance(Record):
    """How valence moves over the recording. A description, not a diagnosis."""

    positive: Share = Field(description="The share of time with a valence over 0.2.")
    negative: Share = Field(description="And under -0.2.")
    swings_per_minute: Measure = Field(description="Changes among positive, level and negative.")
    swing_size: Measure | None = Field(description="The mean change of valence across one.")
    lingers: Measure | None = Field(description="Mean seconds of a positive or negative spell.")


class KeyMoment(Record):
    start: Seconds
    end: Seconds
    state: str
    valence: Signed


class Claim(Record):
    text: str
    time: Seconds | None = Field(None, description="The moment that shows it best.")


class Person(Record):
    id: str = Field(description="P1, P2 and so on, in order of appearance.")
    name: str | None = None
    summary: Readings
    shares: dict[Emotion | Literal["uncertain"], Share] = Field(
        description="How their time divides among the fused emotions."
    )
    coverage: Coverage
    face_shares: dict[Emotion, Share] = Field({}, description="Of clear frames, largest first.")
    irony: Share | None = Field(None, description="The share of their read speech that is ironic.")
    vocal_range: VocalRange | None = None
    balance: Balance | None = Field(None, description="Null under a minute of readings.")
    key_moments: list[KeyMoment] = []
    account: list[Claim] = Field([], description="The result in plain language.")
    unadapted: Readings | None = Field(None, description="The summary without their profile.")

    @property
    def label(self) -> str:
        return self.name or self.id


class Result(Record):
    schema_version: Literal[1] = 1
    source: Source
    options: Options
    versions: dict[str, str] = Field(description="Of Demeanor, and of each of its models.")
    notes: list[str] = Field(description="What was skipped or broke, and why.")
    people: list[Person]
    segments: list[Segment]
    cues: list[Cue]
    rest: dict[str, dict[str, Measure]] = Field(
        {}, description="By person: the resting level from which each action unit is measured."
    )
    profiles: dict[str, Profile] = Field({}, description="By person: the profile applied.")

    # Stored beside result.json: faces.csv, timeline.csv, sensors.csv, and JPEGs under people/.
    faces: SkipJsonSchema[InstanceOf[FaceTable]] = Field(
        default_factory=FaceTable, exclude=True, repr=False
    )
    timeline: SkipJsonSchema[InstanceOf[Table]] = Field(
        default_factory=Table, exclude=True, repr=False
    )
    sensors: SkipJsonSchema[InstanceOf[Table]] = Field(
        default_factory=Table, exclude=True, repr=False
    )
    thumbnails: SkipJsonSchema[dict[str, bytes]] = Field({}, exclude=True, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def of_person(self, person: str) -> list[Segment]:
        return [segment for segment in self.segments if segment.person == person]

    def _repr_html_(self) -> str:
        """How a notebook shows it: the account of each person, and the first segments."""
        labels = {person.id: person.label for person in self.people}
        lines = [f"{p.label}: {' '.join(c.text for c in p.account)}" for p in self.people]
        rows = [
            ("time", "person", "text", *CHANNELS, "fused"),
            *(
                (
                    clock_time(s.start),
                    labels[s.person],
                    s.text or "",
                    *(r.marked if r else "" for r in (s.face, s.voice, s.words, s.fused)),
                )
                for s in self.segments[:30]
            ),
        ]
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in (*lines, *self.notes))
        return f"{paragraphs}<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
