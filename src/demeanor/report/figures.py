"""The geometry of the report's two figures: Plutchik's wheel, and valence against arousal."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from demeanor.core.labels import PAIRS, WHEEL
from demeanor.core.result import Segment
from demeanor.fusion.average import shares

MOST_DOTS = 400
_RINGS = ((58, 80), (34, 58), (6, 34))  # mild outside and intense inside, as Plutchik drew them


def _point(radius: float, petals: float) -> tuple[float, float]:
    angle = petals * math.pi / 4
    return round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)


def states(segments: Sequence[Segment]) -> dict[str, float]:
    """How the segments that are not uncertain divide among states."""
    return shares(
        (s.fused.state, s.span.duration or 1) for s in segments if s.fused and not s.fused.uncertain
    )


def wheel(found: dict[str, float]) -> Iterator[dict[str, Any]]:
    """Each ring of each petal, filled by its share. A pair is shared between its two petals."""
    for at, (emotion, names) in enumerate(WHEEL.items()):
        paired = sum(found.get(name, 0) for pair, name in PAIRS.items() if emotion in pair) / 2
        for name, (inner, outer) in zip(names, _RINGS, strict=True):
            corners = [(inner, -0.47), (outer, -0.47), (outer, 0.47), (inner, 0.47)]
            a, b, c, d = ("{} {}".format(*_point(radius, at + turn)) for radius, turn in corners)
            yield {
                "emotion": emotion,
                "name": name,
                "label": name == emotion and _point(98 + 8 * (at % 2), at),
                "share": found.get(name, 0) + paired * (name == emotion),
                "path": f"M{a}L{b}A{outer} {outer} 0 0 1 {c}L{d}A{inner} {inner} 0 0 0 {a}",
            }


def dots(segments: Sequence[Segment]) -> list[Segment]:
    read = [segment for segment in segments if segment.fused]
    return read[:: len(read) // MOST_DOTS + 1]
