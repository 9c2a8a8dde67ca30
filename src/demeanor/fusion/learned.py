"""Fusion by a trained model, and the inputs that each kind of model reads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.labels import CHANNELS, EMOTIONS
from demeanor.core.reading import FEATURES, WINDOWS, Reading
from demeanor.fusion.methods import RULES, Channels, Factors, Opinion
from demeanor.models.classifier import by_centres
from demeanor.models.runtime import Network, read_card


@cache
def _centres(channel: str) -> Array:
    return np.array(read_card(channel)["familiar"]["centres"])


def _windows(reading: Reading | None) -> Array:
    windows = reading.windows if reading else None
    return np.zeros((WINDOWS, FEATURES), np.float32) if windows is None else windows


def _scores(name: str, reading: Reading | None) -> Array:
    """One classifier's probabilities and reliability; for our channels, their second's as well."""
    scores = np.zeros(2 * len(EMOTIONS) + 1, np.float32)
    if reading:
        scores[: len(EMOTIONS) + 1] = (
            *(reading.chance_of([e]) for e in EMOTIONS),
            reading.reliability,
        )
        if name in CHANNELS and reading.features:
            second = by_centres(_windows(reading).mean(0), _centres(name))
            scores[len(EMOTIONS) + 1 :][: len(second)] = second
    return scores


def model_input(method: str, sources: Sequence[str], channels: Channels) -> Array:
    """A missing channel is all zeros, as it now and then is in training."""
    if method == "attention":
        return np.stack([_windows(channels.get(name)) for name in ("voice", "face")])
    if method == "features":
        return np.concatenate([_windows(channels.get(name)).mean(0) for name in sources])
    return np.concatenate([_scores(name, channels.get(name)) for name in sources])


class Learned:
    """Gives the classes or, for cross-attention, valence and arousal. A rule gives the rest."""

    def __init__(self, network: Network) -> None:
        self._network, self._card = network, network.card

    def __call__(self, channels: Channels, factors: Factors) -> Opinion:
        default, method = RULES["reliability"](channels, factors), self._card["method"]
        known = [name for name in self._card["sources"] if name in channels]
        if len(known) < (1 if method == "attention" else 2):
            return default
        outputs = self._network(model_input(method, self._card["sources"], channels))
        if method == "attention":
            return replace(default, affect=outputs["affect"])
        return replace(default, labels=self._card["labels"], chances=outputs["probabilities"])
