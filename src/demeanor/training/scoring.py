"""What a model makes of corpus items, through the product's own code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import Channel
from demeanor.core.reading import Reading
from demeanor.face.crop import levelled
from demeanor.media.recording import read_sound
from demeanor.pipeline.toolkit import Toolkit
from demeanor.training.corpora.faces import FER2013
from demeanor.training.inputs import DEGRADATIONS, face_crops, phrases


@dataclass(frozen=True)
class Prediction:
    reading: Reading
    own: dict[str, float] | None = None  # from a head that the model has for this corpus's classes

    @property
    def chances(self) -> dict[str, float]:
        return self.own or dict(self.reading.probabilities.items())


@dataclass(frozen=True)
class Scorer:
    """Calling it gives None for an item in which the product finds nothing to read."""

    toolkit: Toolkit
    channel: Channel
    corpus: str = ""
    classes: Sequence[str] = ()
    training_priors: bool = False
    degradation: str | None = None

    def __call__(self, content: Any) -> Prediction | None:
        return getattr(self, f"_{self.channel}")(content)

    def _face(self, content: Any) -> Prediction | None:
        models = self.toolkit.faces()
        if not (crops := face_crops(models.finder, content)):
            return None
        model, own = models.expression(), None
        outputs = np.mean([model(crop, training_priors=self.training_priors) for crop in crops], 0)
        if self.corpus == "fer2013" and "fer2013" in (heads := model.network(levelled(crops[0]))):
            own = _named(FER2013, softmax(heads["fer2013"]))
        return Prediction(
            Reading.of(model.labels, outputs[:-2], valence=outputs[-2], arousal=outputs[-1]), own
        )

    def _voice(self, content: Any) -> Prediction | None:
        sound, model = read_sound(content), self.toolkit.voice()
        found = phrases(
            self.toolkit.vad(), DEGRADATIONS[self.degradation](sound) if self.degradation else sound
        )
        heard = [model.frames(phrase.samples) for phrase in found]
        if not heard:
            return None
        heads = {head: np.concatenate([h[head] for h in heard]).mean(1) for head in heard[0]}
        reading, own = model.reading(heads["emotion"], training_priors=self.training_priors), None
        assert reading
        kinds = model.tone.card.get("resting", [])
        if any(kind in self.classes for kind in kinds[1:]):  # share neutral among its kinds
            logits = np.where(np.isin(kinds, self.classes), heads["resting"].mean(0), -np.inf)
            own = dict(Prediction(reading).chances) | _named(
                kinds, softmax(logits) * reading.probabilities["neutral"]
            )
        return Prediction(reading, own)

    def _words(self, content: Any) -> Prediction | None:
        model, own = self.toolkit.words(), None
        if (reading := model(content, english=True).reading) is None:
            return None
        if classes := model.emotion.card.get(self.corpus):
            logits = model.heads(content)[self.corpus]
            # A head with a threshold for each class answers on a scale where 0.5 is that threshold.
            several = isinstance(classes, dict)
            thresholds = np.array(list(classes.values())) if several else None
            own = _named(
                classes,
                softmax(logits)
                if thresholds is None
                else sigmoid(logits - np.log(thresholds / (1 - thresholds))),
            )
        return Prediction(reading, own)


def _named(names: Sequence[str], values: Array) -> dict[str, float]:
    return dict(zip(names, values.tolist(), strict=True))
