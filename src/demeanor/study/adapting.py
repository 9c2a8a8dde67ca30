"""Fitting a profile to labelled moments of stored results."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.optimize import minimize

from demeanor.core.arrays import Array
from demeanor.core.errors import DemeanorError
from demeanor.core.labels import CHANNELS, EMOTIONS, LABEL_OF, Channel, Emotion
from demeanor.core.profile import Adjustment, Profile, log_odds
from demeanor.core.reading import Reading
from demeanor.core.result import Readings, Result
from demeanor.core.span import Span, clock_time
from demeanor.fusion.methods import RULES
from demeanor.meaning.adapted import adapted_reading
from demeanor.meaning.expressions import signature
from demeanor.models.runtime import read_card
from demeanor.pipeline.editing import without_profiles
from demeanor.pipeline.excerpt import Excerpt
from demeanor.pipeline.subject import Roll

MOMENT = 3.0  # seconds; a longer example counts as several
HALF_KNOWN = 2.0  # moments after which a person's own way of showing a class counts by half
RESTS = 0.4  # added to neutral's log odds, as people mostly rest


@dataclass(frozen=True)
class Example:
    """A moment with its right label: an emotion, or any other name for a class of one's own.

    Without `end` it lasts to the end. Without `person` it is of the obvious subject.
    """

    result: Result
    label: str
    start: float = 0.0
    end: float | None = None
    person: str | None = None

    @cached_property
    def who(self) -> str:
        return Roll.of(self.result).find(self.person)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end or self.result.source.duration or MOMENT)

    @property
    def emotion(self) -> Emotion | None:
        return LABEL_OF.get(self.label.casefold())

    @cached_property
    def seen(self) -> tuple[Readings, dict[str, float]]:
        """As the models alone read it, and for how many seconds each channel could."""
        result = without_profiles(self.result)
        if not result.source.duration:
            person = next(person for person in result.people if person.id == self.who)
            return person.summary, dict.fromkeys(CHANNELS, MOMENT)
        excerpt = Excerpt(result, self.who, self.span)
        if not (readings := excerpt.readings).channels:
            times = f"{clock_time(self.span.start)} to {clock_time(self.span.end)}"
            raise DemeanorError(
                f"{result.source.path}: nothing of {self.who} was read from {times}"
            )
        return readings, {name: share * self.span.duration for name, share in excerpt.coverage}


def _read(examples: Sequence[Example], channel: Channel) -> Iterator[tuple[Reading, int, float]]:
    """The channel's reading of each example that it can tell, its class, and its seconds."""
    for example in examples:
        readings, seconds = example.seen
        if (reading := readings.channels.get(channel)) and example.emotion in reading.probabilities:
            yield reading, [*reading.probabilities].index(example.emotion), seconds[channel]


def _typical(channel: Channel, version: str, count: int) -> tuple[Array, Array]:
    """Each class's usual log odds and their spread; a plain guess if the model is not ours."""
    if (card := read_card(channel))["sha256"].startswith(version):
        return np.array(card["typical"]["means"]), np.array(card["typical"]["spread"])
    return log_odds(0.8 * np.eye(count) + 0.2 / count), np.eye(count)


def _adjustment(examples: Sequence[Example], channel: Channel, version: str) -> Adjustment | None:
    """Linear discriminants between the classes as this person shows them.

    A class moves toward its own examples, and by part of what the others have moved.
    """
    if not (found := list(_read(examples, channel))):
        return None
    readings, classes, seconds = zip(*found, strict=True)
    labels = list(readings[0].probabilities)
    usual, spread = _typical(channel, version, count := len(labels))
    odds = log_odds(np.array([list(reading.probabilities.values()) for reading in readings]))
    members = np.eye(count)[list(classes)].T * np.maximum(np.array(seconds) / MOMENT, 1)
    moments = members.sum(1, keepdims=True)
    known = moments / (moments + HALF_KNOWN)
    moved = (members @ odds - moments * usual) / (moments + HALF_KNOWN)
    own = usual + moved + (1 - known) * moved.sum(0) / (known.sum() + 1)
    matrix = np.linalg.solve(spread + 0.1 * np.eye(count), own.T).T
    shift = RESTS * (np.array(labels) == "neutral") - (matrix * own).sum(1) / 2
    trust = moments.sum() / (moments.sum() + HALF_KNOWN)
    matrix = trust * matrix + (1 - trust) * np.eye(count)
    return Adjustment(
        labels=labels, matrix=matrix.round(4).tolist(), shift=(trust * shift).round(4).tolist()
    )


def _weights(examples: Sequence[Example], profile: Profile) -> dict[Channel, float]:
    """How much each channel should count for this person; near 1 until there is evidence."""
    cases = [
        (example.emotion, {c: adapted_reading(r, c, profile) or r for c, r in channels.items()})
        for example in examples
        if example.emotion and len(channels := example.seen[0].channels) > 1
    ]
    if len({emotion for emotion, _ in cases}) < 2:
        return {}

    def cost(logs: Array) -> float:
        total, factors = (
            4 * float(logs @ logs),
            dict[str, float](zip(CHANNELS, np.exp(logs), strict=True)),
        )
        for emotion, channels in cases:
            opinion = RULES["reliability"](dict(channels.items()), factors)
            total -= np.log(opinion.chances @ (np.array(opinion.labels) == emotion) + 1e-3)
        return total

    return dict(zip(CHANNELS, np.exp(minimize(cost, np.zeros(3)).x).round(3).tolist(), strict=True))


def _rest(examples: Sequence[Example]) -> dict[str, float]:
    levels = defaultdict(list)
    for example in examples:
        faces = example.result.faces.during(example.span).of_person(example.who)
        if example.emotion == "neutral" and len(faces):
            for unit, level in example.result.rest[example.who].items():
                # Talking opens the mouth, so its rest is the most closed that it gets.
                share = 0.1 if unit in ("AU25", "AU26") else 0.5
                levels[unit].append(level + np.quantile(np.nan_to_num(faces[f"{unit}_r"]), share))
    return {unit: round(float(np.mean(values)), 2) for unit, values in levels.items()}


def _classes(examples: Sequence[Example]) -> dict[str, list[list[float | None]]]:
    named = defaultdict(list)
    for example in examples:
        if example.emotion is None:
            named[example.label.casefold()].append(signature(example.seen[0]))
    if once := [name for name, found in named.items() if len(found) < 2]:
        raise DemeanorError(
            f"{once[0]!r} is none of {', '.join(EMOTIONS)}, and a new class needs two moments"
        )
    with warnings.catch_warnings(action="ignore"):  # of a channel that no example has
        means = {name: np.nanmean(found, 0).round(3) for name, found in named.items()}
    return {n: [[None if np.isnan(v) else v for v in row] for row in m] for n, m in means.items()}


def adapt(examples: Sequence[Example], kind: Literal["person", "setting"] = "person") -> Profile:
    """Neutral examples give a baseline. Others also refit the channels' heads and their weights."""
    if not examples:
        raise DemeanorError("there is nothing to adapt to: give a neutral stretch or labels")
    plain = {id(example.result): example.result for example in examples}
    plain = {key: without_profiles(result) for key, result in plain.items()}
    examples = [replace(example, result=plain[id(example.result)]) for example in examples]
    versions = {channel: examples[0].result.versions[channel] for channel in CHANNELS}
    if any(e.result.versions[channel] != v for e in examples for channel, v in versions.items()):
        raise DemeanorError("these results were made with different models: analyze them again")
    # A label for a moment of a recording says little about how its words alone should read.
    written = all(example.result.source.kind == "text" for example in examples)
    fitted = [channel for channel in CHANNELS if written or channel != "words"]
    found = {channel: _adjustment(examples, channel, versions[channel]) for channel in fitted}
    profile = Profile(
        format=1, kind=kind, versions=dict(versions.items()), classes=_classes(examples),
        channels={channel: fit for channel, fit in found.items() if fit},
        rest=_rest(examples) if kind == "person" else {},
    )  # fmt: skip
    return profile.changed(weights=_weights(examples, profile))
