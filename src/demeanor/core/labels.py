"""The emotion labels, and where each lies in valence and arousal."""

from typing import Literal, get_args

Emotion = Literal[
    "neutral", "joy", "sadness", "anger", "fear",
    "surprise", "disgust", "contempt", "trust", "anticipation",
]  # fmt: skip
Polarity = Literal["negative", "neutral", "positive"]
Channel = Literal["face", "voice", "words"]

EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
CHANNELS: tuple[Channel, ...] = get_args(Channel)

# What corpora and people call the labels. Calm and boredom count as neutral.
_OTHER_NAMES: dict[Emotion, str] = {
    "neutral": "calm boredom bored",
    "joy": "happy happiness",
    "sadness": "sad",
    "anger": "angry",
    "fear": "fearful afraid scared",
    "surprise": "surprised",
    "disgust": "disgusted",
    "contempt": "contemptuous",
}
LABEL_OF: dict[str, Emotion] = {
    name: label for label in EMOTIONS for name in (label, *_OTHER_NAMES.get(label, "").split())
}

# (valence, arousal): our own rounded placement on Russell's circumplex.
COORDINATES: dict[Emotion, tuple[float, float]] = {
    "neutral": (0.0, 0.0),
    "joy": (0.8, 0.5),
    "sadness": (-0.65, -0.35),
    "anger": (-0.55, 0.7),
    "fear": (-0.65, 0.6),
    "surprise": (0.2, 0.7),
    "disgust": (-0.65, 0.35),
    "contempt": (-0.5, 0.2),
    "trust": (0.55, -0.1),
    "anticipation": (0.3, 0.35),
}
