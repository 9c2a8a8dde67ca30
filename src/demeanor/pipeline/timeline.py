"""Each person's speech and face, put together into fused segments, a timeline and a summary.

This reads nothing but what a result stores, so people can be merged without analyzing again.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from demeanor.core.faces import FaceTable
from demeanor.core.reading import SURE, Reading
from demeanor.core.result import STEP, Body, Readings, Result, Segment
from demeanor.core.span import Span, covered, without
from demeanor.core.table import Table
from demeanor.fusion.average import average
from demeanor.fusion.methods import Factors, Method, fuse
from demeanor.meaning.adapted import adapted_faces, adapted_reading, named_class
from demeanor.meaning.expressions import with_groups
from demeanor.meaning.irony import irony
from demeanor.pipeline.segments import TARGET
from demeanor.pipeline.summary import summarize

SHORTEST = 0.75  # seconds; a silent face between two stretches of speech needs this long
SEEN = 0.3  # a face that is in view for less of a segment says little about it
BODY = 0.3  # the share of fused arousal that comes from the sensors, if asked for
STALE = "The profile was fitted to other models than these. Make it again for a closer fit."


def fused(
    segment: Segment, faces: FaceTable, fps: float, method: Method, factors: Factors
) -> Segment:
    """The segment with its person's face, fused. A segment without times has all of the face."""
    span = segment.span
    rows = faces.during(span) if span.end else faces
    seen = covered(rows.presence(fps, span.end))
    if not len(rows) and span.duration < 1 / fps:  # it falls between two readings
        rows = faces.during(Span(span.end - 1 / fps, span.end))
    segment = segment.changed(face=rows.reading(weak=seen < SEEN * span.duration))
    reading = fuse(method, segment.channels, factors)
    return segment.changed(fused=reading, unfamiliar=False, expression=None, **irony(segment))


def body(sensors: Table, person: str, span: Span) -> Body | None:
    if not len(rows := sensors.during(Span(math.floor(span.start), span.end)).of_person(person)):
        return None
    values = {n: rows[n][~np.isnan(rows[n])] for n in Body.model_fields if n in rows.columns}
    return Body(**{name: known.mean() for name, known in values.items() if len(known)})


def _stirred(arousal: float, segment: Segment | None, result: Result) -> float:
    stress = segment.body.stress if segment and segment.body else None
    if stress is None or not result.options.sensor_arousal:
        return arousal
    return round((1 - BODY) * arousal + BODY * (2 * stress - 1), 3)


def factors_of(result: Result, person: str) -> Factors:
    return dict(result.profiles[person].weights.items()) if person in result.profiles else {}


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


def _timeline(
    person: str, segments: Sequence[Segment], faces: FaceTable, result: Result, method: Method
) -> Table:
    """The fused reading every `STEP` seconds: that moment's face, with that segment's speech."""
    count = max(1, math.ceil(result.source.duration / STEP))
    during: list[Segment | None] = [None] * count
    for segment in sorted(segments, key=lambda segment: segment.spoken):
        first, last = round(segment.start / STEP), min(count, round(segment.end / STEP))
        during[first:last] = [segment] * (last - first)
    if not result.source.duration:  # a picture or plain text is one moment
        words = average([(s.words, len((s.text or "").split())) for s in segments])
        during = [Segment(start=0, end=0, person=person, words=words)]
    emotions, numbers = np.full(count, "", "U12"), np.full((count, 4), np.nan)
    for step, found in enumerate(during):
        channels: dict[str, Reading] = dict(found.channels.items()) if found else {}
        if face := faces.during(Span(step * STEP, (step + 1) * STEP)).reading():
            channels["face"] = face.changed(features=channels.get("face", face).features)
        if channels:
            opinion = method(channels, factors_of(result, person))
            part = (
                ((step + 0.5) * STEP - found.start) / max(found.span.duration, STEP)
                if found
                else 0.5
            )
            valence, arousal = opinion.affect[int(np.clip(part, 0, 0.999) * len(opinion.affect))]
            emotions[step], best = (
                opinion.labels[int(opinion.chances.argmax())],
                opinion.chances.max(),
            )
            doubt = best < SURE or all(reading.uncertain for reading in channels.values())
            numbers[step] = best, doubt, valence, _stirred(arousal, found, result)
    return Table({"time": np.arange(count) * STEP, "person": np.full(count, person)}).changed(
        emotion=emotions, confidence=numbers[:, 0], uncertain=numbers[:, 1] != 0,
        valence=numbers[:, 2], arousal=numbers[:, 3],
    )  # fmt: skip


def _segment(
    bare: Segment, before: FaceTable, faces: FaceTable, result: Result, method: Method
) -> Segment:
    """`before` is the person's face without their profile, and `faces` with it."""
    if original := bare.unadapted:
        bare = bare.changed(voice=original.voice, words=original.words, unadapted=None)
    segment = plain = fused(bare, before, result.options.fps, method, {})
    if profile := result.profiles.get(bare.person):
        voice = adapted_reading(bare.voice, "voice", profile)
        bare = bare.changed(voice=voice, words=adapted_reading(bare.words, "words", profile))
        segment = fused(
            bare, faces, result.options.fps, method, factors_of(result, bare.person)
        ).changed(
            unadapted=Readings(**{name: getattr(plain, name) for name in Readings.model_fields}),
            expression=named_class(plain, profile),
        )
    if len(result.sensors):
        segment = segment.changed(body=body(result.sensors, segment.person, segment.span))
        if reading := segment.fused:
            arousal = _stirred(reading.arousal, segment, result)
            segment = segment.changed(fused=reading.changed(arousal=arousal))
    return segment


def _stale(result: Result) -> bool:
    return any(
        profile.versions.get(channel) != result.versions.get(channel)
        for profile in result.profiles.values()
        for channel in profile.channels
    )


def completed(result: Result, names: Mapping[str, str | None], method: Method) -> Result:
    """The result with its people, segments and timeline made anew from its speech and faces."""
    fps, duration = result.options.fps, result.source.duration
    spoken: dict[str, list[tuple[int, Segment]]] = {person: [] for person in names}
    for place, segment in enumerate(result.segments):
        if segment.spoken:
            spoken[segment.person].append((place, segment))
    people, tables, timelines = [], [], []
    placed: list[tuple[int, Segment]] = []
    for person, name in names.items():
        faces = before = result.faces.of_person(person).unadapted()
        if result.profiles:
            faces = adapted_faces(before, result.profiles.get(person))
        silent = _silent(person, faces, sorted(s.span for _, s in spoken[person]), fps, duration)
        places, own = [], []
        for place, bare in (*spoken[person], *((len(result.segments), s) for s in silent)):
            if (segment := _segment(bare, before, faces, result, method)).spoken or segment.face:
                places.append(place)
                own.append(segment)
        own = with_groups(own)
        tables.append(faces)
        timelines.append(_timeline(person, own, faces, result, method))
        people.append(summarize(person, name, own, faces, timelines[-1], result))
        placed += zip(places, own, strict=True)
    placed.sort(key=lambda pair: (pair[1].start, pair[0]))
    return result.changed(
        notes=[note for note in result.notes if note != STALE] + [STALE] * _stale(result),
        people=people,
        segments=[segment for _, segment in placed],
        faces=FaceTable.joined(tables),
        timeline=Table.joined(
            timelines or [_timeline("", [], FaceTable(), result, method).rows(slice(0))]
        ),
    )
