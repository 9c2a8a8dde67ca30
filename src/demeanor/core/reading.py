"""One estimate of an expressed emotion."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from demeanor.core.arrays import Array
from demeanor.core.labels import COORDINATES, Emotion, Polarity

Share = Annotated[float, AfterValidator(lambda value: round(value, 4)), Field(ge=0, le=1)]
Signed = Annotated[float, AfterValidator(lambda value: round(value, 3) + 0.0), Field(ge=-1, le=1)]
Seconds = Annotated[float, AfterValidator(lambda value: round(value, 3)), Field(ge=0)]

SURE = 0.5  # an emotion that is less likely than all the others together is uncertain


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


def affect(labels: Sequence[Emotion], probabilities: Array) -> Array:
    """Valence and arousal as the labels' coordinates, weighted by their probabilities."""
    return probabilities @ np.array([COORDINATES[label] for label in labels])


class Reading(Record):
    emotion: Emotion = Field(description="The most probable label.")
    confidence: Share = Field(description="Its probability.")
    uncertain: bool = Field(description="The evidence is too weak to rely on.")
    probabilities: dict[Emotion, Share] = Field(description="Only the labels that can be told.")
    valence: Signed
    arousal: Signed

    @classmethod
    def of(
        cls, labels: Sequence[Emotion], probabilities: Array, *, weak: bool = False, **more: Any
    ) -> Self:
        """A reading from probabilities. `weak` evidence is uncertain whatever they say."""
        chances = np.asarray(probabilities, np.float64) / np.sum(probabilities, dtype=np.float64)
        valence, arousal = affect(labels, chances)
        return cls(
            emotion=labels[int(chances.argmax())],
            confidence=chances.max(),
            uncertain=bool(weak or chances.max() < SURE),
            probabilities=dict(zip(labels, chances.tolist(), strict=True)),
            **{"valence": valence, "arousal": arousal, **more},
        )


class WordsReading(Reading):
    polarity: Polarity


class FusedReading(Reading):
    state: str = Field(description="The emotion's name on Plutchik's wheel, or neutral.")
