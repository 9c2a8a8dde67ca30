"""Many readings of one channel as one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from demeanor.core.labels import EMOTIONS
from demeanor.core.reading import FusedReading, Reading, WordsReading

R = TypeVar("R", bound=Reading)
K = TypeVar("K")


def shares(weighted: Iterable[tuple[K, float]]) -> dict[K, float]:
    """Each key's share of the weight, the largest first."""
    totals: dict[K, float] = defaultdict(float)
    for key, weight in weighted:
        totals[key] += max(weight, 1e-6)
    whole = sum(totals.values())
    return {key: totals[key] / whole for key in sorted(totals, key=lambda key: -totals[key])}


def average(weighted: Sequence[tuple[R | None, float]]) -> R | None:
    """The weighted mean. It is uncertain if most of the weight is, or if no emotion prevails."""
    present = [(reading, max(weight, 1e-6)) for reading, weight in weighted if reading]
    if not present:
        return None

    def mean(name: str) -> float | None:
        known = [(value, w) for r, w in present if (value := getattr(r, name)) is not None]
        return sum(v * w for v, w in known) / sum(w for _, w in known) if known else None

    first = present[0][0]
    labels = [label for label in EMOTIONS if any(label in r.probabilities for r, _ in present)]
    rows = [[r.probabilities.get(label, 0) for label in labels] for r, _ in present]
    chances = np.average(rows, 0, [weight for _, weight in present])
    names = "valence", "arousal", "intensity", "reliability", "unfamiliar"
    more: dict[str, Any] = {name: mean(name) for name in names}
    if isinstance(first, FusedReading):
        emotion = labels[int(chances.argmax())]
        states = shares(
            (r.state, w) for r, w in present if isinstance(r, FusedReading) and r.emotion == emotion
        )
        more["state"], share = next(iter(states.items()), (emotion, 1))
        more["state_confidence"] = share * chances.max() / chances.sum()
    if isinstance(first, WordsReading):
        polarities = shares((r.polarity, w) for r, w in present if isinstance(r, WordsReading))
        more["polarity"] = next(iter(polarities))
    return type(first).of(labels, chances, weak=(mean("uncertain") or 0) > 0.5, **more)
