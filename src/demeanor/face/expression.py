"""The expression model, and the crop that it reads."""

import numpy as np

from demeanor.core.arrays import Array, softmax
from demeanor.core.labels import Emotion
from demeanor.face.crop import Square, grey, levelled
from demeanor.models.runtime import Network

SIZE = 48  # as the training faces are; a sharper crop would be one that the model has never seen


def portrait(square: Square) -> Square:
    """The part of a face that FER2013's pictures show, at the median."""
    return square.framed(1.09, down=-0.048)


def expression_crop(pixels: Array, square: Square) -> Array:
    return grey(portrait(square).cut(pixels, SIZE))


class ExpressionModel:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.labels: list[Emotion] = network.card["labels"]
        self._prior = np.array(network.card["prior_shift"], np.float32)

    def __call__(self, crop: Array, *, training_priors: bool = False) -> Array:
        """The probability of each of `labels`."""
        logits = self._network(levelled(crop))["emotion"]
        return softmax(logits if training_priors else logits + self._prior)
