"""A recording's speech, or a transcript's lines, as stretches by speaker with their readings."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from demeanor.core.observations import VOICE_STEP, Heard, Line, Track, VoiceSteps
from demeanor.core.result import Segment
from demeanor.people.linking import link, same_voice
from demeanor.people.lips import Lips
from demeanor.people.speakers import OVERLAP, Speakers, find_speakers
from demeanor.pipeline.segments import Stretch, from_lines, from_speech
from demeanor.pipeline.toolkit import Toolkit
from demeanor.voice.acoustics import measure
from demeanor.words.model import Meaning

OVERLAP_SECONDS = 0.5  # of two voices at once, from which a segment is marked
MADE_OUT = 0.5  # words that Whisper gives less on average are weak evidence
TOGETHER = 64  # stretches that a thread reads at a time


@dataclass
class Hearing:
    stretches: list[Stretch] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)  # by speaker
    face_of: dict[int, int] = field(default_factory=dict)  # by speaker
    steps: VoiceSteps | None = None
    speakers: Speakers | None = None
    one_voice: list[tuple[int, int]] = field(default_factory=list)  # pairs of faces that share one


def _named(lines: Sequence[Line]) -> tuple[list[int], dict[int, str]]:
    numbers = {name: at for at, name in enumerate(dict.fromkeys(line.name for line in lines))}
    return [numbers[line.name] for line in lines], {n: name for name, n in numbers.items() if name}


def hear(
    phrases: Sequence[Heard],
    lines: Sequence[Line] | None,
    faces: Sequence[Sequence[Track]],
    count: int | None,
) -> Hearing:
    """`lines`, if given, stand in for the recognized words, and their names for the voices."""
    who, names = _named(lines or ())
    if not phrases:
        return Hearing(from_lines(lines or (), who), names)
    steps = VoiceSteps.joined([phrase.steps for phrase in phrases])
    if lines and names:
        labels, overlapped = np.full(len(steps.times), -1), steps.overlap > OVERLAP
        for line, speaker in zip(lines, who, strict=True):
            rows = steps.during(line.span)
            overlapped[rows] |= (labels[rows] >= 0) & (labels[rows] != speaker)
            labels[rows] = speaker
        speakers = Speakers(labels, overlapped, settled=True)
    else:
        speakers = find_speakers(steps, count)
    speakers, face_of = link(speakers, steps, lips := [Lips(tracks, steps) for tracks in faces])
    found = face_of, steps, speakers, same_voice(speakers, face_of, lips)
    if lines is None:
        return Hearing(from_speech(phrases, steps, speakers.labels), {}, *found)
    if not names:  # each line goes to whoever is heard most during it, or else nearest to it
        during = (steps.during(line.span) for line in lines)
        nearby = (
            speakers.labels[min(r.start, len(steps.times) - 1) : max(r.stop, r.start + 1)]
            for r in during
        )
        who = [int(np.bincount(labels).argmax()) for labels in nearby]
    return Hearing(from_lines(lines, who), names, *found)


def language(stretches: Sequence[Stretch]) -> str | None:
    spoken = Counter(s.language for s in stretches for _ in s.words if s.language)
    return spoken.most_common(1)[0][0] if spoken else None


def read_stretch(
    stretch: Stretch, person: str, hearing: Hearing, toolkit: Toolkit
) -> tuple[Segment, bool]:
    """The stretch with its tone and words read, and whether its language kept them from being."""
    voice, acoustics, overlap = None, None, False
    if hearing.steps and hearing.speakers:
        rows = hearing.steps.during(stretch.span)
        overlap = bool(
            hearing.speakers.overlapped[rows].sum() * VOICE_STEP >= OVERLAP_SECONDS - 1e-6
        )
        if voice := toolkit.voice().reading(hearing.steps[rows], weak=overlap):
            acoustics = measure(hearing.steps[rows], len(stretch.words))
    foreign = stretch.language not in (None, "en")
    words = stretch.english if foreign else stretch.words
    meaning = Meaning(foreign=foreign and bool(stretch.words))
    if words:
        meaning = toolkit.words()(
            stretch.translation if foreign else stretch.text,
            weak=bool(np.mean([word.confidence for word in words]) < MADE_OUT),
            english=stretch.language == "en",
        )
    segment = Segment(
        start=stretch.span.start, end=stretch.span.end, person=person, text=stretch.text or None,
        translation=stretch.translation or None, voice=voice, overlap=overlap,
        words=meaning.reading, irony_words=meaning.irony, wordplay=meaning.wordplay,
        intent=meaning.intent, acoustics=acoustics,
    )  # fmt: skip
    return segment, meaning.foreign


def read_stretches(
    hearing: Hearing, people: Mapping[int, str], toolkit: Toolkit, told: Callable[[int, int], None]
) -> list[tuple[Segment, bool]]:
    """`read_stretch` for all of them, on every core. `people` has each speaker's id."""

    def some(first: int) -> list[tuple[Segment, bool]]:
        stretches = hearing.stretches[first : first + TOGETHER]
        return [read_stretch(s, people[s.speaker], hearing, toolkit) for s in stretches]

    read: list[tuple[Segment, bool]] = []
    with ThreadPoolExecutor(toolkit.workers, "demeanor-words") as pool:
        for part in pool.map(some, range(0, len(hearing.stretches), TOGETHER)):
            read += part
            told(len(read), len(hearing.stretches))
    return read
