"""What a stored result says of one person during any stretch of time."""

from collections.abc import Sequence

from demeanor.core.result import Body, Coverage, Readings, Result, Segment
from demeanor.core.span import Span, covered
from demeanor.fusion.methods import RULES
from demeanor.pipeline.summary import emotion_shares, overall
from demeanor.pipeline.timeline import body, factors_of, fused


class Excerpt:
    """The segments that reach into a span, each with just the part of the face that lies in it."""

    def __init__(self, result: Result, person: str, span: Span) -> None:
        self._result, self._person, self._span = result, person, span
        self._faces = result.faces.during(span).of_person(person)
        self._parts: Sequence[Segment] = [
            self._cut(s) for s in result.of_person(person) if s.span.overlap(span) > 0
        ]
        self._weighted = [(part, part.span.duration) for part in self._parts]

    def _cut(self, whole: Segment) -> Segment:
        start, end = max(whole.start, self._span.start), min(whole.end, self._span.end)
        part, options = whole.changed(start=start, end=end), self._result.options
        if part.span == whole.span or options.fusion not in RULES:
            return part
        factors = factors_of(self._result, self._person)
        return fused(part, self._faces, options.fps, RULES[options.fusion], factors)

    @property
    def readings(self) -> Readings:
        return overall(self._weighted, self._faces)

    @property
    def shares(self) -> dict[str, float]:
        return emotion_shares(self._weighted)

    @property
    def body(self) -> Body | None:
        return body(self._result.sensors, self._person, self._span)

    @property
    def coverage(self) -> Coverage:
        spans = {
            name: [part.span for part in self._parts if getattr(part, name)]
            for name in Coverage.model_fields
        }
        spans["face"] = self._faces.presence(self._result.options.fps, self._span.end)
        return Coverage(**{n: min(1.0, covered(s) / self._span.duration) for n, s in spans.items()})
