"""A person's key moments, and their result in plain language."""

from collections.abc import Iterator, Sequence

from demeanor.core.labels import Emotion
from demeanor.core.result import FLAGGED, Claim, KeyMoment, Person, Segment

MOMENTS = 5
LESSER = 0.08  # a smaller share is not mentioned
SLIGHT = 0.3  # the strength under which a segment is no key moment


def _strength(segment: Segment) -> float:
    fused = segment.fused
    if fused is None or fused.uncertain or fused.emotion == "neutral":
        return 0
    return fused.confidence * (0.5 + (fused.intensity or 0.5)) * fused.reliability


def key_moments(segments: Sequence[Segment]) -> list[KeyMoment]:
    """The strongest segments, in order of time. Each emotion's best comes before any second."""
    ranked = sorted((s for s in segments if _strength(s) > SLIGHT), key=_strength, reverse=True)
    firsts = {s.fused.emotion: s for s in reversed(ranked) if s.fused}
    ranked.sort(key=lambda s: s.fused is None or firsts[s.fused.emotion] is not s)
    return [
        KeyMoment(start=s.start, end=s.end, state=s.fused.state, valence=s.fused.valence)
        for s in sorted(ranked[:MOMENTS], key=lambda s: s.start)
        if s.fused
    ]


def _clearest(segments: Sequence[Segment], channel: str, emotion: Emotion) -> float:
    def chance(segment: Segment) -> float:
        reading = getattr(segment, channel)
        return reading.chance_of([emotion]) * reading.reliability if reading else -1

    return max(segments, key=chance).start


def _claims(person: Person, segments: Sequence[Segment]) -> Iterator[tuple[str, float | None]]:
    summary = person.summary
    if summary.fused is None:
        yield "Nothing could be read.", None
        return
    emotion, time = summary.fused.emotion, _clearest(segments, "fused", summary.fused.emotion)
    if summary.fused.uncertain:
        yield f"No one emotion clearly prevails; the nearest is {emotion}.", time
    else:
        yield (
            f"Overall they come across as {'' if emotion == 'neutral' else 'showing '}{emotion}.",
            time,
        )
    for place, (label, share) in enumerate(person.face_shares.items()):
        if share >= LESSER:
            start = "It also reads" if place else "Their face reads"
            amount = "" if share == 1 else f" {share:.0%} of the time"
            yield f"{start} as {label}{amount}.", _clearest(segments, "face", label)
    if voice := summary.voice:
        start = "Their tone is mixed, and nearest to" if voice.uncertain else "Their tone reads as"
        yield f"{start} {voice.emotion}.", _clearest(segments, "voice", voice.emotion)
    if words := summary.words:
        alike = [s for s in segments if s.words and s.words.polarity == words.polarity]
        typical = max(alike, key=lambda s: s.words.confidence if s.words else 0)
        yield f"Their words are mostly {words.polarity}.", typical.start
    if ironic := [s for s in segments if (s.irony or 0) >= FLAGGED]:
        most = max(ironic, key=lambda s: s.irony or 0)
        start = "One passage" if len(ironic) == 1 else f"{len(ironic)} passages"
        yield f"{start} may be ironic: {most.irony_evidence}.", most.start
    if strange := [s for s in segments if s.unfamiliar]:
        start = "One passage is" if len(strange) == 1 else f"{len(strange)} passages are"
        yield f"{start} unlike any expression that the models know.", strange[0].start


def account(person: Person, segments: Sequence[Segment], *, timed: bool) -> list[Claim]:
    return [
        Claim(text=text, time=time if timed else None) for text, time in _claims(person, segments)
    ]
