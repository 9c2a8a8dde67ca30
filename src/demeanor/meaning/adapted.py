"""Readings as a profile changes them. The originals stay beside them."""

from typing import TypeVar

import numpy as np

from demeanor.core.errors import DemeanorError
from demeanor.core.faces import UNADAPTED, FaceTable
from demeanor.core.labels import Channel, Emotion
from demeanor.core.profile import Adjustment, Profile
from demeanor.core.reading import SURE, Reading, affect
from demeanor.core.result import Segment
from demeanor.meaning.expressions import ALIKE, distance, signature

R = TypeVar("R", bound=Reading)


def _adjustment(profile: Profile, channel: Channel, labels: list[Emotion]) -> Adjustment | None:
    adjustment = profile.channels.get(channel)
    if adjustment and adjustment.labels != labels:
        raise DemeanorError(f"the profile was made with a {channel} model that has other classes")
    return adjustment


def adapted_reading(reading: R | None, channel: Channel, profile: Profile) -> R | None:
    labels = list(reading.probabilities) if reading else []
    if not (reading and (adjustment := _adjustment(profile, channel, labels))):
        return reading
    before = np.array(list(reading.probabilities.values()))
    after = adjustment(before)
    place = (affect(labels, after - before) + (reading.valence, reading.arousal)).clip(-1, 1)
    weak = reading.uncertain and (reading.confidence >= SURE or reading.reliability <= 0.5)
    new = Reading.of(labels, after, weak=weak, valence=place[0], arousal=place[1])
    return reading.changed(**{name: getattr(new, name) for name in new.model_fields_set})


def adapted_faces(faces: FaceTable, profile: Profile | None) -> FaceTable:
    """With columns for the original readings, also for a person who has no profile."""
    if not len(faces):
        return faces
    kept = ("emotion", "valence", "arousal", *(f"p_{label}" for label in faces.labels))
    both = faces.changed(**{UNADAPTED + name: faces[name] for name in kept})
    if not (profile and (adjustment := _adjustment(profile, "face", faces.labels))):
        return both
    after = adjustment(faces.chances)
    place = affect(faces.labels, after - faces.chances) + np.c_[faces["valence"], faces["arousal"]]
    return both.read_as(faces.labels, after, place.clip(-1, 1), faces["quality"])


def named_class(segment: Segment, profile: Profile) -> str | None:
    """The profile's own class that an unadapted segment is like, if any."""
    own = signature(segment)
    apart = {name: distance(own, np.array(usual, float)) for name, usual in profile.classes.items()}
    return min((name for name in apart if apart[name] < ALIKE), key=apart.__getitem__, default=None)
