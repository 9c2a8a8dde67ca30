"""From an emotion model's outputs to probabilities, and to how unfamiliar its input is."""

from collections.abc import Mapping

import numpy as np

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import Emotion
from demeanor.core.reading import Verdict, affect
from demeanor.models.runtime import Network


def by_centres(features: Array, centres: Array) -> tuple[Array, Array]:
    """A second classifier: each class's probability by its centre, and the distance to the nearest.

    Embeddings are scaled so that each class spreads alike in every direction.
    """
    squares = np.square(features[..., None, :] - centres).sum(-1)
    return softmax(-squares / 2), np.sqrt(squares.min(-1))


def strangeness(features: Array, chances: Array, centres: Array) -> Array:
    """The distance from every class, and how far the two classifiers disagree, on the last axis."""
    second, distance = by_centres(features, centres)
    return np.stack([distance, 1 - (second * chances).sum(-1)], -1)


class Classifier:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.labels: list[Emotion] = network.card["labels"]
        self._prior = np.array(network.card.get("prior_shift", 0), np.float32)
        self._familiar = {k: np.array(v) for k, v in network.card.get("familiar", {}).items()}

    def verdict(self, heads: Mapping[str, Array], *, training_priors: bool = False) -> Verdict:
        """Valence and arousal come from a head where the model has one, else from the classes."""
        plain = softmax(heads["emotion"])
        chances = plain if training_priors else softmax(heads["emotion"] + self._prior)
        place = heads["affect"] if "affect" in heads else affect(self.labels, chances)
        if not self._familiar:
            return Verdict(chances, place)
        signs = strangeness(heads["features"], plain, self._familiar["centres"])
        score = sigmoid(signs @ self._familiar["weights"] - self._familiar["cut"])
        return Verdict(chances, place, float(score), heads["features"])
