"""Each person's speech and face, put together into fused segments and summaries.

This reads nothing but what a result stores, so people can be merged without analyzing again.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from demeanor.core.faces import FaceTable
from demeanor.core.result import Coverage, Moment, Person, Readings, Result, Segment
from demeanor.core.span import Span, covered, without
from demeanor.fusion.average import average
from demeanor.fusion.product import fuse
from demeanor.pipeline.segments import TARGET

SHORTEST = 0.75  # seconds; a silent face between two stretches of speech needs this long
STEP = 0.5  # seconds between the rows of the timeline
SEEN = 0.3  # a face that is in view for less of a segment says little about it


def _with_face(segment: Segment, faces: FaceTable, fps: float, duration: float) -> Segment:
    span = segment.span
    rows = faces.during(span) if duration else faces
    seen = covered(rows.presence(fps, span.end))
    if not len(rows) and span.duration < 1 / fps:  # it falls between two readings
        rows = faces.during(Span(span.end - 1 / fps, span.end))
    face = rows.reading(weak=seen < SEEN * span.duration)
    return segment.model_copy(
        update={"face": face, "fused": fuse(face, segment.voice, segment.words)}
    )


def _silent(
    person: str, faces: FaceTable, speech: Sequence[Span], fps: float, duration: float
) -> Iterator[Segment]:
    for presence in faces.presence(fps, duration):
        for gap in without(presence, speech) if duration else [presence]:
            if gap == presence or gap.duration >= SHORTEST:
                edges = np.linspace(gap.start, gap.end, max(1, round(gap.duration / TARGET)) + 1)
                yield from (
                    Segment(start=a, end=b, person=person) for a, b in pairwise(edges.tolist())
                )


def _summary(
    person: str,
    name: str | None,
    segments: Sequence[Segment],
    faces: FaceTable,
    fps: float,
    duration: float,
) -> Person:
    # Without a clock, a line counts by its length and a face in a picture as one.
    weighted = [
        (s, s.span.duration if duration else len((s.text or "face").split())) for s in segments
    ]
    total = duration or sum(weight for _, weight in weighted) or 1

    def share(channel: str) -> float:
        read = [(s, weight) for s, weight in weighted if getattr(s, channel)]
        return min(
            1, (covered([s.span for s, _ in read]) if duration else sum(w for _, w in read)) / total
        )

    emotions: Counter[str] = Counter()
    for segment, weight in weighted:
        if fused := segment.fused:
            emotions["uncertain" if fused.uncertain else fused.emotion] += max(
                1, round(weight * 1000)
            )
    return Person(
        id=person,
        name=name,
        summary=Readings(
            face=faces.reading(),
            voice=average([(s.voice, weight) for s, weight in weighted]),
            words=average([(s.words, weight) for s, weight in weighted]),
            fused=average([(s.fused, weight) for s, weight in weighted]),
        ),
        shares={label: count / emotions.total() for label, count in emotions.most_common()},
        coverage=Coverage(
            face=min(1, covered(faces.presence(fps, duration)) / total)
            if duration
            else share("face"),
            voice=share("voice"),
            words=share("words"),
            fused=share("fused"),
        ),
    )


def completed(result: Result, names: Mapping[str, str | None]) -> Result:
    """The result with its people and segments made anew from its speech and its faces."""
    fps, duration = result.options.fps, result.source.duration
    spoken: dict[str, list[tuple[int, Segment]]] = {person: [] for person in names}
    for place, segment in enumerate(result.segments):
        if segment.spoken:
            spoken[segment.person].append((place, segment))
    people, placed = [], []
    for person, name in names.items():
        faces = result.faces.of_person(person)
        silent = _silent(person, faces, sorted(s.span for _, s in spoken[person]), fps, duration)
        own = [
            (place, _with_face(segment, faces, fps, duration))
            for place, segment in (*spoken[person], *((len(result.segments), s) for s in silent))
        ]
        own = [(place, segment) for place, segment in own if segment.spoken or segment.face]
        people.append(_summary(person, name, [s for _, s in own], faces, fps, duration))
        placed += own
    placed.sort(key=lambda pair: (pair[1].start, pair[0]))
    return result.model_copy(update={"people": people, "segments": [s for _, s in placed]})


def moments(result: Result) -> Iterator[Moment]:
    """Each person's fused reading every `STEP` seconds: that moment's face, that segment's speech."""
    count = max(1, math.ceil(result.source.duration / STEP))
    for person in result.people:
        faces = result.faces.of_person(person.id)
        own = [segment for segment in result.segments if segment.person == person.id]
        if not result.source.duration:
            yield 0.0, person.id, person.summary.fused
            continue
        during: list[Segment | None] = [None] * count
        for segment in sorted(own, key=lambda segment: segment.spoken):
            first, last = round(segment.start / STEP), min(count, round(segment.end / STEP))
            during[first:last] = [segment] * (last - first)
        for step, found in enumerate(during):
            face = faces.during(Span(step * STEP, (step + 1) * STEP)).reading()
            if found:
                yield step * STEP, person.id, fuse(face or found.face, found.voice, found.words)
            else:
                yield step * STEP, person.id, fuse(face, None, None)
