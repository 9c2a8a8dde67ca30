"""What a model makes of corpus items, through the product's own code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import Channel
from demeanor.core.observations import VoiceSteps
from demeanor.core.reading import Reading, packed
from demeanor.face.crop import levelled
from demeanor.media.recording import read_sound
from demeanor.pipeline.toolkit import Toolkit
from demeanor.speech.activity import find_phrases
from demeanor.training.corpora.faces import FER2013
from demeanor.training.inputs import DEGRADATIONS, face_crops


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
        verdicts = model(crops, training_priors=self.training_priors)
        if self.corpus == "fer2013" and "fer2013" in (heads := model.network(levelled(crops[0]))):
            own = _named(FER2013, softmax(heads["fer2013"]))
        valence, arousal = np.mean([v.affect for v in verdicts], 0)
        features = [v.features for v in verdicts if v.features is not None]
        reading = Reading.of(
            model.labels,
            np.mean([v.chances for v in verdicts], 0),
            valence=valence,
            arousal=arousal,
            unfamiliar=np.mean([v.unfamiliar for v in verdicts]),
            features=packed(np.array(features) if features else None),
        )
        return Prediction(reading, own)

    def _voice(self, content: Any) -> Prediction | None:
        sound, model = read_sound(content), self.toolkit.voice()
        sound = DEGRADATIONS[self.degradation](sound) if self.degradation else sound
        if not (phrases := find_phrases(self.toolkit.vad(), sound)):
            return None
        steps = VoiceSteps.joined([model(phrase) for phrase in phrases])
        reading, own = model.reading(steps, training_priors=self.training_priors), None
        assert reading
        kinds = model.network.card.get("resting", [])
        if any(kind in self.classes for kind in kinds[1:]):  # share neutral among its kinds
            logits = np.where(np.isin(kinds, self.classes), steps.tone["resting"].mean(0), -np.inf)
            parts = _named(kinds, softmax(logits) * reading.probabilities["neutral"])
            own = Prediction(reading).chances | parts
        return Prediction(reading, own)

    def _words(self, content: Any) -> Prediction | None:
        model, own = self.toolkit.words(), None
        if (reading := model(content, english=True).reading) is None:
            return None
        if classes := model.network.card.get(self.corpus):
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
