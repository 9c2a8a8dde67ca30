"""The voice model: three layers of Whisper's encoder, with heads for tone, speaker and more.

Every head answers frame by frame and is trained on the mean, so the product can read any stretch
by averaging, once it knows where the turns are.

Read speech never teaches the trunk or the tone. If it does, the model learns that all English but
the actors' few sentences is neutral. Only a small linear correction learns from it, afterwards.
"""

import logging
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import RidgeCV
from sklearn.metrics import recall_score
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import EMOTIONS
from demeanor.models.mel import HOP, log_mel
from demeanor.training import clips
from demeanor.training.clips import Clip
from demeanor.training.export import calibrate, export
from demeanor.training.features import at_rest, embedding, familiar, linear
from demeanor.training.loop import SEED, Schedule, fit
from demeanor.training.metric import MarginLoss, equal_error_rate
from demeanor.training.nets import SoundTrunk
from demeanor.training.recipes.mouth import fit_mouth

log = logging.getLogger(__name__)
SCHEDULE = Schedule(steps=1650, rate=2.5e-4, layer_decay=0.7)
SHAPES = ((44, 128), (28, 200), (28, 200), (18, 320))  # clips and mel frames in a batch
SHARE = {
    "crema-d": 0.52, "ravdess": 0.13, "emodb": 0.05, "nemo": 0.1,
    "ased": 0.09, "java-sed-audio": 0.06, "librispeech": 0.05,
}  # fmt: skip
LABELS = EMOTIONS[:7]
RESTING = ("neutral", "calm", "boredom")  # the corpora's kinds of what the product calls neutral
VOICEPRINT = 128
READ = "librispeech"
PLAIN = 0.88  # the share of held-out read speech that must come out neutral


class VoiceNet(nn.Module):
    def __init__(self, speakers: int) -> None:
        super().__init__()
        self.trunk = SoundTrunk(depth=3)
        self.tone = nn.Sequential(
            nn.LayerNorm(512), nn.Linear(512, 256), nn.GELU(), nn.Dropout(0.1),
            nn.Linear(256, len(LABELS) + len(RESTING)),
        )  # fmt: skip
        self.speaker = nn.Sequential(
            nn.Linear(3 * 512, 512), nn.GELU(), nn.LayerNorm(512), nn.Linear(512, VOICEPRINT)
        )
        self.overlap = nn.Sequential(
            nn.LayerNorm(512), nn.Linear(512, 64), nn.GELU(), nn.Linear(64, 1)
        )
        self.mouth = nn.Linear(3 * 512, 1, bias=False).requires_grad_(False)  # fitted afterwards
        self.plain = linear(np.zeros((1, 512), np.float32), np.zeros(1, np.float32))  # so is this
        self.fitted = nn.ModuleDict()  # heads on the tone's hidden layer, fitted afterwards too
        self.margin = MarginLoss(speakers, VOICEPRINT)

    def layers(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """The early layers side by side, which know more of sound than of emotion, and the last."""
        *early, last = self.trunk(mel)
        return torch.cat([F.layer_norm(x, (512,)) for x in early], 2), last

    def forward(self, mel: Tensor) -> dict[str, Tensor]:
        early, last = self.layers(mel)
        hidden = self.tone[:-1](last)
        tone = self.tone[-1](hidden).float()
        state = F.layer_norm(last, (512,))
        return {
            "emotion": tone[..., : len(LABELS)] + F.pad(self.plain(state), (0, len(LABELS) - 1)),
            "resting": tone[..., len(LABELS) :],
            "voiceprint": self.speaker(early.detach()).float(),
            "mouth": self.mouth(early).float(),
            "overlap": self.overlap(last).float(),
            **(
                {name: head(hidden) for name, head in self.fitted.items()}
                or {"hidden": hidden, "state": state}
            ),
        }


def _number(label: str) -> int:
    return 0 if label in RESTING else LABELS.index(label)


def _example(
    clip: Clip, pool: list[Clip], frames: int, speed: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The model's input, and for each of its frames whether a second person speaks."""
    sound, overlap = (
        clips.excerpt(clip, frames * HOP, rng, speed),
        np.zeros(frames // 2, np.float32),
    )
    other = pool[rng.integers(len(pool))]
    if rng.random() < 0.09 and other.person != clip.person:
        count = int(rng.integers(20, len(overlap) + 1))
        first = rng.integers(len(overlap) - count + 1)
        second = clips.excerpt(other, count * 2 * HOP, rng) * 10 ** (rng.uniform(-6, 4) / 20)
        sound[first * 2 * HOP :][: len(second)] += second
        overlap[first : first + count] = 1
    mel = log_mel(clips.degraded(sound, pool, rng))
    if rng.random() < 0.3:
        band = rng.integers(80)
        mel[:, band : band + rng.integers(2, 10)] = mel.mean()
    return mel, overlap


def _mel(clip: Clip) -> Array:
    return log_mel(clip.samples[: 320 * HOP])


def _shares(some: list[Clip]) -> Array:
    return np.eye(len(LABELS))[[_number(clip.label) for clip in some]]


def _means(model: VoiceNet, some: list[Clip]) -> dict[str, Array]:
    """Each head's mean output for each clip."""
    with torch.inference_mode():
        rows = [
            {k: v[0].mean(0) for k, v in model(torch.tensor(_mel(c))[None]).items()} for c in some
        ]
    return {head: torch.stack([row[head] for row in rows]).numpy() for head in rows[0]}


def _fit_plain(model: VoiceNet, some: list[Clip], found: dict[str, Array], dev: list[Clip]) -> None:
    """The least correction of neutral's odds with which ordinary speech comes out neutral."""

    def odds(logits: Array) -> Array:
        return logits[:, 0] - logsumexp(logits[:, 1:], 1)

    centre, spread = found["state"].mean(0), found["state"].std(0)
    inputs, before = (found["state"] - centre) / spread, odds(found["emotion"])
    neutral, read = _shares(some)[:, 0], np.array([clip.corpus == READ for clip in some])
    held_out = _means(model, [clip for clip in dev if clip.corpus == READ])
    for pull in 0.03 * 1.5 ** np.arange(12):
        counts = np.where(read, pull, 1) / len(some)

        def cost(weights: Array, counts: Array = counts) -> tuple[float, Array]:
            after = before + inputs @ weights
            value = counts @ (np.logaddexp(0, after) - neutral * after) + 0.005 * weights @ weights
            return value, (counts * (sigmoid(after) - neutral)) @ inputs + 0.01 * weights

        weights = minimize(cost, np.zeros(512), jac=True, method="L-BFGS-B").x / spread
        logits = held_out["emotion"].copy()
        logits[:, 0] += (held_out["state"] - centre) @ weights
        log.info("pull %.2f: %.2f neutral", pull, share := np.mean(logits.argmax(1) == 0))
        if share >= PLAIN:
            break
    model.plain = linear(weights[None], -(centre @ weights)[None])


def _fit_heads(model: VoiceNet, some: list[Clip], hidden: Array) -> Array:
    """Add the embedding, and intensity as CREMA-D's listeners rated it. Returns the centres."""
    weights, bias, centres = embedding(hidden, _shares(some))
    rated = np.array([np.nan if c.label in RESTING else c.intensity for c in some])
    known = ~np.isnan(rated)
    ridge = RidgeCV(np.logspace(0, 4, 9)).fit(hidden[known], rated[known])
    said = ridge.predict(hidden[known])
    gain = 1.5 / said.std()  # so that its sigmoid spreads emotional speech evenly from 0 to 1
    model.fitted["features"] = linear(weights, bias)
    model.fitted["intensity"] = linear(
        gain * ridge.coef_[None], gain * (ridge.intercept_ - said.mean())[None]
    )
    return centres


def all_clips(data: Path, work: Path) -> list[Clip]:
    """Of the corpora that are there."""
    present = [corpus for corpus in SHARE if (data / corpus).exists()]
    log.info("training on %s", ", ".join(present))
    return [c for corpus in present for c in clips.load(data, work, corpus) if len(c.samples)]


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    every = all_clips(data, work)
    pool = [clip for clip in every if clip.split == "train"]
    # Within a corpus, the less a person speaks the more often each of their clips is drawn.
    spoken = Counter(clip.person for clip in pool)
    chances = np.array([spoken[clip.person] ** -0.5 for clip in pool])
    corpus_of = np.array([clip.corpus for clip in pool])
    for corpus in np.unique(corpus_of):
        chances[corpus_of == corpus] *= SHARE[corpus] / chances[corpus_of == corpus].sum()
    chances /= chances.sum()
    people = {person: number for number, person in enumerate(spoken)}
    used = {corpus: {clip.label for clip in pool if clip.corpus == corpus} for corpus in SHARE}
    # A class that a corpus lacks is no wrong answer there, or the model would learn the corpus.
    allowed = {c: [c == "librispeech" or name in used[c] for name in LABELS] for c in SHARE}
    model = VoiceNet(len(people) * len(clips.SPEEDS))

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        count, frames = SHAPES[step % len(SHAPES)]
        batch = [pool[i] for i in rng.choice(len(pool), count, p=chances)]
        speeds = rng.choice(len(clips.SPEEDS), count, p=(0.56, 0.22, 0.22))
        pairs = [_example(c, pool, frames, s, rng) for c, s in zip(batch, speeds, strict=True)]
        mel, overlap = (torch.tensor(np.array(column)) for column in zip(*pairs, strict=True))
        outputs, alone = model(mel), overlap.sum(1) == 0
        mask = torch.tensor([allowed[clip.corpus] for clip in batch])
        chance = outputs["emotion"].mean(1).masked_fill(~mask, -1e4).log_softmax(1)
        target = F.one_hot(torch.tensor([_number(clip.label) for clip in batch]), len(LABELS))
        target = 0.92 * target + 0.08 * mask / mask.sum(1, keepdim=True)
        kinds = [
            RESTING.index(c.label)
            if c.corpus in ("ravdess", "emodb") and c.label in RESTING
            else -100
            for c in batch
        ]
        who = torch.tensor([people[c.person] for c in batch]) * len(clips.SPEEDS) + torch.tensor(
            speeds
        )
        return (
            -(target * chance)
            .sum(1)[alone & torch.tensor([c.corpus != READ for c in batch])]
            .mean()
            + F.cross_entropy(outputs["resting"].mean(1), torch.tensor(kinds), reduction="sum")
            / count
            + 0.15 * model.margin(outputs["voiceprint"].mean(1)[alone], who[alone])
            + F.binary_cross_entropy_with_logits(outputs["overlap"][..., 0], overlap)
        )

    dev = [clip for clip in every if clip.split == "dev"][::3]

    def validate() -> dict[str, float]:
        outputs, scores = _means(model, dev), {}
        for corpus in sorted({clip.corpus for clip in dev}):
            rows = [i for i, clip in enumerate(dev) if clip.corpus == corpus]
            truth = [_number(dev[i].label) for i in rows]
            said = np.where(allowed[corpus], outputs["emotion"][rows], -np.inf).argmax(1)
            scores[corpus] = recall_score(truth, said, labels=sorted(set(truth)), average="macro")
            who = np.array([dev[i].person for i in rows])
            scores[f"{corpus} eer"] = equal_error_rate(outputs["voiceprint"][rows], who)
        return scores

    fit(model, loss, validate, SCHEDULE, work / "voice.pt")

    model.requires_grad_(False)
    weights = fit_mouth(lambda mel: model.layers(torch.tensor(mel)[None])[0][0].numpy(), data, work)
    model.mouth.weight.data = torch.tensor(weights).float()[None]
    rng, read = np.random.default_rng(SEED), corpus_of == READ
    acted = rng.choice(len(pool), 2200, replace=False, p=chances * ~read / chances[~read].sum())
    drawn = [pool[i] for i in (*acted, *rng.permutation(np.flatnonzero(read))[:500])]
    found = _means(model, drawn)
    _fit_plain(model, drawn, found, [clip for clip in every if clip.split == "dev"])
    centres = _fit_heads(model, drawn, found["hidden"])
    held_out = _means(model, dev)
    both = nn.ModuleList([model.tone[-1], model.plain])
    logits = calibrate(both, held_out["emotion"], _shares(dev)) * held_out["emotion"]
    card = {
        "at_rest": at_rest(logits, _shares(dev)),
        "labels": LABELS,
        "resting": RESTING,
        "familiar": familiar(held_out["features"], softmax(logits), centres),
    }
    export(model, "voice", out, [_mel(clip) for clip in dev[::12]], card, varies=True)
