"""A stretch of time, and how times are rounded and shown."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from demeanor.core.errors import DemeanorError

_TIME = re.compile(
    r"(?:(?:(\d+):)?(\d+):(?=[0-5]?\d(?!\d)))?(\d+(?:[.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)? ?s?"
)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Seconds from the start of the recording.

    >>> Span(1, 4).overlap(Span(3, 9))
    1
    """

    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def overlap(self, other: "Span") -> float:
        return max(0, min(self.end, other.end) - max(self.start, other.start))


def covered(spans: Iterable[Span]) -> float:
    """The time that lies in at least one of the spans.

    >>> covered([Span(0, 2), Span(1, 3), Span(5, 6)])
    4.0
    """
    total, reached = 0.0, -math.inf
    for span in sorted(spans):
        total += max(0, span.end - max(span.start, reached))
        reached = max(reached, span.end)
    return total


def without(whole: Span, holes: Sequence[Span]) -> Iterator[Span]:
    """What is left of a span outside some others, which are sorted.

    >>> list(without(Span(0, 9), [Span(2, 3), Span(8, 12)]))
    [Span(start=0, end=2), Span(start=3, end=8)]
    """
    start = whole.start
    for hole in holes:
        if hole.start >= whole.end:
            break
        if hole.start > start:
            yield Span(start, hole.start)
        start = max(start, hole.end)
    if start < whole.end:
        yield Span(start, whole.end)


def tick(time: float, rate: float) -> int:
    """The number of the 1/`rate` of a second that holds `time`, forgiving rounded timestamps.

    >>> tick(0.599, 5), tick(0.59, 5)
    (3, 2)
    """
    return math.floor((time + 0.002) * rate)


def clock_time(seconds: float) -> str:
    """A time as people read it.

    >>> clock_time(64.96), clock_time(3723.4)
    ('1:05.0', '1:02:03.4')
    """
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{tenths / 10:04.1f}"


def read_time(text: str) -> float | None:
    """Seconds from a number, mm:ss or h:mm:ss; None if it is none of these.

    >>> read_time("1:05,5"), read_time("90"), read_time("1:75")
    (65.5, 90.0, None)
    """
    if not (match := _TIME.fullmatch(text.strip())):
        return None
    hours, minutes, seconds, power = (part.replace(",", ".") for part in match.groups(""))
    total = 3600 * float(hours or 0) + 60 * float(minutes or 0) + float(seconds + power)
    return total if math.isfinite(total) else None


def read_span(text: str) -> Span:
    """
    >>> read_span("10-0:30")
    Span(start=10.0, end=30.0)
    """
    first, _, second = text.replace("\u2013", "-").partition("-")
    start, end = read_time(first), read_time(second)
    if start is None or end is None or end <= start:
        raise DemeanorError(f"{text!r} is not a stretch of time such as 10-30 or 0:10-1:30")
    return Span(start, end)
