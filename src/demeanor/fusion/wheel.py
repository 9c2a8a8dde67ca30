"""Naming a state on Plutchik's wheel."""

from collections.abc import Sequence

from demeanor.core.labels import PAIRS, WHEEL, Emotion
from demeanor.core.reading import SURE, Reading, WordsReading

MILD, INTENSE = 0.25, 0.8  # intensities
EVIDENT = 0.6  # a channel's confidence times its reliability, from which it is evidence on its own


def _evidence(readings: Sequence[Reading]) -> dict[Emotion, float]:
    """Only first choices count: a classifier that is torn between two emotions shows neither."""
    found: dict[Emotion, float] = {}
    for reading in readings:
        strength = reading.confidence * reading.reliability
        if isinstance(reading, WordsReading) and reading.also:  # two findings, not one in doubt
            both = reading.chance_of([reading.emotion, reading.also]) * reading.reliability
            if both >= EVIDENT:
                found |= dict.fromkeys((reading.emotion, reading.also), max(both - 0.1, SURE))
        elif not reading.uncertain and strength >= EVIDENT:
            found[reading.emotion] = max(strength, found.get(reading.emotion, 0))
    return found


def state_of(
    emotion: Emotion, confidence: float, intensity: float | None, readings: Sequence[Reading]
) -> tuple[str, float]:
    """The state, and how sure it is. Contempt is the wheel's pair of disgust and anger."""
    evidence = _evidence(readings)
    pairs = [
        (min(evidence[emotion], strength), PAIRS[pair])
        for other, strength in evidence.items()
        if emotion in evidence and (pair := frozenset((emotion, other))) in PAIRS
    ]
    if pairs:
        return max(pairs)[::-1]
    if emotion not in WHEEL or intensity is None:
        return emotion, confidence
    return WHEEL[emotion][int(intensity >= MILD) + int(intensity >= INTENSE)], confidence
