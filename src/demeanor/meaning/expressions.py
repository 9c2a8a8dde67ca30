"""Expressions outside the trained classes: comparing them, and grouping those that recur."""

from collections.abc import Sequence

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.labels import EMOTIONS
from demeanor.core.reading import Reading
from demeanor.core.result import FLAGGED, Readings, Segment

ALIKE = 0.45  # the distance between signatures within which two expressions are one kind
RECURS = 2  # segments


def signature(readings: Readings) -> Array:
    """(2, labels): how face and voice each spread their belief; NaN for one that is missing."""

    def row(reading: Reading | None) -> list[float]:
        return [np.sqrt(reading.chance_of([label])) if reading else np.nan for label in EMOTIONS]

    return np.array([row(readings.face), row(readings.voice)])


def distance(first: Array, second: Array) -> float:
    """Between two signatures, over the channels that both have."""
    apart = np.linalg.norm(first - second, axis=1)
    return float(np.nanmean(apart)) if np.isfinite(apart).any() else np.inf


def with_groups(segments: Sequence[Segment]) -> list[Segment]:
    """One person's segments, with the unfamiliar ones flagged and those that recur numbered."""
    groups: list[tuple[Array, list[int]]] = []
    for at, segment in enumerate(segments):
        if segment.fused and (segment.fused.unfamiliar or 0) >= FLAGGED:
            own = signature(segment)
            nearest = min(groups, key=lambda group: distance(own, group[0]), default=None)
            if nearest and distance(own, nearest[0]) < ALIKE:
                nearest[1].append(at)
            else:
                groups.append((own, [at]))
    marked = list(segments)
    groups.sort(key=lambda group: -len(group[1]))
    for number, (_, members) in enumerate(groups, 1):
        for at in members:
            name = marked[at].expression or (f"U{number}" if len(members) >= RECURS else None)
            marked[at] = marked[at].changed(unfamiliar=True, expression=name)
    return marked
