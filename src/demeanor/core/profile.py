"""A profile: what `demeanor adapt` has learned of one person or one setting."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from demeanor.core.arrays import Array, softmax
from demeanor.core.errors import InputError
from demeanor.core.files import replacing
from demeanor.core.labels import Channel, Emotion
from demeanor.core.reading import Record


def log_odds(chances: Array) -> Array:
    """Centred logarithms, floored so that the rounding of a stored result does not matter."""
    logs = np.log(chances + 1e-3)
    return logs - logs.mean(-1, keepdims=True)


class Adjustment(Record):
    """A linear map of a channel's log odds. It holds nothing of a face or a voice."""

    labels: list[Emotion]
    matrix: list[list[float]]
    shift: list[float]

    @model_validator(mode="after")
    def _square(self) -> Self:
        if {len(self.matrix), len(self.shift), *map(len, self.matrix)} != {len(self.labels)}:
            raise ValueError("matrix and shift need a row and a value for each label")
        return self

    def __call__(self, chances: Array) -> Array:
        return softmax(log_odds(chances) @ np.array(self.matrix).T + self.shift)


class Profile(Record):
    format: Literal[1]
    kind: Literal["person", "setting"] = Field(description="A setting's applies to everyone.")
    versions: dict[str, str] = Field(description="Of the models whose readings it was fitted to.")
    channels: dict[Channel, Adjustment] = {}
    weights: dict[Channel, float] = Field({}, description="Factors on the weights in fusion.")
    rest: dict[str, float] = Field({}, description="Each action unit's resting level.")
    classes: dict[str, list[list[float | None]]] = Field(
        {}, description="Named expressions: how face and voice typically read during each."
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except OSError as error:
            raise InputError(path, error.strerror or "cannot be read") from error
        except ValidationError as error:
            raise InputError(
                path, "not a profile that this version of Demeanor can read"
            ) from error

    def save(self, path: Path) -> None:
        """Replaces another profile, but no other file."""
        if path.exists():
            self.load(path)
        with replacing(path) as scratch:
            scratch.write_text(self.model_dump_json(), encoding="utf-8")
