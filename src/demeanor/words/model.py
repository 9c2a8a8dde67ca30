"""The words model: emotion, polarity, valence, arousal, irony, wordplay and intent in English."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from demeanor.core.arrays import Array, sigmoid
from demeanor.core.labels import INTENTS, LABEL_OF, POLARITIES, Emotion, Intent
from demeanor.core.reading import WordsReading, packed
from demeanor.models.classifier import Classifier
from demeanor.models.runtime import Network
from demeanor.words.tokens import Tokens

AFFECT_SCALE = 4  # the head learns ratings times this, to be as large as the other heads' outputs
FOREIGN = 0.8  # the probability from which text counts as not English
# Training holds far more plain sentences than ironic ones, which makes the head too shy.
SHIFTS = {"irony": 0.9, "wordplay": 0.0}
PRESENT = 0.3  # the probability from which an emotion is there, whatever else is
# GoEmotions' head judges each of its classes on its own, so it can show two emotions at once.
_SIGNS: dict[str, Emotion] = LABEL_OF | {
    "excitement": "joy", "admiration": "trust", "nervousness": "fear", "annoyance": "anger",
    "disappointment": "sadness", "grief": "sadness", "optimism": "anticipation",
}  # fmt: skip


@dataclass(frozen=True)
class Meaning:
    reading: WordsReading | None = None
    irony: float | None = None
    wordplay: float | None = None
    intent: Intent | None = None
    foreign: bool = False  # not English, and so not read


def _heads(network: Network, passes: list[list[int]]) -> dict[str, Array]:
    first, *others = (network(np.array(ids, np.int64)) for ids in passes)
    return {head: sum((o[head] for o in others), first[head]) / len(passes) for head in first}


class WordsModel(Classifier):
    """`emotion` is the shipped network or a user's own. The other heads are always `shipped`'s."""

    def __init__(self, shipped: Network, emotion: Network, tokens: Tokens) -> None:
        super().__init__(emotion)
        self._shipped, self._tokens = shipped, tokens
        self._signs = [_SIGNS.get(name, "neutral") for name in shipped.card["goemotions"]]

    def heads(self, text: str) -> dict[str, Array]:
        return _heads(self._shipped, self._tokens(text))

    def _also(self, heads: dict[str, Array], main: Emotion) -> Emotion | None:
        chances = sigmoid(heads["goemotions"])
        found = [self._signs[at] for at in np.argsort(-chances) if chances[at] > PRESENT]
        others = (label for label in found if label not in (main, "neutral"))
        return next(others, None) if main in found else None

    def __call__(self, text: str, *, weak: bool = False, english: bool = False) -> Meaning:
        """`english` says that the text is known to be English."""
        letters, passes = [c for c in text if c.isalpha()], self._tokens(text)
        if not letters or len(passes[0]) <= 2:
            return Meaning()
        latin = sum(c.isascii() or "LATIN" in unicodedata.name(c, "") for c in letters)
        if latin < len(letters) / 2:
            return Meaning(foreign=True)
        heads = _heads(self._shipped, passes)
        if not english and sigmoid(heads["foreign"]).item() > FOREIGN:
            return Meaning(foreign=True)
        own = heads if self.network is self._shipped else _heads(self.network, passes)
        verdict = self.verdict(own)
        valence, arousal = (heads["affect"] / AFFECT_SCALE).clip(-1, 1).tolist()
        reading = WordsReading.of(
            self.labels, verdict.chances, weak=weak, valence=valence, arousal=arousal,
            intensity=min(1.0, 1.4 * np.hypot(valence, max(arousal, 0))),
            reliability=min(1.0, 0.3 + len(text.split()) / 7) / (1 + weak),
            features=packed(own["features"][None] if "features" in own else None),
            polarity=POLARITIES[int(heads["polarity"].argmax())],
            also=self._also(heads, self.labels[int(verdict.chances.argmax())]),
        )  # fmt: skip
        irony, wordplay = (
            round(sigmoid(heads[n] + shift).item(), 4) for n, shift in SHIFTS.items()
        )
        meaning = Meaning(reading, irony, wordplay, INTENTS[int(heads["intent"].argmax())])
        untaught: dict[str, Any] = dict.fromkeys(self._shipped.card.get("untaught", ()))
        return replace(meaning, **untaught)
