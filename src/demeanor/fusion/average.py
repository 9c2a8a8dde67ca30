"""Many readings of one channel as one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from demeanor.core.labels import EMOTIONS
from demeanor.core.reading import FusedReading, Reading, WordsReading

R = TypeVar("R", bound=Reading)


def average(weighted: Sequence[tuple[R | None, float]]) -> R | None:
    """The weighted mean. It is uncertain if most of the weight is, or if no emotion prevails."""
    present = [(reading, max(weight, 1e-6)) for reading, weight in weighted if reading]
    if not present:
        return None
    readings, weights = [r for r, _ in present], [w for _, w in present]
    labels = [label for label in EMOTIONS if any(label in r.probabilities for r in readings)]
    *chances, valence, arousal, doubt = np.average(
        [
            [
                *(r.probabilities.get(label, 0) for label in labels),
                r.valence,
                r.arousal,
                r.uncertain,
            ]
            for r in readings
        ],
        axis=0,
        weights=weights,
    )
    more: dict[str, Any] = {"valence": valence, "arousal": arousal}
    if isinstance(readings[0], FusedReading):
        more["state"] = labels[int(np.argmax(chances))]
    polarities: Counter[str] = Counter()
    for reading, weight in present:
        if isinstance(reading, WordsReading):
            polarities[reading.polarity] += round(weight * 1000)
    if polarities:
        more["polarity"] = polarities.most_common(1)[0][0]
    return type(readings[0]).of(labels, np.array(chances), weak=doubt > 0.5, **more)
