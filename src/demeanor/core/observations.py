"""What the stages observe, before it is known who is who."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.reading import Verdict
from demeanor.core.span import Span

VOICE_STEP = 0.1  # seconds per row of the voice model's output
MOUTH_STEP = 0.02  # and per value within a row of `mouth` and `pitch`
VOICEPRINT = 96  # the last values of a row of `voiceprints`, from the speaker model
_READ = [field.name for field in fields(Verdict)]


@dataclass(frozen=True, slots=True)
class FaceSample:
    """One face in one frame. Samples share a `track` while it is followed without a break."""

    track: int
    time: float
    box: tuple[float, float, float, float]  # x, y, width and height, in displayed pixels
    pose: Array  # pitch, yaw and roll, in radians
    measures: Array  # of the face's shape, one per action unit
    mouth: float  # how far it is open
    quality: float  # from 0 to 1
    expression: Verdict | None = None  # at the frames that get a reading
    faceprint: Array | None = None  # now and then
    change: float | None = None  # now and then: how far it differs from a moved copy of itself
    thumbnail: bytes | None = None  # whenever this is the track's best view so far


@dataclass
class Track:
    """A track's samples, packed so that hours of them take little memory."""

    faceprints: list[Array] = field(default_factory=list)
    changes: list[float] = field(default_factory=list)
    thumbnail: tuple[float, bytes] = (0.0, b"")  # with its quality
    _columns: dict[str, "array[float]"] = field(default_factory=dict)

    def add(self, sample: FaceSample) -> None:
        for name in ("time", "box", "pose", "measures", "mouth", "quality"):
            self._extend(name, getattr(sample, name))
        self._extend("read", sample.expression is not None)
        for name in _READ if sample.expression else ():
            if (value := getattr(sample.expression, name)) is not None:
                self._extend(name, value)
        if sample.faceprint is not None:
            self.faceprints.append(sample.faceprint * np.float32(sample.quality + 0.05))
        if sample.change is not None:
            self.changes.append(sample.change)
        if sample.thumbnail:
            self.thumbnail = sample.quality, sample.thumbnail

    def _extend(self, name: str, values: Array | float) -> None:
        kind = "d" if name == "time" else "f"
        self._columns.setdefault(name, array(kind)).extend(np.ravel(values).tolist())

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> Array:
        """A row per sample; the expression's columns have one per sample that is `read`."""
        column = np.asarray(self._columns[name])
        rows = np.count_nonzero(self["read"]) if name in _READ else len(self._columns["time"])
        return column if len(column) == rows else column.reshape(rows, -1)

    @property
    def span(self) -> Span:
        return Span(self._columns["time"][0], self._columns["time"][-1])


@dataclass(frozen=True, slots=True)
class Word:
    span: Span
    text: str  # with the space before it, where the language has one
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Wording:
    """What is said in one phrase."""

    words: tuple[Word, ...] = ()
    language: str | None = None
    english: tuple[Word, ...] = ()  # a translation, with rough times


@dataclass(frozen=True, slots=True)
class VoiceSteps:
    """Speech as rows of `VOICE_STEP` seconds. The mean of some rows describes their stretch."""

    times: Array  # the middle of each
    voiceprints: Array
    overlap: Array  # the probability that a second person speaks
    mouth: Array  # how far a mouth would open to make this sound
    power: Array  # by channel
    pitch: Array  # in hertz; 0 where there is no voice
    mfcc: Array
    tone: dict[str, Array]  # by head

    @classmethod
    def joined(cls, parts: Sequence["VoiceSteps"]) -> "VoiceSteps":
        return cls(
            **{
                f.name: np.concatenate([getattr(p, f.name) for p in parts])
                for f in fields(cls)[:-1]
            },
            tone={head: np.concatenate([p.tone[head] for p in parts]) for head in parts[0].tone},
        )

    def __getitem__(self, rows: slice | Array) -> "VoiceSteps":
        return VoiceSteps(
            **{f.name: getattr(self, f.name)[rows] for f in fields(self)[:-1]},
            tone={head: values[rows] for head, values in self.tone.items()},
        )

    def during(self, span: Span) -> slice:
        return slice(*np.searchsorted(self.times, (span.start, span.end)).tolist())


@dataclass(frozen=True, slots=True)
class Heard:
    """One phrase, listened to."""

    span: Span
    steps: VoiceSteps
    wording: Wording


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a transcript or of plain text."""

    span: Span
    text: str
    name: str | None = None
