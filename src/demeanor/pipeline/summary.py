"""One person over the whole recording."""

from collections.abc import Sequence

from demeanor.core.faces import FaceTable
from demeanor.core.result import FLAGGED, Coverage, Person, Readings, Result, Segment
from demeanor.core.span import covered
from demeanor.core.table import Table
from demeanor.fusion.average import average, shares
from demeanor.meaning.account import account, key_moments
from demeanor.meaning.balance import balance
from demeanor.meaning.vocal import vocal_range

Weighted = Sequence[tuple[Readings, float]]


def overall(weighted: Weighted, faces: FaceTable) -> Readings:
    return Readings(
        face=faces.reading(),
        voice=average([(s.voice, weight) for s, weight in weighted]),
        words=average([(s.words, weight) for s, weight in weighted]),
        fused=average([(s.fused, weight) for s, weight in weighted]),
    )


def emotion_shares(weighted: Weighted) -> dict[str, float]:
    return shares(
        ("uncertain" if s.fused.uncertain else s.fused.emotion, w) for s, w in weighted if s.fused
    )


def summarize(
    person: str, name: str | None, segments: Sequence[Segment],
    faces: FaceTable, timeline: Table, result: Result,
) -> Person:  # fmt: skip
    duration = result.source.duration
    # Without a clock, a line counts by its length and a face in a picture as one.
    weighted = [
        (s, s.span.duration if duration else len((s.text or "face").split())) for s in segments
    ]
    total = duration or sum(weight for _, weight in weighted) or 1

    def share(channel: str) -> float:
        read = [(s, weight) for s, weight in weighted if getattr(s, channel)]
        if not duration:
            return sum(weight for _, weight in read) / total
        spans = (
            faces.presence(result.options.fps, duration)
            if channel == "face"
            else [s.span for s, _ in read]
        )
        return min(1, covered(spans) / total)

    clear = faces["emotion"][~faces["uncertain"]].tolist() if len(faces) else []
    ironic = shares((s.irony >= FLAGGED, w) for s, w in weighted if s.irony is not None)
    summary = Person(
        id=person,
        name=name,
        summary=overall(weighted, faces),
        shares=emotion_shares(weighted),
        coverage=Coverage(**{channel: share(channel) for channel in Coverage.model_fields}),
        face_shares=shares((label, 1) for label in clear),
        irony=ironic.get(True, 0.0) if ironic else None,
        vocal_range=vocal_range(segments),
        balance=balance(timeline),
        key_moments=key_moments(segments) if duration else [],
    )
    if person in result.profiles:
        before = [(s.unadapted or s, weight) for s, weight in weighted]
        summary = summary.changed(unadapted=overall(before, faces.unadapted()))
    return summary.changed(account=account(summary, segments, timed=bool(duration)))
