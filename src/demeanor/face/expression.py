"""The expression model, and the crop that it reads."""

from collections.abc import Sequence

from demeanor.core.arrays import Array
from demeanor.core.reading import Verdict
from demeanor.face.crop import Square, grey, levelled
from demeanor.models.classifier import Classifier

SIZE = 48  # as the training faces are; a sharper crop would be one that the model has never seen
BATCH = 12  # for one face, fetching the weights takes longer than using them


def portrait(square: Square) -> Square:
    """The part of a face that FER2013's pictures show, at the median."""
    return square.framed(1.09, down=-0.048)


def expression_crop(pixels: Array, square: Square) -> Array:
    return grey(portrait(square).cut(pixels, SIZE))


class ExpressionModel(Classifier):
    def __call__(self, crops: Sequence[Array], *, training_priors: bool = False) -> list[Verdict]:
        return [
            self.verdict(heads, training_priors=training_priors)
            for first in range(0, len(crops), BATCH)
            for heads in self.network.many([levelled(c) for c in crops[first : first + BATCH]])
        ]
