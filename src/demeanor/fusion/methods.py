"""The one interface of all fusion methods, and the rules behind it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.labels import EMOTIONS, Emotion
from demeanor.core.reading import FusedReading, Reading
from demeanor.fusion import rules
from demeanor.fusion.wheel import state_of

WEIGHTS = {"face": 1.0, "voice": 1.2, "words": 1.0}
# How often a channel stays neutral while the others show an emotion: anything can be said plainly.
UNSHOWN = {"face": 0.2, "voice": 0.2, "words": 0.6}

Channels = Mapping[Any, Reading]  # by name: those that have something to read
Factors = Mapping[str, float]  # on the channels' weights, from a profile


@dataclass(frozen=True)
class Opinion:
    labels: list[Emotion]
    chances: Array
    affect: Array  # (equal parts of the stretch, 2): valence and arousal


Method = Callable[[Channels, Factors], Opinion]


@dataclass(frozen=True)
class Rule:
    combine: Callable[[Array, Array], Array]
    by_reliability: bool = False

    def __call__(self, channels: Channels, factors: Factors) -> Opinion:
        readings = list(channels.values())
        labels = [label for label in EMOTIONS if any(label in r.probabilities for r in readings)]
        chances = np.array([[r.probabilities.get(n, np.nan) for n in labels] for r in readings])
        weights = np.array([WEIGHTS.get(name, 1.0) * factors.get(name, 1) for name in channels])
        if self.by_reliability:
            weights *= [max(reading.reliability, 0.02) for reading in readings]
        unshown = np.array([UNSHOWN.get(name, 0) for name in channels])
        plain = unshown * [reading.chance_of(["neutral"]) for reading in readings]
        affect = np.average([(r.valence, r.arousal) for r in readings], 0, weights * (1 - plain))
        if len(readings) == 1:
            return Opinion(labels, chances[0], affect[None])
        if self.by_reliability and labels[0] == "neutral":
            return Opinion(labels, rules.lenient_product(chances, weights, unshown), affect[None])
        return Opinion(labels, self.combine(chances, weights), affect[None])


RULES: dict[str, Rule] = {
    "reliability": Rule(rules.product, by_reliability=True),
    "product": Rule(rules.product),
    "sum": Rule(rules.total),
    "vote": Rule(rules.vote),
}


def fuse(method: Method, channels: Channels, factors: Factors | None = None) -> FusedReading | None:
    if not channels:
        return None
    opinion, readings = method(channels, factors or {}), list(channels.values())
    emotion = opinion.labels[int(opinion.chances.argmax())]
    # A channel's intensity counts as far as that channel shows the fused emotion.
    shown = [
        (r.intensity, r.chance_of([emotion]) + 1e-3) for r in readings if r.intensity is not None
    ]
    intensity = (
        float(np.average([i for i, _ in shown], weights=[w for _, w in shown])) if shown else None
    )
    state, sure = state_of(emotion, opinion.chances.max(), intensity, readings)
    valence, arousal = opinion.affect.mean(0)
    return FusedReading.of(
        opinion.labels, opinion.chances, weak=all(reading.uncertain for reading in readings),
        valence=valence, arousal=arousal, intensity=intensity, state=state, state_confidence=sure,
        reliability=max(reading.reliability for reading in readings),
        unfamiliar=min((r.unfamiliar for r in readings if r.unfamiliar is not None), default=None),
    )  # fmt: skip
