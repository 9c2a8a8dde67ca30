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
POSITIVE: tuple[Emotion, ...] = ("joy", "trust")
NEGATIVE: tuple[Emotion, ...] = ("sadness", "anger", "fear", "disgust", "contempt")

Intent = Literal["inform", "ask", "direct", "commit"]
INTENTS: tuple[Intent, ...] = get_args(Intent)

# Plutchik's wheel, clockwise from the top: each emotion when mild, usual and intense.
WHEEL: dict[Emotion, tuple[str, str, str]] = {
    "joy": ("serenity", "joy", "ecstasy"),
    "trust": ("acceptance", "trust", "admiration"),
    "fear": ("apprehension", "fear", "terror"),
    "surprise": ("distraction", "surprise", "amazement"),
    "sadness": ("pensiveness", "sadness", "grief"),
    "disgust": ("boredom", "disgust", "loathing"),
    "anger": ("annoyance", "anger", "rage"),
    "anticipation": ("interest", "anticipation", "vigilance"),
}
# Each emotion with the one that lies one, two and three petals on. Opposites make no pair.
_DYADS = (
    "love submission awe disapproval remorse contempt aggressiveness optimism",
    "guilt curiosity despair unbelief envy cynicism pride hope",
    "delight sentimentality shame outrage pessimism morbidness dominance anxiety",
)
PAIRS: dict[frozenset[Emotion], str] = {
    frozenset((first, list(WHEEL)[(at + step) % 8])): name
    for step, names in enumerate(_DYADS, 1)
    for at, (first, name) in enumerate(zip(WHEEL, names.split(), strict=True))
}
