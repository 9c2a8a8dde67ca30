"""Fusing channels as a weighted product of their probabilities."""

import numpy as np

from demeanor.core.arrays import softmax
from demeanor.core.labels import EMOTIONS, Channel
from demeanor.core.reading import FusedReading, Reading

WEIGHTS: dict[Channel, float] = {"face": 1.0, "voice": 1.0, "words": 0.6}
FLOOR = 0.06  # the share of each channel's belief spread evenly, so that none has a veto
# Anything can be said in plain words, so neutral words count for less against an emotion.
PLAIN_WORDS = 0.5


def fuse(face: Reading | None, voice: Reading | None, words: Reading | None) -> FusedReading | None:
    given: dict[Channel, Reading | None] = {"face": face, "voice": voice, "words": words}
    present = {channel: reading for channel, reading in given.items() if reading}
    if not present:
        return None
    readings = list(present.values())
    labels = [label for label in EMOTIONS if any(label in r.probabilities for r in readings)]
    weights = np.array([WEIGHTS[channel] for channel in present])
    if words:
        weights[-1] *= 1 - PLAIN_WORDS * words.probabilities["neutral"]
    if len(readings) == 1:
        chances = np.array([readings[0].probabilities[label] for label in labels])
    else:
        # Each channel's odds against an even spread: 1 for a label that it cannot tell.
        odds = np.array([
            [(1 - FLOOR) * len(p) * p[label] + FLOOR if label in p else 1 for label in labels]
            for p in (reading.probabilities for reading in readings)
        ])  # fmt: skip
        chances = softmax(weights @ np.log(odds))
    valence, arousal = np.average([(r.valence, r.arousal) for r in readings], 0, weights)
    return FusedReading.of(
        labels, chances, weak=all(reading.uncertain for reading in readings),
        valence=valence, arousal=arousal, state=labels[int(chances.argmax())],
    )  # fmt: skip
