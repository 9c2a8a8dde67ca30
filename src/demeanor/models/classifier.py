"""From an emotion model's outputs to probabilities, and to how unfamiliar its input is."""

from collections.abc import Mapping

import numpy as np

from demeanor.core.arrays import Array, sigmoid, softmax, unit
from demeanor.core.labels import Emotion
from demeanor.core.reading import Verdict, affect
from demeanor.models.runtime import Network


def by_centres(features: Array, centres: Array) -> Array:
    """A second classifier, among embeddings in which each class spreads alike in all directions."""
    return softmax(-np.square(features[..., None, :] - centres).sum(-1) / 2)


def centred(logits: Array) -> Array:
    return logits - logits.mean(-1, keepdims=True)


def strangeness(logits: Array, features: Array, known: Mapping[str, Array]) -> Array:
    """The angle to the nearest class, and how far two classifiers disagree, on the last axis.

    An angle, because a class shown faintly or strongly is no stranger for that.
    """
    origin = known["logits"].mean(0)
    nearest = (unit(centred(logits) - origin) @ unit(known["logits"] - origin).T).max(-1)
    second = by_centres(features, known["centres"])
    return np.stack([np.arccos(nearest.clip(-1, 1)), 1 - (second * softmax(logits)).sum(-1)], -1)


class Classifier:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.labels: list[Emotion] = network.card["labels"]
        self._prior = np.array(network.card.get("prior_shift", 0), np.float32)
        self._familiar = {k: np.array(v) for k, v in network.card.get("familiar", {}).items()}

    def verdict(self, heads: Mapping[str, Array], *, training_priors: bool = False) -> Verdict:
        """Valence and arousal come from a head where the model has one, else from the classes."""
        chances = softmax(heads["emotion"] + (0 if training_priors else self._prior))
        place = heads["affect"] if "affect" in heads else affect(self.labels, chances)
        if "cut" not in self._familiar:
            return Verdict(chances, place)
        signs = strangeness(heads["emotion"], heads["features"], self._familiar)
        score = sigmoid(signs @ self._familiar["weights"] - self._familiar["cut"])
        return Verdict(chances, place, float(score), heads["features"])
