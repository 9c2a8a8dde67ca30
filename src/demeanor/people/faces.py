"""Grouping face tracks into people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from demeanor.core.arrays import Array, unit
from demeanor.core.observations import Track

SAME = 0.68  # the likeness of faceprints from which two groups are one person
LIKELY = 0.45  # enough for a glimpse, whose faceprint is rough
POSSIBLE = 0.3  # enough with other evidence: the same place, or the same voice
GLIMPSE = 0.9  # seconds; a face that is seen for less in all is not a person of its own
STILL = 0.13  # a face that hardly ever changes more than this is a picture of one
SMALL = 0.15  # of the frame's shorter side


@dataclass(frozen=True)
class FaceGroups:
    people: list[list[Track]]  # each in order of time
    posters: int
    glimpses: int


def _seconds(tracks: Sequence[Track]) -> float:
    return sum(track.span.duration + 0.1 for track in tracks)


def _is_still(tracks: Sequence[Track]) -> bool:
    changes = [change for track in tracks for change in track.changes]
    return len(changes) >= 3 and bool(np.quantile(changes, 0.85) < STILL)


def _together(tracks: Sequence[Track]) -> Array:
    """Which tracks are in view at the same time, and so cannot be one person."""
    starts, ends = np.array([(track.span.start, track.span.end) for track in tracks]).T
    return (starts[:, None] <= ends) & (starts <= ends[:, None])


def _link(prints: Array, weights: Array, apart: Array, needed: float) -> list[list[int]]:
    """Average-linkage clustering, in which no group takes two items that are marked `apart`."""
    likeness = np.where(apart, -np.inf, prints @ prints.T)
    groups = {at: [at] for at in range(len(prints))}
    nearest = likeness.argmax(1)
    rows = np.arange(len(prints))
    while likeness[kept := int(likeness[rows, nearest].argmax()), nearest[kept]] >= needed:
        gone = int(nearest[kept])
        joined = np.average(likeness[[kept, gone]], 0, weights[[kept, gone]])
        likeness[kept] = likeness[:, kept] = joined
        likeness[gone] = likeness[:, gone] = -np.inf
        weights[kept] += weights[gone]
        groups[kept] += groups.pop(gone)
        stale = np.flatnonzero((nearest == kept) | (nearest == gone))
        nearest[stale] = likeness[stale].argmax(1)
    return list(groups.values())


def _resumes(before: Track, after: Track) -> bool:
    """Whether a face appears just where another was lost a moment ago, as when a head turns."""
    (x, y, width, _), (next_x, next_y, next_width, _) = before["box"][-1], after["box"][0]
    near = np.hypot(next_x - x, next_y - y) < width and 0.7 < next_width / width < 1.4
    return bool(near and 0.25 < after.span.start - before.span.end < 5)


def _needed(own: Sequence[Track], others: Sequence[Track]) -> float:
    """The less there is to see of a face, the less like its owner's it need be."""
    pairs = (sorted((a, b), key=lambda track: track.span) for a in own for b in others)
    if _seconds(own) < 4 and any(_resumes(*pair) for pair in pairs):
        return POSSIBLE
    clear = sum(_seconds([track]) * track["quality"].mean() for track in own)
    return float(np.interp(clear, (0.8, 2), (LIKELY, SAME)))


def may_be_one(first: Sequence[Track], second: Sequence[Track]) -> bool:
    """Whether two people are never in view together, and look somewhat alike."""
    a, b = (unit(np.sum([p for t in some for p in t.faceprints], 0)) for some in (first, second))
    together = _together([*first, *second])[: len(first), len(first) :].any()
    return bool(a @ b >= POSSIBLE and not together)


def group_faces(tracks: Sequence[Track], shorter_side: float, duration: float) -> FaceGroups:
    if not tracks:
        return FaceGroups([], 0, 0)
    tracks = sorted(tracks, key=lambda track: track.span)
    sums = np.array([np.sum(track.faceprints, axis=0) for track in tracks], np.float32)
    apart = _together(tracks)
    weights = np.sqrt([_seconds([track]) * (track["quality"].mean() + 0.05) for track in tracks])
    groups = _link(unit(sums), weights, apart, SAME)
    groups.sort(key=lambda group: -_seconds([tracks[at] for at in group]))

    # What is left over joins a larger group on less likeness, if there is other reason to.
    kept: list[list[int]] = []
    glimpses = 0
    for group in groups:
        own = [tracks[at] for at in group]
        brief = _seconds(own) < min(GLIMPSE, duration / 2)
        likeness = [
            -1
            if apart[np.ix_(group, other)].any()
            else float(unit(sums[group].sum(0)) @ unit(sums[other].sum(0)))
            for other in kept
        ]
        best = kept[int(np.argmax(likeness))] if kept else []
        if best and max(likeness) >= _needed(own, [tracks[at] for at in best]):
            best += group
        elif brief:
            glimpses += 1
        else:
            kept.append(group)

    # A still face is the subject if it is all there is, as in a slide or a profile picture.
    still = [_is_still([tracks[at] for at in group]) for group in kept]
    living = [
        at for group, is_still in zip(kept, still, strict=True) if not is_still for at in group
    ]
    people = [
        [tracks[at] for at in sorted(group)]
        for group, is_still in zip(kept, still, strict=True)
        if not is_still
        or not (
            apart[np.ix_(group, living)].any()
            or tracks[group[0]]["box"][0, 3] < SMALL * shorter_side
        )
    ]
    return FaceGroups(people, len(kept) - len(people), glimpses)
