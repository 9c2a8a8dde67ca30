"""Matching voices to faces. Where only voices told the speakers apart, faces correct them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from demeanor.core.arrays import Array, unit
from demeanor.core.observations import VOICE_STEP, VoiceSteps
from demeanor.people.lips import Lips
from demeanor.people.speakers import Speakers
from demeanor.people.voices import best_path, centres, chunks, likeness

CLEARLY = 0.5  # the evidence from which a face clearly speaks, or, if negative, clearly does not
TWO_VOICES = 0.7  # speech from two faces that is less alike than this is two people's
SIGHT = 0.15  # what the evidence of a face is worth, in likeness of voices


def _evidence(lips: Sequence[Lips], times: Array, labels: Array) -> Array:
    """(steps, faces): above 0 where the face seems to speak; NaN where it is not in view."""
    evidence = np.full((len(times), len(lips)), np.nan)
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        for rows in (own[chunk] for chunk in chunks(times[own])):
            for number, face in enumerate(lips):
                if len(seen := rows[face.seen[rows]]) >= 3:
                    evidence[seen, number] = face.speaks(seen)
    return evidence


def _split(labels: Array, evidence: Array, prints: Array) -> Array:
    """Part a voice that clearly comes from two faces in turn."""
    known = np.nan_to_num(evidence, nan=-np.inf)
    ranked = np.sort(known, axis=1)
    clear = (ranked[:, -1] > CLEARLY / 2) & (ranked[:, -2] < ranked[:, -1] - CLEARLY)
    winner, labels = np.where(clear, known.argmax(1), -1), labels.copy()
    for label in np.unique(labels):
        own = labels == label
        won = np.bincount(winner[own & clear], minlength=evidence.shape[1])
        main = own & (winner == won.argmax())
        for face in np.flatnonzero(won >= max(1 / VOICE_STEP, 0.15 * won.sum())):
            other = own & (winner == face)
            seen_silent = np.mean(evidence[other, won.argmax()] < -CLEARLY) > 0.5
            unlike = unit(prints[main].sum(0)) @ unit(prints[other].sum(0)) < TWO_VOICES
            if face != won.argmax() and (seen_silent or unlike):
                labels[other] = labels.max() + 1
    return labels


def _match(
    labels: Array, evidence: Array, lips: Sequence[Lips], *, join: bool
) -> tuple[Array, dict[int, int]]:
    """Each voice's face, best pairs first. With `join`, two voices from one face become one."""
    pairs = []
    for label in np.unique(labels[labels >= 0]).tolist():
        for face in range(len(lips)):
            rows = np.flatnonzero((labels == label) & ~np.isnan(evidence[:, face]))
            if len(rows) >= 4 and (strength := lips[face].speaks(rows)) > 0:
                pairs.append((strength * np.sqrt(len(rows)), strength, label, face))
    labels, face_of, done = labels.copy(), {}, set()
    holders: dict[int, tuple[int, float]] = {}
    for _, strength, label, face in sorted(pairs, reverse=True):
        if label in done:
            continue
        if face not in holders:
            holders[face], face_of[label] = (label, strength), face
            done.add(label)
        elif join and strength > max(CLEARLY, holders[face][1] / 2):
            labels[labels == label] = holders[face][0]
            done.add(label)
    return labels, face_of


def same_voice(
    speakers: Speakers, face_of: dict[int, int], lips: Sequence[Lips]
) -> list[tuple[int, int]]:
    """Pairs of a speaker's face and another face that clearly speaks with that voice too."""
    return [
        (own, other)
        for label, own in face_of.items()
        for other, face in enumerate(lips)
        if other not in face_of.values()
        and len(rows := np.flatnonzero((speakers.labels == label) & face.seen)) >= 10
        and face.speaks(rows) > CLEARLY
    ]


def link(
    speakers: Speakers, steps: VoiceSteps, lips: Sequence[Lips]
) -> tuple[Speakers, dict[int, int]]:
    """The speakers as faces correct them, and the face of each speaker who has one."""
    if not lips:
        return speakers, {}
    labels = speakers.labels
    evidence = _evidence(lips, steps.times, labels)
    if not speakers.settled and len(lips) > 1:
        labels = _split(labels, evidence, steps.voiceprints)
    labels, face_of = _match(labels, evidence, lips, join=not speakers.settled)
    if not speakers.settled and face_of:
        known = np.unique(labels)
        scores = likeness(steps.voiceprints, centres(steps.voiceprints, labels))
        for column, label in enumerate(known):
            if label in face_of:
                scores[:, column] += SIGHT * np.nan_to_num(evidence[:, face_of[label]])
        labels = known[best_path(scores, steps.times)]
    return replace(speakers, labels=labels), face_of
