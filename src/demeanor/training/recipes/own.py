"""The recipes of `demeanor train`: how each takes in an item, varies it, and what it fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array
from demeanor.core.labels import Channel
from demeanor.face.crop import levelled
from demeanor.face.expression import SIZE
from demeanor.media.recording import read_sound
from demeanor.models.mel import HOP, log_mel
from demeanor.pipeline.toolkit import Toolkit
from demeanor.speech.activity import find_phrases
from demeanor.training import clips, photos
from demeanor.training.inputs import face_crops
from demeanor.training.nets import PictureTrunk, SoundTrunk, TextTrunk
from demeanor.training.recipes import classic
from demeanor.training.recipes.face import GRID
from demeanor.voice.acoustics import interspeech_2009
from demeanor.voice.model import pieces

Views = Sequence[Array]


@dataclass(frozen=True)
class Recipe:
    views: Callable[
        [Toolkit, Any], Views
    ]  # of one item: its crops, its pieces of speech, its tokens
    plain: Callable[[Array], Array]  # a view as the network's input
    varied: Callable[[Views, np.random.Generator], Sequence[Array]]  # and as a training batch
    network: Callable[[int, Views, bool], nn.Module]  # from the classes, some inputs, and if rated
    epochs: int
    batch: int = 32
    rate: float = 1e-4  # of the backbone
    head_rate: float = 2e-3
    card: dict[str, str] = field(default_factory=dict)


class Tuned(nn.Module):
    """A backbone with a head for the classes and, if there are ratings, one for those."""

    def __init__(
        self, trunk: PictureTrunk | SoundTrunk | TextTrunk, classes: int, rated: bool = False
    ) -> None:
        super().__init__()
        self.trunk, self.norm = trunk, nn.LayerNorm(trunk.width)
        self.emotion = nn.Linear(trunk.width, classes)
        self.affect = nn.Linear(trunk.width, 2) if rated else None
        for head in filter(None, (self.emotion, self.affect)):
            nn.init.zeros_(head.weight)

    def forward(self, inputs: Tensor) -> dict[str, Tensor]:
        features = self.trunk(inputs)
        features = self.norm(features[-1] if isinstance(features, list) else features)
        outputs = {"emotion": self.emotion(F.dropout(features, 0.1, self.training))}
        return outputs | ({"affect": torch.tanh(self.affect(features) / 8)} if self.affect else {})


def _crops(toolkit: Toolkit, content: Any) -> Views:
    return face_crops(toolkit.faces().finder, content)


def _jittered(crops: Views, rng: np.random.Generator) -> Views:
    return [levelled(photos.jittered(crop, SIZE, rng, 0.7)) for crop in crops]


def _speech(toolkit: Toolkit, content: Any) -> Views:
    found = find_phrases(toolkit.vad(), read_sound(content))
    return [piece for phrase in found for piece in pieces(phrase.samples)]


def _degraded(sounds: Views, rng: np.random.Generator) -> Views:
    batch = [clips.Clip(sound) for sound in sounds]
    return [
        log_mel(clips.degraded(clips.excerpt(clip, 200 * HOP, rng), batch, rng)) for clip in batch
    ]


def _padded(tokens: Views, _: np.random.Generator) -> Views:
    longest = -(-max(map(len, tokens)) // 8) * 8
    return [np.pad(ids, (0, longest - len(ids))) for ids in tokens]


RECIPES: dict[Channel, dict[str, Recipe]] = {
    "face": {
        "backbone": Recipe(
            _crops,
            levelled,
            _jittered,
            lambda n, _, rated: Tuned(PictureTrunk(GRID, grey=True), n, rated),
            epochs=6,
        ),
        "cnn": Recipe(
            _crops, levelled, _jittered, lambda n, *_: classic.FaceCNN(n), epochs=20, batch=64
        ),
    },
    "voice": {
        "backbone": Recipe(
            _speech, log_mel, _degraded, lambda n, *_: Tuned(SoundTrunk(3), n), epochs=6, rate=2e-4
        ),
        "mfcc-cnn": Recipe(
            _speech, log_mel, _degraded, lambda n, mels, _: classic.CepstralCNN(n, mels), epochs=15
        ),
        "is09-svm": Recipe(
            lambda toolkit, content: [
                interspeech_2009(piece) for piece in _speech(toolkit, content)
            ],
            lambda features: features,
            lambda features, _: features,
            lambda n, features, _: classic.LinearSVM(n, features),
            epochs=60,
            batch=128,
            card={"input": "interspeech_2009"},
        ),
    },
    "words": {
        "backbone": Recipe(
            lambda toolkit, text: [np.array(ids, np.int64) for ids in toolkit.tokens()(text)],
            lambda ids: ids,
            _padded,
            lambda n, *_: Tuned(TextTrunk(), n),
            epochs=3,
        ),
    },
}
