"""One estimate of an expressed emotion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from demeanor.core.arrays import Array
from demeanor.core.labels import COORDINATES, Emotion, Polarity


def _share(value: Any) -> Any:
    return round(value, 4) if isinstance(value, float) else value


def _known(value: Any) -> Any:
    return None if isinstance(value, float) and math.isnan(value) else value


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]
MaybeShare = Annotated[Share | None, BeforeValidator(_known)]
Signed = Annotated[float, Field(ge=-1.0001, le=1.0001), AfterValidator(lambda v: round(v, 3) + 0.0)]
Seconds = Annotated[float, Field(ge=0), AfterValidator(lambda value: round(value, 3))]
Measure = Annotated[float, AfterValidator(lambda value: round(value, 2) + 0.0)]

SURE = 0.5  # an emotion that is less likely than all the others together is uncertain
FEATURES = 32  # the length of each model's embedding
WINDOWS = 8  # equal parts of a reading's stretch, each with its own embedding


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    def changed(self, **fields: Any) -> Self:
        """A copy with other values, which are not validated."""
        return self.model_copy(update=fields)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What one model makes of one input."""

    chances: Array  # of each of its labels
    affect: Array  # valence and arousal
    unfamiliar: float = math.nan
    features: Array | None = None


def affect(labels: Sequence[Emotion], probabilities: Array) -> Array:
    """Valence and arousal as the labels' coordinates, weighted by their probabilities."""
    return probabilities @ np.array([COORDINATES[label] for label in labels])


def packed(features: Array | None) -> bytes:
    """Rows of embeddings as the means of `WINDOWS` equal parts, or as they are if one."""
    if features is None:
        return b""
    if len(features) > 1:
        features = np.repeat(features, WINDOWS, 0).reshape(WINDOWS, -1, FEATURES).mean(1)
    return features.astype(np.float16).tobytes()


class Reading(Record):
    emotion: Emotion = Field(description="The most probable label.")
    confidence: Share = Field(description="Its probability.")
    uncertain: bool = Field(description="The evidence is too weak to rely on.")
    probabilities: dict[Emotion, Share] = Field(description="Only the labels that can be told.")
    valence: Signed
    arousal: Signed
    intensity: MaybeShare = Field(None, description="How strongly it is shown; 0.5 is usual.")
    reliability: Share = Field(1.0, description="How clear the face, sound or words were.")
    unfamiliar: MaybeShare = Field(None, description="From 0.5, unlike any trained class.")
    features: SkipJsonSchema[bytes] = Field(b"", exclude=True, repr=False)  # never stored

    @classmethod
    def of(
        cls, labels: Sequence[Emotion], probabilities: Array, *, weak: bool = False, **more: Any
    ) -> Self:
        """A reading from probabilities. `weak` evidence is uncertain whatever they say."""
        chances = np.asarray(probabilities, np.float64) / np.sum(probabilities, dtype=np.float64)
        if "valence" not in more:
            more["valence"], more["arousal"] = affect(labels, chances)
        return cls(
            emotion=labels[int(chances.argmax())],
            confidence=chances.max(),
            uncertain=bool(weak or chances.max() < SURE),
            probabilities=dict(zip(labels, chances.tolist(), strict=True)),
            **more,
        )

    @property
    def marked(self) -> str:
        """The emotion, with a question mark if it is uncertain."""
        return self.emotion + "?" * self.uncertain

    def chance_of(self, labels: Sequence[Emotion]) -> float:
        return sum(self.probabilities.get(label, 0.0) for label in labels)

    @property
    def windows(self) -> Array | None:
        """(`WINDOWS`, `FEATURES`), if this reading is fresh from a model with an embedding."""
        rows = np.frombuffer(self.features, np.float16).reshape(-1, FEATURES)
        return np.resize(rows, (WINDOWS, FEATURES)).astype(np.float32) if len(rows) else None


class WordsReading(Reading):
    polarity: Polarity
    also: Emotion | None = Field(None, description="A second emotion with evidence of its own.")


class FusedReading(Reading):
    state: str = Field(description="The emotion's name on Plutchik's wheel, or neutral.")
    state_confidence: Share
