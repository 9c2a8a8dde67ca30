"""The words model: emotion, polarity, valence, arousal and irony in English text."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import POLARITIES, Emotion
from demeanor.core.reading import WordsReading
from demeanor.models.runtime import Network
from demeanor.words.tokens import Tokens

AFFECT_SCALE = 4  # the head learns ratings times this, to be as large as the other heads' outputs
FOREIGN = 0.8  # the probability from which text counts as not English


@dataclass(frozen=True)
class Meaning:
    reading: WordsReading | None = None
    irony: float | None = None
    foreign: bool = False  # not English, and so not read


class WordsModel:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._tokens = Tokens(network.folder / "words-tokenizer.json")
        self.labels: list[Emotion] = network.card["labels"]

    def heads(self, text: str) -> dict[str, Array]:
        passes = [self._network(np.array(ids, np.int64)) for ids in self._tokens(text)]
        return {head: np.mean([outputs[head] for outputs in passes], axis=0) for head in passes[0]}

    def __call__(self, text: str, *, weak: bool = False, english: bool = False) -> Meaning:
        """`english` says that the text is known to be English."""
        letters = [c for c in text if c.isalpha()]
        if not letters or len(self._tokens(text)[0]) <= 2:
            return Meaning()
        latin = sum(c.isascii() or "LATIN" in unicodedata.name(c, "") for c in letters)
        if latin < len(letters) / 2:
            return Meaning(foreign=True)
        heads = self.heads(text)
        if not english and sigmoid(heads["foreign"]).item() > FOREIGN:
            return Meaning(foreign=True)
        valence, arousal = (heads["affect"] / AFFECT_SCALE).clip(-1, 1).tolist()
        reading = WordsReading.of(
            self.labels, softmax(heads["emotion"]), weak=weak, valence=valence, arousal=arousal,
            polarity=POLARITIES[int(heads["polarity"].argmax())],
        )  # fmt: skip
        return Meaning(reading, sigmoid(heads["irony"]).item())
