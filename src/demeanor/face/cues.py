"""Cues: movements of the head and face that observers often give a meaning to.

They are rules of thumb, not readings of the mind.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from demeanor.core.arrays import Array, runs
from demeanor.core.result import CueName
from demeanor.core.span import Span

SWING = 3.5  # degrees; a smaller turn of the head is not part of a nod or a shake
SWING_SECONDS = 0.65  # and neither is a slower one


@dataclass(frozen=True)
class Signals:
    """One face over time. Angles are in degrees from the person's usual pose."""

    au: dict[str, Array]
    anger: Array  # its probability
    speaking: Array
    nodding: Array
    shaking: Array
    turn: Array
    tilt: Array
    speed: Array  # of the head, in degrees a second


@dataclass(frozen=True)
class Rule:
    cue: CueName
    seconds: float  # for which it must hold
    holds: Callable[[Signals], Array]


# Where two rules hold at once, the earlier one wins.
RULES = (
    Rule("disagreeing", 0.3, lambda s: s.shaking),
    Rule("agreeing", 0.3, lambda s: s.nodding),
    Rule("angry", 0.8, lambda s: (s.anger > 0.5) & ((s.au["AU04"] > 0.7) | (s.au["AU07"] > 1.5))),
    Rule(
        "unsure",
        0.8,
        lambda s: (s.tilt > 8) & ((s.au["AU01"] > 1) | (s.au["AU04"] > 1)) & (s.au["AU12"] < 1.5),
    ),
    Rule(
        "thinking", 1.2, lambda s: (s.turn > 14) & (s.speed < 12) & ~s.speaking & (s.au["AU12"] < 1)
    ),
    Rule(
        "concentrating",
        1.5,
        lambda s: (s.au["AU04"] > 1) & (s.speed < 10) & (s.au["AU12"] < 1) & ~s.speaking,
    ),
    Rule(
        "interested",
        0.8,
        lambda s: (s.au["AU01"] > 1) & (s.au["AU02"] > 1) & (s.turn < 14) & ~s.speaking,
    ),
)


def _averaged(times: Array, values: Array, seconds: float) -> Array:
    first, last = np.searchsorted(times, (times - seconds / 2, times + seconds / 2 + 1e-6))
    sums = np.concatenate([[0], np.cumsum(values)])
    return (sums[last] - sums[first]) / (last - first)


def _turning_points(angle: Array) -> list[int]:
    """Where the angle turns back by at least `SWING`, and where its first and last swings end."""
    points: list[int] = []
    low = high = 0
    direction = 0
    for at, value in enumerate(angle.tolist()):
        low, high = (at if value <= angle[low] else low), (at if value >= angle[high] else high)
        if direction <= 0 and value - angle[low] >= SWING:
            points.append(low)
            direction, high = 1, at
        elif direction >= 0 and angle[high] - value >= SWING:
            points.append(high)
            direction, low = -1, at
    return [*points, high if direction > 0 else low] if points else []


def _swinging(times: Array, angle: Array, across: Array) -> Array:
    """Where the head goes quickly to and fro at least three times, mostly along one axis."""
    swings = []
    points = _turning_points(angle)
    for start, end in pairwise(points):
        part = angle[start : end + 1]
        share = (part - part[0]) / (part[-1] - part[0])
        # Time the movement itself, without any rest before or after it.
        first = start + int(np.flatnonzero(share <= 0.15)[-1])
        last = first + int(np.flatnonzero(share[first - start :] >= 0.85)[0])
        along = abs(angle[last] - angle[first]) > 1.3 * abs(across[last] - across[first])
        if along and times[last] - times[first] <= SWING_SECONDS:
            swings.append((first, last, start, end))
    mask = np.zeros(len(times), bool)
    linked = [a[3] == b[2] and times[b[0]] - times[a[1]] < 0.45 for a, b in pairwise(swings)]
    for start, end in runs(np.array(linked, bool)):
        if end - start >= 2:
            mask[swings[start][0] : swings[end][1] + 1] = True
    return mask


def find_cues(
    times: Array, pose: Array, units: dict[str, Array], anger: Array, speaking: Array
) -> Iterator[tuple[CueName, Span]]:
    """The cues in one unbroken track. `pose` is in radians from the person's usual pose."""
    if len(times) < 4:
        return
    pitch, yaw, roll = np.degrees(pose).T
    speed = np.hypot(*(np.gradient(_averaged(times, a, 0.4), times) for a in (pitch, yaw)))
    signals = Signals(
        {name: _averaged(times, values, 0.4) for name, values in units.items()},
        _averaged(times, anger, 0.6), speaking,
        _swinging(times, pitch, yaw), _swinging(times, yaw, pitch),
        np.hypot(pitch, yaw), np.abs(roll), speed,
    )  # fmt: skip
    ends = np.append(times[1:], times[-1])
    free = np.ones(len(times), bool)
    for rule in RULES:
        for start, end in runs(rule.holds(signals) & free):
            if ends[end - 1] - times[start] >= rule.seconds:
                free[start:end] = False
                yield rule.cue, Span(times[start], ends[end - 1])
    # A blink is a quick closing, against how open the eyes are just before and after.
    closing = units["AU45"] - _averaged(times, units["AU45"], 1.5)
    for start, end in runs(closing > 1.2):
        if ends[end - 1] - times[start] <= 0.5:
            yield "blink", Span(times[start], ends[end - 1])
