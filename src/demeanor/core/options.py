"""What a user can choose about an analysis. Every result records the options that made it."""

from typing import Any, Literal, get_args

from pydantic import ConfigDict, Field, ValidationError, field_validator

from demeanor.core.errors import DemeanorError
from demeanor.core.reading import Record

SpeechModel = Literal["tiny", "base", "small", "medium", "large-v3-turbo"]
Device = Literal["cpu", "cuda"]
Learned = Literal["forest", "adaboost", "mlp", "features", "attention"]
Fusion = Literal["reliability", "product", "sum", "vote", Learned]
LEARNED: tuple[Learned, ...] = get_args(Learned)


class Options(Record):
    model_config = ConfigDict(extra="forbid")

    fps: float = Field(5.0, ge=0.1, le=120, description="Face readings a second.")
    speech_model: SpeechModel = Field("base", description="The size of Whisper that transcribes.")
    language: str | None = Field(None, description="The spoken language's code; null to detect it.")
    speakers: int | None = Field(None, ge=1, le=50, description="How many speak; null to count.")
    fusion: Fusion = Field("reliability", description="How the channels are fused.")
    sensor_arousal: bool = Field(False, description="Whether sensed stress joins fused arousal.")

    @field_validator("language")
    @classmethod
    def _known_language(cls, tag: str | None) -> str | None:
        if tag is None:
            return None
        from faster_whisper.tokenizer import _LANGUAGE_CODES

        code = tag.lower().replace("_", "-").partition("-")[0]
        if code not in _LANGUAGE_CODES:
            raise ValueError(f"{tag!r} is not a code that Whisper knows, such as en, de or zh")
        return code

    @classmethod
    def checked(cls, **choices: Any) -> "Options":
        try:
            return cls(**choices)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise DemeanorError(f"{first['loc'][0]}: {cause}") from error
