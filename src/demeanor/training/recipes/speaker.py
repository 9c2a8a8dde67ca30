"""The speaker model: Resemble AI's voice encoder, tuned to know a voice through its emotions.

Our corpora have only some 200 speakers. This backbone has heard thousands, so it changes slowly.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array
from demeanor.core.observations import VOICEPRINT
from demeanor.models.manifest import Download, Wheel
from demeanor.models.mel import HOP
from demeanor.models.store import Store
from demeanor.training import clips
from demeanor.training.export import export
from demeanor.training.features import linear
from demeanor.training.loop import SEED, Schedule, fit, predict
from demeanor.training.metric import MarginLoss, equal_error_rate
from demeanor.training.recipes.voice import all_clips
from demeanor.voice.speaker import BANDS, FRAMES, speaker_input

SCHEDULE = Schedule(steps=1200, rate=3e-4, layer_decay=1, head_rate=6e-4)
BATCH, WIDTH = 64, 256
ENCODER = Download(
    "resemblyzer", "a backbone for voices", "Resemble AI", "Apache-2.0", 16,
    Wheel(
        "resemblyzer==0.1.4",
        "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f",
        ("resemblyzer/pretrained.pt",),
    ),
)  # fmt: skip


class SpeakerNet(nn.Module):
    def __init__(self, speakers: int) -> None:
        super().__init__()
        # The backbone reads plain power, which hides quiet bands. It learns to read logarithms too.
        lstm, out = nn.LSTM(2 * BANDS, WIDTH, 3, batch_first=True), nn.Linear(WIDTH, WIDTH)
        self.trunk = nn.ModuleDict({"lstm": lstm, "linear": out})
        weights = torch.load(Store().get(ENCODER) / "pretrained.pt", "cpu")["model_state"]
        weights["lstm.weight_ih_l0"] = F.pad(weights["lstm.weight_ih_l0"], (0, BANDS))
        self.trunk.load_state_dict({name: weights[name] for name in self.trunk.state_dict()})
        self.head: nn.Module = nn.Identity()  # until it is set from the backbone's own outputs
        self.margin = MarginLoss(speakers, VOICEPRINT)

    def forward(self, power: Tensor) -> dict[str, Tensor]:
        states, _ = self.trunk["lstm"](torch.cat([power, (power + 1e-6).log() / 4 + 2], 2))
        heard = F.normalize(F.relu(self.trunk["linear"](states[:, 20:])).float(), dim=2).mean(1)
        return {"voiceprint": self.head(heard).float()}


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    every = all_clips(data, work)
    pool = [clip for clip in every if clip.split == "train"]
    by_person = defaultdict(list)
    for clip in pool:
        by_person[clip.person].append(clip)
    speakers = [(own, speed) for own in by_person.values() for speed in range(len(clips.SPEEDS))]

    def heard(who: Array, rng: np.random.Generator) -> Array:
        sounds = (
            clips.excerpt(own[rng.integers(len(own))], FRAMES * HOP, rng, speed)
            for own, speed in (speakers[at] for at in who)
        )
        return np.array([speaker_input(clips.degraded(sound, pool, rng)) for sound in sounds])

    model, everyone = SpeakerNet(len(speakers)), np.arange(len(speakers)).repeat(3)
    prints = predict(model, heard(everyone, np.random.default_rng(SEED)))["voiceprint"]
    axes = PCA(VOICEPRINT, random_state=0).fit(prints)
    weights = axes.components_ / axes.explained_variance_[:, None] ** 0.25
    model.head = linear(weights, -weights @ axes.mean_).requires_grad_()
    centres = model.head(torch.tensor(prints)).unflatten(0, (-1, 3)).mean(1).detach()
    model.margin.centres.data = 0.3 * F.normalize(centres)

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        who = rng.choice(len(speakers), BATCH)
        return model.margin(model(torch.tensor(heard(who, rng)))["voiceprint"], torch.tensor(who))

    dev, rng = [clip for clip in every if clip.split == "dev"][::3], np.random.default_rng(SEED)
    inputs = np.array([speaker_input(clips.excerpt(clip, FRAMES * HOP, rng)) for clip in dev])
    corpora, people = np.array([(clip.corpus, clip.person) for clip in dev]).T

    def validate() -> dict[str, float]:
        found = predict(model, inputs)["voiceprint"]
        return {
            corpus: equal_error_rate(found[corpora == corpus], people[corpora == corpus])
            for corpus in np.unique(corpora).tolist()
        }

    fit(model, loss, validate, SCHEDULE, work / "speaker.pt")
    export(model, "speaker", out, list(inputs[::20]), {})
